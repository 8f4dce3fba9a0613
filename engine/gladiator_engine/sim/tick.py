"""One tick of the game: the server's, then each client's, then what Malmo would report."""

from gladiator_engine.compiled.chance import below
from gladiator_engine.compiled.jit import entry, inlined, rare
from gladiator_engine.game.rules import PEACEFUL
from gladiator_engine.sim.client import client_tick
from gladiator_engine.sim.fires import age_fires
from gladiator_engine.sim.ground import update_items
from gladiator_engine.sim.hunger import heal_on_peaceful
from gladiator_engine.sim.mobs.update import update_mob
from gladiator_engine.sim.natural_spawning import run_spawning
from gladiator_engine.sim.observing import observe
from gladiator_engine.sim.player import accept_report, handle_actions, update_player
from gladiator_engine.sim.projectiles import fly_all
from gladiator_engine.sim.spawning import remove_monsters
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.players import Player
from gladiator_engine.sim.terrain import set_time
from gladiator_engine.sim.tracking import report_mobs, report_players, send_knock


@entry
def tick(world: World) -> None:
    world.tick += 1
    server_tick(world)
    for player in world.players:
        client_tick(world, player)
        observe(world, player)


@inlined
def server_tick(world: World) -> None:
    if len(world.players) > 1:
        shuffle_turns(world)
    for turn in range(len(world.players)):
        player = world.players[world.turns[turn]]
        handle_actions(world, player)
        hear_report(world, player)
    update_world(world)


@rare
def shuffle_turns(world: World) -> None:
    """A server takes its clients' messages as they arrive, so no player is always first."""
    for turn in range(1, len(world.players)):
        other = below(world.turn_chance, turn + 1)
        world.turns[turn], world.turns[other] = world.turns[other], world.turns[turn]


@inlined
def hear_report(world: World, player: Player) -> None:
    if world.rules.player_updates_on_report:
        update_player(world, player)
    accept_report(world, player)


@inlined
def update_world(world: World) -> None:
    """All of the server's tick that follows the clients' messages."""
    if world.time_passes:
        set_time(world, world.time_of_day + 1)
    if world.fire_count > 0 and world.fire_ages:
        age_fires(world)
    if world.difficulty == PEACEFUL:
        remove_monsters(world)
        for player in world.players:
            heal_on_peaceful(world, player)
    for index in range(world.creature_count):
        creature = world.creatures[index]
        if creature.is_player:
            creature.hurt_timer = max(0, creature.hurt_timer - 1)
        elif creature.id != 0:
            update_mob(world, creature)
    if world.projectile_count > 0:
        fly_all(world)
    if world.spawning.active:
        run_spawning(world)
    if world.dropped_count > 0:
        update_items(world)
    report_mobs(world)
    if len(world.players) > 1:
        report_players(world)
    for turn in range(len(world.players)):
        player = world.players[world.turns[turn]]
        send_knock(world, player)
        if not world.rules.player_updates_on_report:
            update_player(world, player)
