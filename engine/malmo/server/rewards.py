"""The reward handlers of a mission."""

import time
from collections import defaultdict

import numpy as np

from engine.game.species import SPECIES
from engine.malmo.server.game import Game
from engine.malmo.server.surroundings import Surroundings
from engine.missions.document import Node
from engine.missions.handlers import NEVER_PAID_FOR
from engine.sim.state import NOBODY
from engine.sim.weapons import charge_of, damage_factor

DIED = "MALMO_AGENT_DIED"


class Rewards:
    def __init__(self, game: Game, surroundings: Surroundings) -> None:
        self._game, self._surroundings = game, surroundings
        nodes = game.mission.handlers.every("*")
        self._handlers = {
            node.tag.removeprefix("RewardFor"): node for node in nodes if node.tag.startswith("RewardFor")
        }
        self._due: defaultdict[int, float] = defaultdict(float)
        self._paid: set[object] = set()  # of what pays only once
        self._last_paid: dict[Node, float] = {}

    def command_accepted(self) -> None:
        if (handler := self._handlers.get("SendingCommand")) is not None:
            self._pay(handler, handler.number("reward"))

    def collect(self, tick: int, ending: str | None = None) -> dict[int, float]:
        """What has accrued since the last call, by dimension. `ending` is the quit text, on the last tick."""
        for name, handler in self._handlers.items():
            if name == "TimeTaken":
                self._for_time(handler, tick, ending is not None)
            elif name == "DamagingEntity":
                self._for_click(handler)
            elif name == "ReachingPosition":
                self._for_position(handler)
            elif name == "TouchingBlockType":
                self._for_touch(handler)
            elif name == "MissionEnd" and ending is not None:
                self._for_ending(handler, ending)
        due, self._due = self._due, defaultdict(float)
        return {dimension: float(str(np.float32(value))) for dimension, value in due.items()}

    def _pay(self, handler: Node, amount: float) -> None:
        self._due[handler.whole("dimension")] += amount

    def _for_time(self, handler: Node, tick: int, last: bool) -> None:
        density, delta = handler.get("density"), handler.number("delta")
        if density == "PER_TICK":
            self._pay(handler, delta)
        elif density == "PER_TICK_ACCUMULATED" or last:
            self._pay(handler, handler.number("initialReward") + tick * delta)

    def _for_click(self, handler: Node) -> None:
        """Malmo sees only the client's side of a hit, which knows the charge but not the weapon."""
        game, world = self._game, self._game.world
        if game.fields["client"]["struck"] == NOBODY:
            return
        mob, charge, body = world.creatures[world.client.struck], charge_of(world), game.player
        name = SPECIES[mob.kind].malmo_name
        critical = charge > 0.9 and body.fall > 0 and not body.on_ground and not body.sprinting
        if name not in NEVER_PAID_FOR and game.name_of(mob.id, mob.kind) == name:
            for wanted in handler.every("Mob"):
                if name in wanted.attrib["type"].split():
                    self._pay(
                        handler, wanted.number("reward") * damage_factor(charge) * (1.5 if critical else 1)
                    )

    def _for_position(self, handler: Node) -> None:
        for marker in handler.every("Marker"):
            if marker not in self._paid and self._game.distance_to(marker) <= marker.number("tolerance"):
                self._pay(handler, marker.number("reward"))
                if marker.flag("oneshot"):
                    self._paid.add(marker)

    def _for_touch(self, handler: Node) -> None:
        for cell, block in self._surroundings.touching(handler.every("Block")):
            behaviour, now = block.attrib["behaviour"], time.monotonic()
            once = {"onceOnly": block, "oncePerBlock": (block, cell)}.get(behaviour)
            cooling = now - self._last_paid.get(block, -np.inf) <= block.number("cooldownInMs") / 1000
            if once not in self._paid and not (behaviour == "oncePerTimeSpan" and cooling):
                self._pay(handler, block.number("reward"))
                self._last_paid[block] = now
                if once is not None:
                    self._paid.add(once)

    def _for_ending(self, handler: Node, ending: str) -> None:
        parts = ending.casefold().split(";")
        self._pay(handler, handler.number("rewardForDeath") if ending == DIED else 0.0)
        for case in handler.every("Reward"):
            if case.attrib["description"].casefold() in parts:
                self._pay(handler, case.number("reward"))
