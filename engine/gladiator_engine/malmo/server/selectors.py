"""Whom a chat command means: a player's name, or a selector such as `@e[type=zombie,r=5]`."""

import math
import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from gladiator_engine.compiled.records import raw
from gladiator_engine.game.observation import FIREBALL
from gladiator_engine.game.species import KIND_NAMED, MOB_KEYS, SPECIES
from gladiator_engine.malmo.server.agent import HostedAgent
from gladiator_engine.malmo.server.parsing import Rejected, game_id, whole
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.malmo.server.versions import OLD_RULES, shown_name
from gladiator_engine.malmo.wire import PROJECTILE_NAMES
from gladiator_engine.missions.mission import WORLD_EDGE
from gladiator_engine.sim.ground import ITEM_SIZE
from gladiator_engine.sim.state.creatures import Creature

CREATURE, PROJECTILE, ITEM, FAR_MOB = "creature", "projectile", "item", "far mob"
_PROJECTILE_IDS = ("arrow", "fireball", "small_fireball", "potion")  # as PROJECTILE_NAMES
_OLD_IDS = {name: MOB_KEYS[kind] for name, kind in KIND_NAMED.items()} | dict(
    zip(PROJECTILE_NAMES, _PROJECTILE_IDS, strict=True), EntityHorse="horse"
)
_NUMBERS = ("x", "y", "z", "r", "rm", "dx", "dy", "dz", "c")
Point = tuple[float, float, float]


class Entity(NamedTuple):
    family: str
    record: Any
    type: str  # the game's id
    name: str  # as the game shows it
    half_width: float
    height: float

    @property
    def position(self) -> Point:
        return self.record.x, self.record.y, self.record.z


def entity_id(word: str, rules: str) -> str:
    """Minecraft 1.8 knew entities by the names that missions still use, such as PigZombie."""
    return _OLD_IDS[word] if rules == OLD_RULES and word in _OLD_IDS else game_id(word)


class Selectors:
    """All methods raise Rejected."""

    def __init__(self, state: MissionState, sender: HostedAgent) -> None:
        self._state, self._sender = state, sender

    def agents(self, target: str | None) -> list[HostedAgent]:
        agents = [agent for one in self.creatures(target) if (agent := self._state.agent_of(one))]
        if not agents:
            raise Rejected("it is for players only, and finds none")
        return agents

    def creatures(self, target: str | None) -> list[Creature]:
        return [one.record for one in self.entities(target) if one.family == CREATURE]

    def entities(self, target: str | None, far: bool = False) -> list[Entity]:
        """Without a target, the sender. `far` adds the mobs that have spawned too far off to have a body."""
        state, sender = self._state, self._sender.creature
        if target in (None, "@s"):
            return [self._creature(sender)]
        if not (found := re.fullmatch(r"@([pare])(?:\[(.*)\])?", target)):
            if named := [one.creature for one in state.agents if one.name.lower() == target.lower()]:
                return [self._creature(named[0])]
            raise Rejected(f"there is no player {target[:30]!r}")
        kind, tests = found[1], self._tests(found[2] or "")
        if kind == "e" or (kind == "r" and "type" in tests):
            chosen = self._all_but_corpses() + (self._far_mobs() if far else [])
        else:
            chosen = [self._creature(one.creature) for one in state.agents]
        x, y, z = (tests.get(axis, getattr(sender, axis)) for axis in "xyz")
        middle = math.floor(x) + 0.5, math.floor(y) + 0.5, math.floor(z) + 0.5
        origin = (x + 0.5 * ("x" in tests), y, z + 0.5 * ("z" in tests))
        for key, value in tests.items():
            chosen = list(filter(self._test(key, value, origin), chosen))
        if tests.keys() & {"dx", "dy", "dz"}:
            chosen = list(
                filter(partial(_in_box, middle, [tests.get(f"d{axis}", 0) for axis in "xyz"]), chosen)
            )
        chosen.sort(key=lambda one: (math.dist(one.position, origin), one.name != self._sender.name))
        if kind == "r":
            state.chance.shuffle(chosen)
        most = tests.get("c", int(kind in "pr"))
        return chosen[most:] if most <= 0 else chosen[:most]

    def _tests(self, text: str) -> dict[str, Any]:
        tests: dict[str, Any] = {}
        old = self._state.rules == OLD_RULES
        for place, (key, equals, value) in enumerate(part.partition("=") for part in text.split(",") if part):
            if old and not equals and place < 4:  # bare numbers are x, y, z and r
                key, value = _NUMBERS[place], key
            if key in ("type", "name"):
                tests[key] = value
            elif key not in _NUMBERS:
                raise Rejected(f"the simulator's selectors take type, name, {', '.join(_NUMBERS)}")
            elif "." in value and not old:
                note = f"As in Minecraft, a selector takes whole numbers, and leaves out {key}={value[:20]}."
                self._state.log.add_once("trap", note)
            else:
                tests[key] = whole(value, -WORLD_EDGE, WORLD_EDGE)
        return tests

    def _test(self, key: str, value: Any, origin: Point) -> Callable[[Entity], bool]:
        if key in ("type", "name"):
            wanted, negated = value.removeprefix("!"), value.startswith("!")
            wanted = entity_id(wanted, self._state.rules) if key == "type" else wanted
            return lambda one: (getattr(one, key) == wanted) != negated
        if key == "r":
            return lambda one: value < 0 or math.dist(one.position, origin) <= value
        return lambda one: key != "rm" or math.dist(one.position, origin) >= value

    def _all_but_corpses(self) -> list[Entity]:
        state, world = self._state, self._state.world
        creatures = (*(agent.creature for agent in state.agents), *state.mobs())
        found = [self._creature(one) for one in creatures if one.health > 0]
        for shot in (world.projectiles[index] for index in range(world.projectile_count)):
            name = state.custom_names.get(shot.id) or shown_name(PROJECTILE_NAMES[shot.kind])
            size = 1.0 if shot.kind == FIREBALL else 0.5
            found.append(Entity(PROJECTILE, shot, _PROJECTILE_IDS[shot.kind], name, size / 2, size))
        return found + [Entity(ITEM, item, "item", "", ITEM_SIZE / 2, ITEM_SIZE) for item in state.items()]

    def _far_mobs(self) -> list[Entity]:
        spawning = self._state.world.spawning
        mobs = ((mob, SPECIES[mob.kind]) for mob in raw(spawning.far_mobs)[: spawning.far_count])
        return [
            Entity(FAR_MOB, mob, one.key, shown_name(one.malmo_name), one.width / 2, one.height)
            for mob, one in mobs
        ]

    def _creature(self, one: Creature) -> Entity:
        name = shown_name(self._state.name_of(one.id, one.kind))
        return Entity(CREATURE, one, MOB_KEYS[one.kind], name, one.half_width, one.height)


def _in_box(middle: Point, sizes: list[int], entity: Entity) -> bool:
    """Whether it overlaps the cells from that one to the one that is `sizes` away."""
    x, y, z = entity.position
    half = entity.half_width
    spans = (x - half, x + half), (y, y + entity.height), (z - half, z + half)
    return all(
        low < at + max(0, size) + 0.5 and high > at + min(0, size) - 0.5
        for (low, high), at, size in zip(spans, middle, sizes, strict=True)
    )
