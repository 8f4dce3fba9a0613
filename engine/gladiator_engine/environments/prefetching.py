"""Hundreds of worlds do not fit the processor's nearer caches, so the next is fetched while one plays.

These name what a usual step touches. Leaving something out, or naming too much, only costs time.
"""

from gladiator_engine.compiled.jit import inlined
from gladiator_engine.compiled.records import Array, prefetch
from gladiator_engine.fights.step import Match
from gladiator_engine.fights.ticking import Simulation
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.players import Player


@inlined
def prefetch_match(matches: Array[Match], index: int) -> None:
    """And the start of the one after it, which says where its arrays are."""
    later, match = matches[index + 1], matches[index]
    prefetch(later, "in_fight", "outside")
    prefetch(later.fighter, "controls", "aiming")
    prefetch(later.fighter.memory, "outcome", "mob_slots")
    memory = match.fighter.memory
    prefetch(memory.history, "tick", "player")
    for slot in range(memory.mob_slots):
        prefetch(memory.mobs[slot])
        prefetch(memory.history.mobs[slot])
    prefetch(match.referee, "time_limit", "zones")
    prefetch(match.referee, "team", "was_alive")
    prefetch(match.referee.crowd, "mixed", "has_lost_one")
    for report in match.outside.report:  # a tabular opponent has none
        prefetch(report)
    prefetch(match.fighter.steps[0], "reward", "parts")
    for pick in match.fighter.picks:
        prefetch(pick, "state", "has_values")
    for learner in match.learner:
        prefetch(learner)
    reaction = match.fighter.reaction
    for place in range(len(reaction.past)):
        prefetch(reaction.past[place], "tick")
        prefetch(reaction.past_mobs[place], "id")
    for noticed in reaction.noticed:
        prefetch(noticed, "tick", "hotbar")
        prefetch(noticed.mobs[0])


@inlined
def prefetch_world(simulations: Array[Simulation], index: int) -> None:
    """And the start of the one after it."""
    prefetch(simulations[index + 1], "jitter")
    prefetch(simulations[index + 1].world, "tick", "rules")
    prefetch(simulations[index + 1].world, "stuck_arrows")
    world = simulations[index].world
    prefetch(world.terrain, "room", "changes")
    prefetch(world.spawning, "active")
    prefetch(world, "items")
    prefetch(world, "last_id", "turn_chance")
    for player in world.players:
        _prefetch_player(world, player)
    for slot in range(world.creature_count):
        creature = world.creatures[slot]
        prefetch(creature, "x", "traits")
        if slot >= len(world.players):
            prefetch(creature, "next_check", "steer_pace")
            prefetch(creature.route, "index", "checked_z")
    for number in range(world.projectile_count):
        prefetch(world.projectiles[number])
    for number in range(0, world.stuck_count, 2):  # two fill a line of the cache
        prefetch(world.stuck_arrows[number], "x")


@inlined
def _prefetch_player(world: World, player: Player) -> None:
    prefetch(player, "index", "arrow_search")
    prefetch(player.client, "wanted_forward", "speed")
    prefetch(player.client.body, "x", "affected")
    for slot in range(3):  # where a sword, a bow and arrows usually are
        prefetch(player.inventory[slot], "kind")
    prefetch(player.seen, "tick", "hotbar")
    for slot in range(world.creature_count - 1):
        prefetch(player.sent[slot], "x", "on_ground")
        prefetch(player.seen.mobs[slot])
    for number in range(world.projectile_count):
        prefetch(player.seen.projectiles[number])


@inlined
def prefetch_for_full(matches: Array[Match], simulations: Array[Simulation], role: int, index: int) -> None:
    """What the observation "full" reads. And the start of the world after it."""
    prefetch(matches[index + 1], "outside")
    prefetch(matches[index + 1].fighter.memory, "outcome", "mob_slots")
    prefetch(simulations[index + 1].world, "players")
    fighter, seen = matches[index].fighter, simulations[index].world.players[role].seen
    prefetch(fighter.controls, "move", "jump")
    prefetch(fighter.aiming, "degrees_per_tick")
    prefetch(fighter.memory.history, "tick", "player")
    prefetch(seen, "tick", "hotbar")
    prefetch(seen, "grid")
    prefetch(seen.projectiles[0])
    for slot in range(fighter.memory.mob_slots):
        prefetch(fighter.memory.history.mobs[slot])
        prefetch(seen.mobs[slot])
