"""One agent's player: its body, its inventory and its statistics."""

import math
import random
from collections import Counter
from typing import Any, NamedTuple, Self

from gladiator_engine.fights.detail import with_detail
from gladiator_engine.fights.frames import Frame
from gladiator_engine.fights.framing import frame_of
from gladiator_engine.game.items import OTHER_ITEM, item_id
from gladiator_engine.malmo.server.records import EFFECT_FIELDS, by_name, copy_fields, numbers
from gladiator_engine.malmo.server.stacks import Catalogue, ItemStack, drawn_stack
from gladiator_engine.missions.document import Node
from gladiator_engine.sim import cheats
from gladiator_engine.sim.simulator import Simulator
from gladiator_engine.sim.state.creatures import Creature


class Share(NamedTuple):
    """Of another agent's reward."""

    tick: int  # in which that one was paid
    dimension: int
    amount: float


class HostedAgent:
    def __init__(self, game: Simulator, catalogue: Catalogue, role: int, section: Node) -> None:
        self._game, self._catalogue, world = game, catalogue, game.world
        self.role, self.section, self.name = role, section, section.findtext("Name", "")
        self.handlers = section.every("AgentHandlers")[0]
        self.player, self.creature = world.players[role], world.creatures[role]
        self.body = self.player.client.body  # the real position and angles; `creature` is the server's copy
        self.fields, self.creature_fields = by_name(world.players)[role], by_name(world.creatures)[role]
        for node in section.every("AgentStart/Inventory/*"):
            if item_id(node.attrib["type"]) == OTHER_ITEM:  # it may have a colour, or place a block
                self.put(node.whole("slot"), drawn_stack(node))
        self.collected: list[ItemStack] = []  # since the last observation
        self.discarded: list[ItemStack] = []  # likewise
        self.hovers_at: float | None = None  # a spectator's height
        self.earlier: Counter[str] = Counter()  # statistics of earlier missions
        self.walked, self.damage_dealt = 0.0, 0  # in blocks, and in tenths of a health point
        self.players_killed = 0
        self.arrow_hits: list[tuple[Creature, int]] = []  # of the latest tick, with the client's damage
        self.chat: list[str] = []  # heard since the last observation
        self.shares: list[Share] = []  # not yet paid
        self._world, self._health = world, by_name(world.creatures)["health"]
        self._spent_arrows: set[int] = set()

    @property
    def alive(self) -> bool:
        return bool(self._health.item(self.role) > 0)

    @property
    def reach(self) -> tuple[float, float]:
        """To an entity, and to a block."""
        return (5.0, 5.0) if self.creature_fields["creative"] else (3.0, 4.5)

    def distance_to(self, marker: Node) -> float:
        return math.dist(self.view()[:3], marker.point())

    def view(self) -> tuple[float, ...]:
        """The real x, y, z, yaw and pitch."""
        return tuple(numbers(self.fields["client"]["body"], "x", "y", "z", "yaw", "pitch"))

    def frame(self, number: int) -> Frame:
        frame = frame_of(self.player.seen, number, int(self.player.kills), int(self.player.client.slot))
        return with_detail(frame, self._world, self.role)

    def stacks(self) -> list[ItemStack]:
        """One for each slot."""
        return list(map(self._catalogue.stack_of, self.fields["inventory"].tolist()))

    def put(self, slot: int, stack: ItemStack) -> None:
        cheats.give(self._game, self.role, self._catalogue.record_of(stack), slot)

    def take(self, stack: ItemStack) -> None:
        """Wherever it fits. The rest falls to the ground."""
        record = self._catalogue.record_of(stack)
        cheats.give(self._game, self.role, record)
        if record.count:
            cheats.drop_item(self._game, record, (self.creature.x, self.creature.y, self.creature.z))

    def statistics(self, tick: int) -> dict[str, int]:
        """They belong to the world, so they run on from one mission to the next."""
        fields, earlier = self.fields, self.earlier
        return {
            "DistanceTravelled": earlier["DistanceTravelled"] + round(100 * self.walked),
            "TimeAlive": earlier["TimeAlive"] + tick if self.alive else 0,
            "MobsKilled": earlier["MobsKilled"] + int(fields["kills"]) - self.players_killed,
            "PlayersKilled": earlier["PlayersKilled"] + self.players_killed,
            "DamageTaken": earlier["DamageTaken"] + round(10 * sum(fields["damage"].tolist())),
            "DamageDealt": earlier["DamageDealt"] + self.damage_dealt,
            "TotalTime": earlier["TotalTime"] + tick,
        }

    def count_hits(self, hits: Any, old_rules: bool, chance: random.Random) -> None:
        """From the fields of its Hits."""
        if hits["health_lost"] > 0:
            self.damage_dealt += int(10 * hits["strike_size" if old_rules else "health_lost"] + 0.5)
        for arrow, mob, damage, critical in hits["arrows"][: hits["arrow_count"]].tolist():
            if arrow not in self._spent_arrows:
                self._spent_arrows.add(arrow)
                damage += chance.randrange(damage // 2 + 2) if critical else 0
                self.arrow_hits.append((self._world.creatures[mob], damage))

    def inherit(self, before: Self, ticks: int) -> None:
        """From the agent of the same name in the last mission, which lasted that long."""
        player, earlier = self.player, before.player
        self.earlier = Counter(before.statistics(ticks))
        if self.section.find("AgentStart/Inventory") is None:
            for slot, stack in enumerate(before.stacks()):
                self.put(slot, stack)
        player.client.slot = player.client.wanted_slot = player.slot = earlier.client.slot
        player.wielded = player.inventory[player.slot].kind
        if before.alive:
            copy_fields(self.creature, before.creature, EFFECT_FIELDS)
            self.creature.traits.health = before.creature.traits.health  # with any health boost
