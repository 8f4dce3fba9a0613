"""The simulator as a mission finds it: with what the game keeps from the mission before."""

import math
import random
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np

from gladiator_engine.compiled.records import assign, overwrite, raw
from gladiator_engine.fights.results import UNKNOWN_CAUSE, Result, Results
from gladiator_engine.game.observation import MAX_MOBS
from gladiator_engine.game.outcomes import DEATH, TIMEOUT, WIN
from gladiator_engine.game.species import KIND_NAMED, PLAYER_KIND, SPECIES
from gladiator_engine.game.stage import Placement
from gladiator_engine.malmo.server.agent import HostedAgent
from gladiator_engine.malmo.server.hits import Hits, play_tick
from gladiator_engine.malmo.server.log import Log
from gladiator_engine.malmo.server.records import EFFECT_FIELDS, by_name, copy_fields
from gladiator_engine.malmo.server.stacks import Catalogue, drawn_stack, labelled_stack
from gladiator_engine.malmo.server.versions import LATEST, OLD_RULES
from gladiator_engine.missions.mission import MS_PER_TICK, Mission, placement
from gladiator_engine.missions.places import body
from gladiator_engine.missions.shapes import Cuboid
from gladiator_engine.sim import cheats
from gladiator_engine.sim.ground import ITEM_SIZE
from gladiator_engine.sim.movement import yaw_of
from gladiator_engine.sim.simulator import Simulator
from gladiator_engine.sim.state.creatures import Creature
from gladiator_engine.sim.terrain import holds_body, set_time

FASTEST = 10.0  # blocks a tick, beyond which the game discards a velocity
GAME_RULES = {
    "mobGriefing": "mob_griefing",
    "doFireTick": "fire_ages",
    "naturalRegeneration": "natural_regeneration",
    "doMobSpawning": "mob_spawning",
    "doMobLoot": "drops",
    "doDaylightCycle": "time_passes",
}
_MAKE_UP = (
    *("health", "half_width", "height", "eye", "weapon", "toughness", "knockback_resistance", "helmeted"),
    *("baby", "charged", "persistent", "no_ai", "anger", "hurt_timer", "last_hit", "traits", *EFFECT_FIELDS),
)


