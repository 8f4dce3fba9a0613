"""One tick of the game: the server's, then each client's, then what Malmo would report."""

from gladiator_engine.compiled.chance import below
from gladiator_engine.compiled.jit import entry, inlined, kernel, rare
from gladiator_engine.game.rules import PEACEFUL
from gladiator_engine.sim.client import client_tick
from gladiator_engine.sim.creatures import mob_in, mob_slots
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
    if len(world.players) == 1:
        _tick(world, 1)  # which the compiler makes without the loops over players
    else:
        _tick_together(world)


@rare
def _tick_together(world: World) -> None:
    shuffle_turns(world)
    _tick(world, len(world.players))


@inlined
def _tick(world: World, players: int) -> None:
    world.tick += 1
    for turn in range(players):
        player = world.players[world.turns[turn] if players > 1 else 0]
        handle_actions(world, player)
        handle_report(world, player)
    update_world(world, players)
    for index in range(players):
        client_tick(world, world.players[index])
        observe(world, world.players[index])


@rare
def shuffle_turns(world: World) -> None:
    """A server takes its clients' messages as they arrive, so no player is always first."""
    for turn in range(1, len(world.players)):
        other = below(world.turn_chance, turn + 1)
        world.turns[turn], world.turns[other] = world.turns[other], world.turns[turn]


@inlined
def handle_report(world: World, player: Player) -> None:
    if world.rules.player_updates_on_report:
        update_player(world, player)
    accept_report(world, player)


@inlined
def update_world(world: World, players: int) -> None:
    """All of the server's tick that follows the messages of the clients, of which there are that many."""
    for index in range(players):
        body = world.creatures[index]
        if body.hurt_timer > 0:
            body.hurt_timer -= 1
    _update_mobs_and_things(world)
    for index in range(players):
        report_mobs(world, world.players[index], players)
    if players > 1:
        report_players(world)
    for turn in range(players):
        player = world.players[world.turns[turn] if players > 1 else 0]
        send_knock(world, player)
        if not world.rules.player_updates_on_report:
            update_player(world, player)


@kernel
def _update_mobs_and_things(world: World) -> None:
    if world.time_passes:
        set_time(world, world.time_of_day + 1)
    if world.fire_count > 0 and world.fire_ages:
        age_fires(world)
    if world.difficulty == PEACEFUL:
        remove_monsters(world)
        for player in world.players:
            heal_on_peaceful(world, player)
    for slot in range(mob_slots(world)):
        mob = mob_in(world, slot)
        if mob.id != 0:
            update_mob(world, mob)
    if world.projectile_count > 0:
        fly_all(world)
    if world.spawning.active:
        run_spawning(world)
    if world.dropped_count > 0:
        update_items(world)
