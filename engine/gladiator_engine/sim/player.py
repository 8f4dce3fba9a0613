"""The server's side of the player: its messages, and its own update."""

import math

from gladiator_engine.compiled.jit import inlined, rare
from gladiator_engine.game.food import EATING_TICKS
from gladiator_engine.game.items import BOW
from gladiator_engine.sim.effects import speed_of
from gladiator_engine.sim.ground import gather_items
from gladiator_engine.sim.hazards import push_and_cram, touch_fire_and_lava, track_fall, update_status
from gladiator_engine.sim.hunger import update_hunger
from gladiator_engine.sim.inventory import item_in
from gladiator_engine.sim.launching import deflect
from gladiator_engine.sim.movement import RESTING_FALL, drop_tiny_velocity, jump, step
from gladiator_engine.sim.projectiles import gather_arrows
from gladiator_engine.sim.rays import Vector, length, squared_distance
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.state.players import Player
from gladiator_engine.sim.surroundings import feel_surroundings, is_under_water
from gladiator_engine.sim.using import finish_eating, start_using
from gladiator_engine.sim.weapons import shoot_arrow, strike


@inlined
def handle_actions(world: World, player: Player) -> None:
    """They arrive before the position report, so they are judged from where the player last stood."""
    client = player.client
    was_held, player.slot = player.slot, client.sent_slot
    if client.released | client.swung | client.started_using:
        _use_hands(world, player)
    if was_held != player.slot and player.using == was_held:
        player.using = NOBODY


@rare
def _use_hands(world: World, player: Player) -> None:
    client = player.client
    if client.released and player.using != NOBODY:
        if item_in(world, player, player.using).use == BOW:
            shoot_arrow(world, player)
        player.using = NOBODY
    if client.struck != NOBODY:
        strike(world, player, world.creatures[client.struck])
    elif client.struck_fireball != NOBODY:
        deflect(world.projectiles[client.struck_fireball], world.creatures[player.index])
    if client.swung:
        player.swing_ticks = 0
    if client.started_using:
        start_using(world, player, client.used_slot)
    client.released = client.swung = client.started_using = False
    client.struck = client.struck_fireball = NOBODY


@inlined
def accept_report(world: World, player: Player) -> None:
    """The client owns the player's position and angles."""
    real, body, rules = player.client.body, world.creatures[player.index], world.rules
    dx, dy, dz = real.x - body.x, real.y - body.y, real.z - body.z
    may_hurt = world.terrain.hazards > 0 or world.terrain.has_surroundings
    feels_blocks = may_hurt and _reports_position(world, real, body)
    body.yaw, body.pitch, body.sprinting = real.yaw, real.pitch, real.sprinting
    body.facing_x, body.facing_z = real.facing_x, real.facing_z
    body.sneaking, body.height, body.eye = real.sneaking, real.height, real.eye
    if body.on_ground and not real.on_ground and dy > 0:
        jump(body)
        player.exhaustion += rules.sprint_jump_exhaustion if body.sprinting else rules.jumping_exhaustion
    body.x, body.y, body.z = real.x, real.y, real.z
    body.on_ground, body.in_room = real.on_ground, real.in_room
    tiring = 0.1 if body.sprinting else rules.walking_exhaustion
    if world.terrain.has_surroundings and _moved_in_water(world, player, (dx, dy, dz)):
        tiring = 0.0
    if tiring > 0 and body.on_ground:
        player.exhaustion += tiring * math.sqrt(dx * dx + dz * dz)
    if feels_blocks:
        touch_fire_and_lava(world, body)
    track_fall(world, body, dy)


@rare
def _reports_position(world: World, real: Creature, body: Creature) -> bool:
    """Whether the client reports its position in this tick."""
    stirred = squared_distance(body, real) > 9e-4 or real.yaw != body.yaw or real.pitch != body.pitch
    return stirred or world.rules.reports_when_still or world.tick % 20 == 0


@rare
def _moved_in_water(world: World, player: Player, moved: Vector) -> bool:
    """Which tires it in another way than walking does."""
    body = world.creatures[player.index]
    feel_surroundings(world.terrain, body)
    if body.in_water:
        rise = moved[1] if is_under_water(world.terrain, body) else 0.0
        centimetres = int(100 * length(moved[0], rise, moved[2]) + 0.5)
        player.exhaustion += world.rules.swimming_exhaustion * centimetres / 100
    return body.in_water


@inlined
def update_player(world: World, player: Player) -> None:
    body = world.creatures[player.index]
    body.age += 1
    player.use_ticks += 1
    eaten = player.use_ticks == EATING_TICKS and player.using != NOBODY
    if eaten and world.rules.eats_before_effects:
        finish_eating(world, player)
    update_status(world, body)
    if eaten and player.using != NOBODY:
        finish_eating(world, player)
    _step_server_body(world, player)
    gather_arrows(world, player)
    if world.dropped_count > 0:
        gather_items(world, player)
    update_hunger(world, player)
    player.swing_ticks += 1
    if player.wielded != player.inventory[player.slot].kind:
        player.wielded, player.swing_ticks = player.inventory[player.slot].kind, 0
    _tell_client(world, player)


@inlined
def _step_server_body(world: World, player: Player) -> None:
    """The server moves the player with no input, and keeps only the velocity."""
    body = world.creatures[player.index]
    x, y, z = body.x, body.y, body.z
    at_rest = (body.vx == 0) & (body.vz == 0) & (body.vy == RESTING_FALL) & (y == world.terrain.room.y0)
    if at_rest & body.in_room & body.on_ground:
        player.drift = 0.0
    else:
        drop_tiny_velocity(world, body)
        step(world, body)
        player.drift = (body.x - x) ** 2 + (body.z - z) ** 2
        if body.in_water:
            _moved_in_water(world, player, (body.x - x, body.y - y, body.z - z))
    touch_fire_and_lava(world, body)
    if body.id != 0:
        push_and_cram(world, body)
    body.x, body.y, body.z = x, y, z


@inlined
def _tell_client(world: World, player: Player) -> None:
    client, body = player.client, world.creatures[player.index]
    client.food, client.speed = player.food, speed_of(body)
    if body.affected | client.body.affected:
        _tell_effects(body, client.body)
    if client.life != body.health or body.hurt_timer > 0:
        client.life = body.health
        for cause in range(len(player.damage)):
            player.reported_damage[cause] = player.damage[cause]


@rare
def _tell_effects(body: Creature, real: Creature) -> None:
    real.affected = body.affected
    for effect in range(len(body.effect_levels)):
        real.effect_levels[effect] = body.effect_levels[effect]
