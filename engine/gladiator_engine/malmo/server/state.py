"""The simulator as a mission finds it: with what the game keeps from the mission before."""

import math
import random
from collections import Counter
from typing import Any, NamedTuple, Self

import numpy as np

from gladiator_engine.compiled.records import assign, raw
from gladiator_engine.fights.detail import with_detail
from gladiator_engine.fights.frames import Frame
from gladiator_engine.fights.framing import frame_of
from gladiator_engine.fights.results import UNKNOWN_CAUSE, Result, Results
from gladiator_engine.game.items import ITEMS, NO_ITEM, OTHER_ITEM, item_id
from gladiator_engine.game.observation import MAX_MOBS
from gladiator_engine.game.outcomes import DEATH, TIMEOUT, WIN
from gladiator_engine.game.species import PLAYER_KIND, SPECIES
from gladiator_engine.game.stage import Placement
from gladiator_engine.malmo.server.hits import Hits, play_tick
from gladiator_engine.malmo.server.log import Log
from gladiator_engine.malmo.server.versions import LATEST
from gladiator_engine.missions.document import Node
from gladiator_engine.missions.mission import KIND_NAMED, MS_PER_TICK, Mission, placement
from gladiator_engine.missions.names import COLOURS
from gladiator_engine.missions.places import body
from gladiator_engine.missions.shapes import Cuboid
from gladiator_engine.sim.building import palette_of
from gladiator_engine.sim.movement import yaw_of
from gladiator_engine.sim.simulator import PLAYER, Simulator
from gladiator_engine.sim.state.creatures import Creature
from gladiator_engine.sim.terrain import holds_body, set_time

FASTEST = 10.0  # blocks a tick, beyond which the game discards a velocity
GAME_RULES = {
    "mobGriefing": "mob_griefing",
    "doFireTick": "fire_ages",
    "naturalRegeneration": "natural_regeneration",
    "doMobSpawning": "mob_spawning",
    "doDaylightCycle": "time_passes",
}
_EFFECTS = ("affected", "effect_ticks", "effect_levels", "absorption")
_MAKE_UP = (
    *("health", "half_width", "height", "eye", "weapon", "toughness", "knockback_resistance", "helmeted"),
    *("baby", "charged", "persistent", "no_ai", "anger", "hurt_timer", "last_hit", "traits", *_EFFECTS),
)


DYED = ("wool", "carpet", "stained_glass", "stained_glass_pane", "stained_hardened_clay")


class ItemStack(NamedTuple):
    name: str
    quantity: int
    wear: int = 0
    colour: str = ""
    variant: str = ""

    @property
    def limit(self) -> int:
        return 1 if ITEMS[item_id(self.name)].durability else 64

    def stacks_with(self, other: Self) -> bool:
        return self._replace(quantity=other.quantity) == other


EMPTY = ItemStack("air", 0)