class AgentEnding(NamedTuple):
    """Of one agent's part in a mission."""

    tick: int
    text: str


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
        self.world = self.simulator.world
        self.worlds = self.simulator.worlds
        self.world.drops, self.catalogue = True, Catalogue(mission, self.simulator)
        self.fields, self.creature_fields = by_name(self.worlds)[0], by_name(self.world.creatures)
        self.item_fields = raw(self.world.dropped)
        self.agents = [
            HostedAgent(self.simulator, self.catalogue, one.role, one.agent) for one in mission.roles
        ]
        self.agent_endings: list[AgentEnding] = []  # the earliest first
        self.uuid_start = f"{seed % 2**32:08x}-0000-4000"
        self.custom_names = {int(agent.creature.id): agent.name for agent in self.agents}  # by id
        self.chance = random.Random(seed)
        self._kinds_met: set[int] = {PLAYER_KIND} if self.agents[1:] else set()
        self._hits, self._living = Hits.many(len(self.agents)), list(self.agents)
        self._pickups = 0
        self._hit_fields = by_name(self._hits)
        self._walked = self._hit_fields["walked"]
        for node in mission.mobs:
            if mob := self.summon(KIND_NAMED[node.attrib["type"]], placement(node)):
                mob.persistent = self.world.rules.drawn_mobs_persist
                push(mob, [node.number(name) for name in ("xVel", "yVel", "zVel")])
        erased = dict(mission.erased)
        drawn = (node for node in mission.root.every(".//DrawItem") if node not in erased)
        for item, node in zip(self.items(), drawn, strict=False):  # the stage has no colours
            overwrite(item.stack, self.catalogue.record_of(drawn_stack(node)))
        if before and self._reuses(before):
            self._inherit(before)

    def tick(self) -> None:
        hit = play_tick(self.worlds, self._hits)
        self.ticks += 1
        for agent in self.agents:
            agent.walked, agent.arrow_hits = self._walked.item(agent.role), []
            if hit:
                agent.count_hits(self._hit_fields[agent.role], self.rules == OLD_RULES, self.chance)
            if agent.hovers_at is not None:
                assign(agent.body, y=agent.hovers_at, vy=0, fall=0)
        if self.fields["pickup_count"] != self._pickups:
            self._count_pickups()
        if len(self.agents) > 1:
            self._count_deaths()

    def mobs(self) -> list[Creature]:
        """Corpses too."""
        indexes = range(len(self.agents), self.world.creature_count)
        return [mob for mob in map(self.world.creatures.__getitem__, indexes) if mob.id]

    def items(self) -> Any:
        """Those on the ground."""
        return self.item_fields[: self.fields["dropped_count"]]

    def agent_of(self, creature: Creature) -> HostedAgent | None:
        return self.agents[raw(creature)["index"]] if creature.is_player else None

    def name_of(self, number: int, kind: int) -> str:
        """Of the creature with that id."""
        return self.custom_names.get(number) or SPECIES[kind].malmo_name

    def lineup_key(self) -> str:
        """The name that its result is filed under, such as `skeleton+zombie`."""
        kinds = self._kinds_met.union(mob.kind for mob in self.mobs())
        return "+".join(sorted(SPECIES[kind].key for kind in kinds)) or "none"

    def results(self, agent: HostedAgent) -> Results:
        """One row, of what the world knows. It is a win to be left alive, with a kill and no enemy left."""
        player, results = agent.player, np.zeros(1, Result.dtype)
        others = [*self.mobs(), *(other.creature for other in self.agents if other is not agent)]
        won = player.kills and not any(other.health > 0 and not other.traits.passive for other in others)
        figures = {
            "kills": player.kills,
            "ticks": self.ticks,
            "health": max(0.0, agent.creature.health),
            "damage_dealt": player.damage_dealt,
            "damage_taken": sum(player.damage),
            "damage_by": player.damage,
            "outcome": DEATH if not agent.alive else WIN if won else TIMEOUT,
            "killed_by": player.last_cause if not agent.alive and any(player.damage) else UNKNOWN_CAUSE,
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
        for moved in (creature, agent.body) if (agent := self.agent_of(creature)) else (creature,):
            assign(moved, x=x, y=y, z=z, vx=0, vy=0, vz=0, fall=0, on_ground=False, pushed=True)
            moved.in_room = holds_body(self.world.terrain.room, moved, x, y, z)
        if agent and agent.hovers_at is not None:
            agent.hovers_at = y

    def _count_pickups(self) -> None:
        for role, items in cheats.pickups_since(self.simulator, self._pickups):
            self.agents[role].collected.append(labelled_stack(*items))
        self._pickups = int(self.world.pickup_count)

    def _count_deaths(self) -> None:
        for dead in [agent for agent in self._living if not agent.alive]:
            self._living.remove(dead)
            if 0 <= (killer := int(dead.creature.attacker)) < len(self.agents) and killer != dead.role:
                self.agents[killer].players_killed += 1

    def _reuses(self, before: Self) -> bool:
        new, old = (state.mission.root.every(".//FlatWorldGenerator")[0] for state in (self, before))
        same = new.get("generatorString") == old.get("generatorString")
        return same and self.agents[0].name == before.agents[0].name and not new.flag("forceReset")

    def _inherit(self, before: Self) -> None:
        world, root = self.world, self.mission.root
        for name in ("difficulty", *GAME_RULES.values()):
            if name != "time_passes" or root.find(".//Time") is None:
                setattr(world, name, getattr(before.world, name))
        if root.find(".//Time/StartTime") is None:
            set_time(world, before.world.time_of_day)
        for agent, earlier in product(self.agents, before.agents):
            if agent.name == earlier.name:
                agent.inherit(earlier, before.ticks)
        shapes = self.mission.shapes
        for item in before.items()[: len(world.dropped) - world.dropped_count]:
            if not _drawn_over(item, ITEM_SIZE, ITEM_SIZE, shapes):
                record = self.catalogue.record_of(before.catalogue.stack_of(raw(item.stack).item()))
                cheats.drop_item(self.simulator, record, (item.x, item.y, item.z))
                self.items()[-1].age = item.age
        living = (mob for mob in before.mobs() if mob.health > 0)
        survivors = [mob for mob in living if not _drawn_over(mob, 2 * mob.half_width, mob.height, shapes)]
        for old in survivors:
            if mob := self.summon(old.kind, Placement(old.x, old.y, old.z, yaw_of(old))):
                copy_fields(mob, old, _MAKE_UP)
                self.custom_names[mob.id] = before.custom_names.get(old.id, "")
        if survivors:
            text = f"Mobs left from the last mission: {len(survivors)}. Set forceReset for a new world."
            self.log.add_once("trap", text)


def push(creature: Any, velocity: list[float]) -> None:
    creature.vx, creature.vy, creature.vz = (part if abs(part) <= FASTEST else 0.0 for part in velocity)


def _drawn_over(entity: Any, width: float, height: float, shapes: tuple[Cuboid, ...]) -> bool:
    box = body(Placement(entity.x, entity.y, entity.z), width, height)
    x1, y1, z1, x2, y2, z2 = (math.floor(edge) for edge in box)
    return any(
        low[0] <= x2 and x1 <= high[0] and low[1] <= y2 and y1 <= high[1] and low[2] <= z2 and z1 <= high[2]
        for low, high, _, _ in shapes
    )
