"""One tick of the game: the server's, then the client's, then what Malmo would report."""

from gladiator_engine.compiled.jit import entry, inlined
from gladiator_engine.game.rules import PEACEFUL
from gladiator_engine.sim.client import client_tick
from gladiator_engine.sim.fires import age_fires
from gladiator_engine.sim.hunger import recover_in_peace
from gladiator_engine.sim.mobs.update import update_mob
from gladiator_engine.sim.observing import observe
from gladiator_engine.sim.player import accept_report, handle_actions, send_knock, update_player
from gladiator_engine.sim.projectiles import fly_all
from gladiator_engine.sim.spawning import banish_monsters
from gladiator_engine.sim.state import PLAYER, World
from gladiator_engine.sim.terrain import set_time
from gladiator_engine.sim.tracking import report_mobs


@entry
def tick(world: World) -> None:
    world.tick += 1
    server_tick(world)
    client_tick(world)
    observe(world)


@inlined
def server_tick(world: World) -> None:
    handle_actions(world)
    if world.rules.player_updates_on_report:
        update_player(world)
    accept_report(world)
    if world.time_passes:
        set_time(world, world.time_of_day + 1)
    if world.fire_count > 0 and world.fire_ages:
        age_fires(world)
    if world.difficulty == PEACEFUL:
        banish_monsters(world)
        recover_in_peace(world)
    player = world.creatures[PLAYER]
    player.hurt_timer = max(0, player.hurt_timer - 1)
    for index in range(1, world.creature_count):
        if world.creatures[index].id != 0:
            update_mob(world, world.creatures[index])
    if world.projectile_count > 0:
        fly_all(world)
    report_mobs(world)
    send_knock(world)
    if not world.rules.player_updates_on_report:
        update_player(world)
