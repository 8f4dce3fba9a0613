"""Whether a side is favoured: two players with the same script fight from mirrored starts.

They change ends after each fight. Under 1.8 the ends are not equal, as positions are sent rounded down:
whoever looks towards +x or +z sees the other a little nearer.
"""

import math
from dataclasses import replace
from typing import Annotated

import numpy as np

from gladiator_engine.compiled.angles import clamped, wrapped, yaw_towards
from gladiator_engine.compiled.chance import CHOICE_STREAM, WORLD_STREAM, Chance, reseed, uniform
from gladiator_engine.compiled.jit import entry, kernel
from gladiator_engine.compiled.records import Array, Record, assign
from gladiator_engine.game import controls as bits
from gladiator_engine.game.controls import Controls, Spawn
from gladiator_engine.game.observation import Observation
from gladiator_engine.game.rules import RULE_SETS
from gladiator_engine.game.stage import Placement, PlayerStart
from gladiator_engine.missions.files import find_mission
from gladiator_engine.missions.scenarios import build_scenario
from gladiator_engine.sim.building import build_world
from gladiator_engine.sim.keys import obey
from gladiator_engine.sim.spawning import reset, start_at
from gladiator_engine.sim.state import World
from gladiator_engine.sim.tick import tick

FIGHTS = 20_000
_TICKS = 1200
_KEYS = bits.MOVE | bits.TURN | bits.PITCH | bits.JUMP | bits.SPRINT


class Duel(Record):
    shuffled: bool
    ends: Annotated[Array[Spawn], 2]
    chance: Chance
    controls: Controls
    world: World


def wins(rules: str, *, plain: bool, shuffled: bool = True, fights: int = FIGHTS) -> tuple[int, int]:
    """Of each side. Without `shuffled` the server hears the players in the same order in every tick."""
    stage, kit = build_scenario(find_mission("duel")).stage, {0: ("iron_sword", 1)}
    one = replace(stage.start, x=15.5, z=12.5, yaw=0, pitch=0)
    other = PlayerStart(Placement(15.5, one.y, 18.5, 180), kit, turn_speed=stage.players[0].turn_speed)
    first = replace(stage.players[0], start=one, inventory=kit)
    stage = replace(stage, players=(first, other), plain_hurt_timer=plain)
    duels, counts = Duel.many(1), np.zeros(2, np.int64)
    duels[0].shuffled = shuffled
    for end, side in zip(duels[0].ends, stage.players, strict=True):
        assign(end, x=side.start.x, y=side.start.y, z=side.start.z, yaw=side.start.yaw)
    build_world(duels[0].world, stage, rules)
    play_duels(duels, fights, counts)
    return int(counts[0]), int(counts[1])


@entry
def play_duels(duels: Array[Duel], fights: int, counts: Array[int]) -> None:
    duel, world = duels[0], duels[0].world
    first, second = world.creatures[0], world.creatures[1]
    for fight in range(fights):
        reseed(world.chance, 0, fight, WORLD_STREAM)
        reseed(duel.chance, 0, fight, CHOICE_STREAM)
        reset(world)
        for player in world.players:
            start_at(world, player, duel.ends[(player.index + fight) % 2], 0.0)
        while first.health > 0 and second.health > 0 and world.tick < _TICKS:
            if not duel.shuffled:
                world.turns[0], world.turns[1] = 0, 1
                reseed(world.turn_chance, 0, 0, 0)
            tick(world)
            for player in world.players:
                _rush(duel.controls, player.seen, duel.chance)
                obey(world, player, duel.controls)
        counts[0] += first.health > 0 >= second.health
        counts[1] += second.health > 0 >= first.health


@kernel
def _rush(controls: Controls, seen: Observation, chance: Chance) -> None:
    """Sprints at the other, jumps now and then, and clicks when in reach."""
    other = seen.mobs[0]
    distance = math.hypot(other.x - seen.x, other.z - seen.z)
    clicks = distance < 3.3 and uniform(chance) < 0.4
    controls.sent = _KEYS | (bits.ATTACK_DOWN | bits.ATTACK_UP if clicks else 0)
    controls.move, controls.sprint, controls.jump = 1.0, True, uniform(chance) < 0.05
    controls.turn = clamped(wrapped(yaw_towards(other.x - seen.x, other.z - seen.z) - seen.yaw) / 20, 1.0)
    controls.pitch = clamped(
        (math.degrees(math.atan2(seen.y - other.y + 0.6, distance)) - seen.pitch) / 20, 1.0
    )


def main() -> None:
    print("rules   timer  order     first side's share of the wins, with its 95% interval")
    for rules in RULE_SETS:
        for plain in (False, True):
            for shuffled in (True, False):
                first, second = wins(rules, plain=plain, shuffled=shuffled)
                won, timer = first + second, "plain" if plain else "Malmo"
                share = f"{first / won:.1%} ± {0.98 / math.sqrt(won):.1%} of {won:,}"
                print(f"{rules:7} {timer}  {'shuffled' if shuffled else 'fixed':8}  {share}")


if __name__ == "__main__":
    main()