class MissionState:
    def __init__(
        self,
        mission: Mission,
        rules: str,
        seed: int,
        log: Log,
        before: Self | None = None,
        version: str = LATEST,
    ) -> None:
        self.mission, self.log, self.rules, self.version = mission, log, rules, version
        self.ms_per_tick = int(mission.root.findtext("ModSettings/MsPerTick", str(MS_PER_TICK)))
        self.ticks = 0
        self.simulator = Simulator(mission.stage, rules, seed)
        self.world, self.player = self.simulator.world, self.simulator.player
        self.body = self.world.players[
            PLAYER
        ].client.body  # the real position and angles; `player` is the server's copy
        self.worlds = np.asarray(self.world).reshape(1)  # the same memory, which entries take faster
        # And once more, to be read by name: many times faster than by attribute.
        self.fields, self.creature_fields = _by_name(self.worlds)[0], _by_name(self.world.creatures)
        self.player_fields = _by_name(self.world.players)[PLAYER]
        self.name = mission.root.findtext("AgentSection/Name", "")
        self.palette = palette_of(mission.stage.landscape)
        self.uuid_start = f"{seed % 2**32:08x}-0000-4000"
        self.custom_names: dict[int, str] = {}  # by a mob's id
        # The simulator knows these only as OTHER_ITEM.
        self.other_items = {
            node.whole("slot"): _drawn_stack(node)
            for node in mission.root.every("AgentSection/AgentStart/Inventory/*")
        }
        self.earlier: Counter[str] = Counter()  # statistics of earlier missions
        self.walked, self.damage_dealt = 0.0, 0  # in blocks, and in tenths of a health point
        self.arrow_hits: list[tuple[Creature, int]] = []  # of the latest tick, with the client's damage
        self.clicked = False  # on a mob, in the latest tick
        self._kinds_met: set[int] = set()
        self._spent_arrows: set[int] = set()
        self._health = self.creature_fields["health"]
        self._hits, self._chance = Hits.many(1), random.Random(seed)
        for node in mission.mobs:
            if mob := self.summon(KIND_NAMED[node.attrib["type"]], placement(node)):
                mob.persistent = self.world.rules.drawn_mobs_persist
                push(mob, [node.number(name) for name in ("xVel", "yVel", "zVel")])
        if before and self._reuses(before):
            self._inherit(before)

    @property
    def alive(self) -> bool:
        return bool(self._health.item(PLAYER) > 0)

    def tick(self) -> None:
        hit, self.clicked, walked = play_tick(self.worlds, self._hits)
        self.ticks, self.walked, self.arrow_hits = self.ticks + 1, self.walked + walked, []
        if hit:
            self._count_hits()

    def mobs(self) -> list[Creature]:
        """Corpses too."""
        creatures = (self.world.creatures[index] for index in range(1, self.world.creature_count))
        return [mob for mob in creatures if mob.id]

    def name_of(self, number: int, kind: int) -> str:
        """Of the creature with that id."""
        return self.name if kind == PLAYER_KIND else self.custom_names.get(number) or SPECIES[kind].malmo_name

    def distance_to(self, marker: Node) -> float:
        return math.dist(self.view()[:3], marker.point())

    def view(self) -> tuple[float, ...]:
        """The player's real x, y, z, yaw and pitch."""
        return tuple(numbers(self.player_fields["client"]["body"], "x", "y", "z", "yaw", "pitch"))

    def frame(self, number: int) -> Frame:
        player = self.world.players[PLAYER]
        frame = frame_of(player.seen, number, int(player.kills), int(player.client.slot))
        return with_detail(frame, self.world)

    def lineup_key(self) -> str:
        """The name that its result is filed under, such as `skeleton+zombie`."""
        return "+".join(sorted(SPECIES[kind].key for kind in self._kinds_met)) or "none"

    def results(self) -> Results:
        """One row, of what the world knows. It is a win to be left alive with mobs killed and none living."""
        player, results = self.world.players[PLAYER], np.zeros(1, Result.dtype)
        won = player.kills and not any(mob.health > 0 for mob in self.mobs())
        figures = {
            "kills": player.kills,
            "ticks": self.ticks,
            "health": max(0.0, self.player.health),
            "damage_dealt": player.damage_dealt,
            "damage_taken": sum(player.damage),
            "damage_by": player.damage,
            "outcome": DEATH if not self.alive else WIN if won else TIMEOUT,
            "killed_by": player.last_cause if not self.alive and any(player.damage) else UNKNOWN_CAUSE,
        }
        for name, value in figures.items():
            results[name] = value
        return results

    def summon(self, kind: int, at: Placement, *, rolled: bool = False) -> Creature | None:
        mob = self.simulator.spawn(kind, at.x, at.y, at.z, at.yaw, rolled=rolled)
        self._kinds_met.add(kind)
        if mob is None:
            self.log.add_once("refused", f"A mob was left out: the simulator holds {MAX_MOBS} at once.")
        return mob

    def teleport(self, creature: Creature, x: float, y: float, z: float) -> None:
        for moved in (creature, self.body) if creature.id == self.player.id else (creature,):
            assign(moved, x=x, y=y, z=z, vx=0, vy=0, vz=0, fall=0, on_ground=False, pushed=True)
            moved.in_room = holds_body(self.world.terrain.room, moved, x, y, z)

    def stacks(self) -> list[ItemStack]:
        """One for each slot."""
        return [
            EMPTY
            if not count
            else self.other_items[slot]._replace(quantity=count)
            if item == OTHER_ITEM
            else ItemStack(ITEMS[item].name, count, wear)
            for slot, (item, count, wear) in enumerate(self.player_fields["inventory"].tolist())
        ]

    def put(self, slot: int, stack: ItemStack) -> None:
        item = item_id(stack.name) if stack.quantity else NO_ITEM
        count = stack.quantity if item else 0
        assign(self.world.players[PLAYER].inventory[slot], kind=item, count=count, wear=stack.wear)
        self.other_items[slot], self.world.players[PLAYER].inventory_changed = stack, True

    def statistics(self) -> dict[str, int]:
        """They belong to the world, so they run on from one mission to the next."""
        player, tick, earlier = self.player_fields, int(self.fields["tick"]), self.earlier
        return {
            "DistanceTravelled": earlier["DistanceTravelled"] + round(100 * self.walked),
            "TimeAlive": earlier["TimeAlive"] + tick if self.alive else 0,
            "MobsKilled": earlier["MobsKilled"] + int(player["kills"]),
            "DamageTaken": earlier["DamageTaken"] + round(10 * sum(player["damage"].tolist())),
            "DamageDealt": earlier["DamageDealt"] + self.damage_dealt,
            "TotalTime": earlier["TotalTime"] + tick,
        }

    def _count_hits(self) -> None:
        hits = raw(self._hits[0])
        if hits["health_lost"] > 0:
            self.damage_dealt += int(10 * hits["strike_size" if self.rules == "1.8" else "health_lost"] + 0.5)
        for arrow, mob, damage, critical in hits["arrows"][: hits["arrow_count"]].tolist():
            if arrow not in self._spent_arrows:
                self._spent_arrows.add(arrow)
                damage += self._chance.randrange(damage // 2 + 2) if critical else 0
                self.arrow_hits.append((self.world.creatures[mob], damage))

    def _reuses(self, before: Self) -> bool:
        new, old = (state.mission.root.every(".//FlatWorldGenerator")[0] for state in (self, before))
        same = new.get("generatorString") == old.get("generatorString") and self.name == before.name
        return same and not new.flag("forceReset")

    def _inherit(self, before: Self) -> None:
        world, root = self.world, self.mission.root
        player, earlier = world.players[PLAYER], before.world.players[PLAYER]
        self.earlier = Counter(before.statistics())
        for name in ("difficulty", *GAME_RULES.values()):
            if name != "time_passes" or root.find(".//Time") is None:
                setattr(world, name, getattr(before.world, name))
        if root.find(".//Time/StartTime") is None:
            set_time(world, before.world.time_of_day)
        if root.find("AgentSection/AgentStart/Inventory") is None:
            raw(player.inventory)[:] = earlier.inventory
            self.other_items = before.other_items
        player.client.slot = player.client.wanted_slot = player.slot = earlier.client.slot
        player.wielded = player.inventory[player.slot].kind
        if before.alive:
            _copy(self.player, before.player, _EFFECTS)
        survivors = [
            mob for mob in before.mobs() if mob.health > 0 and not _drawn_over(mob, self.mission.shapes)
        ]
        for old in survivors:
            if mob := self.summon(old.kind, Placement(old.x, old.y, old.z, yaw_of(old))):
                _copy(mob, old, _MAKE_UP)
                self.custom_names[mob.id] = before.custom_names.get(old.id, "")
        if survivors:
            text = f"Mobs left from the last mission: {len(survivors)}. Set forceReset for a new world."
            self.log.add_once("trap", text)


def _by_name(records: Any) -> Any:
    return records.view(np.dtype((np.void, records.dtype)))


def numbers(record: Any, *names: str) -> list[float]:
    return [float(record[name]) for name in names]


def _drawn_stack(node: Node) -> ItemStack:
    name = node.attrib["type"]
    colour = node.get("colour", COLOURS[0] if name in DYED else "")
    return ItemStack(name, node.whole("quantity"), 0, colour, node.get("variant", ""))


def push(creature: Creature, velocity: list[float]) -> None:
    creature.vx, creature.vy, creature.vz = (part if abs(part) <= FASTEST else 0.0 for part in velocity)


def _copy(target: Creature, source: Creature, names: tuple[str, ...]) -> None:
    for name in names:
        raw(target)[name] = raw(source)[name]


def _drawn_over(mob: Creature, shapes: tuple[Cuboid, ...]) -> bool:
    box = body(Placement(mob.x, mob.y, mob.z), 2 * mob.half_width, mob.height)
    x1, y1, z1, x2, y2, z2 = (math.floor(edge) for edge in box)
    return any(
        low[0] <= x2 and x1 <= high[0] and low[1] <= y2 and y1 <= high[1] and low[2] <= z2 and z1 <= high[2]
        for low, high, _, _ in shapes
    )
