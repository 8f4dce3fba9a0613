"""The reward handlers of a mission."""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from gladiator_engine.game.species import SPECIES
from gladiator_engine.malmo.server.agent import HostedAgent, Share
from gladiator_engine.malmo.server.blocks import Blocks
from gladiator_engine.malmo.server.parsing import Rejected, number
from gladiator_engine.malmo.server.stacks import ItemStack
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.malmo.server.versions import shown_name
from gladiator_engine.malmo.wire import DIED
from gladiator_engine.missions.document import Node
from gladiator_engine.missions.handlers import describes
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.weapons import charge_of, damage_factor

_LARGEST_SHARE = 1e9


class Rewards:
    def __init__(self, state: MissionState, agent: HostedAgent, blocks: Blocks) -> None:
        self._state, self._agent, self._blocks = state, agent, blocks
        nodes = agent.handlers.every("*")
        self._handlers = {
            node.tag.removeprefix("RewardFor"): node for node in nodes if node.tag.startswith("RewardFor")
        }
        self._client = agent.fields["client"]
        self._due: defaultdict[int, float] = defaultdict(float)
        self._paid: set[object] = set()  # of what pays only once
        self._last_paid: dict[Node, float] = {}

    def command_accepted(self) -> None:
        if (handler := self._handlers.get("SendingCommand")) is not None:
            self._pay_case(handler, handler)

    def touch(self) -> None:
        if (handler := self._handlers.get("TouchingBlockType")) is not None:
            self._for_touch(handler)

    def collect(self, tick: int, ending: str | None = None) -> dict[int, float]:
        """What has accrued since the last call, by dimension. `ending` is the quit text, on the last tick."""
        for name, handler in self._handlers.items():
            if name == "TimeTaken":
                self._for_time(handler, tick, ending is not None)
            elif name == "DamagingEntity":
                if self._client["struck"] != NOBODY:
                    self._for_click(handler)
                for mob, damage in self._agent.arrow_hits:
                    self._for_hit(handler, mob, damage)
            elif name == "CollectingItem":
                self._for_items(handler, self._agent.collected)
            elif name == "DiscardingItem":
                self._for_items(handler, self._agent.discarded)
            elif name == "ReachingPosition":
                self._for_position(handler)
            elif name == "TouchingBlockType":
                self._for_touch(handler)
            elif name == "MissionEnd" and ending is not None:
                self._for_ending(handler, ending)
        if self._agent.shares:
            self._take_shares(tick)
        if not self._due:
            return {}
        due, self._due = self._due, defaultdict(float)
        return {dimension: _as_sent(value) for dimension, value in due.items()}

    def _take_shares(self, tick: int) -> None:
        for share in self._agent.shares:
            if share.tick < tick:
                self._due[share.dimension] += share.amount
        self._agent.shares = [share for share in self._agent.shares if share.tick >= tick]

    def _pay(self, handler: Node, amount: float, distribution: str | None = None) -> None:
        """In a distribution such as `Alex:0.75 Sam:0.25`, the agent itself may be called `me`."""
        dimension, state = handler.whole("dimension"), self._state
        if distribution:
            parts = self._parts(distribution)
            for other in state.agents:
                if other is not self._agent and other.name in parts:
                    other.shares.append(Share(state.ticks, dimension, amount * parts[other.name]))
            amount *= parts.get(self._agent.name, parts.get("me", 0.0))
        self._due[dimension] += amount

    def _pay_case(self, handler: Node, case: Node, times: float = 1.0) -> None:
        self._pay(handler, times * case.number("reward"), case.get("distribution"))

    def _parts(self, distribution: str) -> dict[str, float]:
        parts, log, names = {}, self._state.log, {"me", *(agent.name for agent in self._state.agents)}
        for name, colon, part in (party.partition(":") for party in reversed(distribution.split(" "))):
            if colon and name in names:
                try:
                    parts[name] = number(part, _LARGEST_SHARE)
                except Rejected as error:
                    text = f"In the distribution {distribution[:60]!r}, {error}. The whole reward is paid."
                    log.add_once("ignored", text)
                    parts[name] = 1.0
        if not parts:
            text = f"The distribution {distribution[:60]!r} names neither an agent nor me, so it pays 0."
            log.add_once("trap", text)
        return parts

    def _for_time(self, handler: Node, tick: int, last: bool) -> None:
        density, delta = handler.get("density"), handler.number("delta")
        distribution = handler.get("rewardDistribution")
        if density == "PER_TICK":
            self._pay(handler, delta, distribution)
        elif density == "PER_TICK_ACCUMULATED" or last:
            self._pay(handler, handler.number("initialReward") + tick * delta, distribution)

    def _for_click(self, handler: Node) -> None:
        """Malmo sees only the client's side of a hit, which knows the charge but not the weapon."""
        world, player, body = self._state.world, self._agent.player, self._agent.creature
        mob, charge = world.creatures[player.client.struck], charge_of(world, player)
        critical = charge > 0.9 and body.fall > 0 and not body.on_ground and not body.sprinting
        self._for_hit(handler, mob, damage_factor(charge) * (1.5 if critical else 1))

    def _for_hit(self, handler: Node, mob: Creature, damage: float) -> None:
        name = SPECIES[mob.kind].malmo_name
        if not mob.is_player and shown_name(self._state.name_of(mob.id, mob.kind)) == name:
            for wanted in handler.every("Mob"):
                if name in wanted.attrib["type"].split():
                    self._pay_case(handler, wanted, damage)

    def _for_items(self, handler: Node, stacks: list[ItemStack]) -> None:
        for stack in stacks:
            for wanted in handler.every("Item"):
                if describes(wanted, stack.material):
                    self._pay_case(handler, wanted, stack.quantity)

    def _for_position(self, handler: Node) -> None:
        for marker in handler.every("Marker"):
            if marker not in self._paid and self._agent.distance_to(marker) <= marker.number("tolerance"):
                self._pay_case(handler, marker)
                if marker.flag("oneshot"):
                    self._paid.add(marker)

    def _for_touch(self, handler: Node) -> None:
        for cell, block in self._blocks.touching(handler.every("Block")):
            behaviour, now = block.attrib["behaviour"], self._state.ticks * self._state.ms_per_tick
            once = {"onceOnly": block, "oncePerBlock": (block, cell)}.get(behaviour)
            cooling = now - self._last_paid.get(block, -np.inf) <= block.number("cooldownInMs")
            if once not in self._paid and not (behaviour == "oncePerTimeSpan" and cooling):
                self._pay_case(handler, block)
                self._last_paid[block] = now
                if once is not None:
                    self._paid.add(once)

    def _for_ending(self, handler: Node, ending: str) -> None:
        parts = ending.casefold().split(";")
        self._pay(handler, 0.0)
        if DIED.casefold() in parts:  # or another agent's death has ended the mission
            self._pay(handler, handler.number("rewardForDeath"), handler.get("rewardForDeathDistribution"))
        for case in handler.every("Reward"):
            if case.attrib["description"].casefold() in parts:
                self._pay_case(handler, case)


@lru_cache(maxsize=1024)
def _as_sent(reward: float) -> float:
    """Malmo writes the shortest text of a 32-bit number."""
    return float(str(np.float32(reward)))
