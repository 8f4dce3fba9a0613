"""The server's side of the player: its messages, and its own update."""

import math

from gladiator_engine.compiled.jit import inlined, kernel
from gladiator_engine.game.items import BOW
from gladiator_engine.sim.effects import speed_of
from gladiator_engine.sim.hazards import endure, feel_surroundings, jostle, track_fall
from gladiator_engine.sim.hunger import digest
from gladiator_engine.sim.inventory import item_in
from gladiator_engine.sim.launching import deflect
from gladiator_engine.sim.movement import RESTING_FALL, drop_tiny_velocity, jump, step
from gladiator_engine.sim.projectiles import gather_arrows
from gladiator_engine.sim.state import NOBODY, PLAYER, World
from gladiator_engine.sim.weapons import loose_arrow, strike


@inlined
def handle_actions(world: World) -> None:
    """They arrive before the position report, so they are judged from where the player last stood."""
    client, player = world.client, world.player
    was_held, player.slot = player.slot, client.sent_slot
    if client.released | client.swung | client.started_using:
        _use_hands(world)
    if was_held != player.slot and player.using == was_held:
        player.using = NOBODY


@kernel
def _use_hands(world: World) -> None:
    client, player = world.client, world.player
    if client.released and player.using != NOBODY:
        if item_in(world, player.using).use == BOW:
            loose_arrow(world)
        player.using = NOBODY
    if client.struck != NOBODY:
        strike(world, world.creatures[client.struck])
    elif client.struck_fireball != NOBODY:
        deflect(world.projectiles[client.struck_fireball], world.creatures[PLAYER])
    if client.swung:
        player.swing_ticks = 0
    if client.started_using:
        player.using, player.use_ticks = client.using, 0
    client.released = client.swung = client.started_using = False
    client.struck = client.struck_fireball = NOBODY


@inlined
def accept_report(world: World) -> None:
    """The client owns the player's position and angles."""
    real, body, rules = world.client.body, world.creatures[PLAYER], world.rules
    dx, dy, dz = real.x - body.x, real.y - body.y, real.z - body.z
    stirred = (dx * dx + dy * dy + dz * dz > 9e-4) | (real.yaw != body.yaw) | (real.pitch != body.pitch)
    body.yaw, body.pitch, body.sprinting = real.yaw, real.pitch, real.sprinting
    body.facing_x, body.facing_z = real.facing_x, real.facing_z
    body.sneaking, body.height, body.eye = real.sneaking, real.height, real.eye
    if body.on_ground and not real.on_ground and dy > 0:
        jump(body)
        world.player.exhaustion += (
            rules.sprint_jump_exhaustion if body.sprinting else rules.jumping_exhaustion
        )
    body.x, body.y, body.z, body.on_ground, body.in_room = (
        real.x,
        real.y,
        real.z,
        real.on_ground,
        real.in_room,
    )
    tiring = 0.1 if body.sprinting else rules.walking_exhaustion
    if tiring > 0 and body.on_ground:
        world.player.exhaustion += tiring * math.sqrt(dx * dx + dz * dz)
    if world.terrain.hazards > 0 and (stirred or rules.reports_when_still or world.tick % 20 == 0):
        feel_surroundings(world, body)
    track_fall(world, body, dy)


@inlined
def update_player(world: World) -> None:
    player, body = world.player, world.creatures[PLAYER]
    body.age += 1
    endure(world, body)
    player.use_ticks += 1
    _step_shadow(world)
    gather_arrows(world)
    digest(world)
    player.swing_ticks += 1
    if player.wielded != player.inventory[player.slot].thing:
        player.wielded, player.swing_ticks = player.inventory[player.slot].thing, 0
    _tell_client(world)


@inlined
def _step_shadow(world: World) -> None:
    """The server moves the player with no input, and keeps only the velocity."""
    body = world.creatures[PLAYER]
    x, y, z = body.x, body.y, body.z
    at_rest = (body.vx == 0) & (body.vz == 0) & (body.vy == RESTING_FALL) & (y == world.terrain.room.y0)
    if at_rest & body.in_room & body.on_ground:
        world.player.drift = 0.0
    else:
        drop_tiny_velocity(world, body)
        step(world, body)
        world.player.drift = (body.x - x) ** 2 + (body.z - z) ** 2
    feel_surroundings(world, body)
    jostle(world, body)
    body.x, body.y, body.z = x, y, z


@inlined
def _tell_client(world: World) -> None:
    client, player, body = world.client, world.player, world.creatures[PLAYER]
    client.food, client.speed = player.food, speed_of(body)
    if client.life != body.health or body.hurt_timer > 0:
        client.life = body.health
        for cause in range(len(player.damage)):
            player.reported_damage[cause] = player.damage[cause]


@inlined
def send_knock(world: World) -> None:
    """Any full hit replaces the real velocity with the shadow's, which wipes out the momentum of walking."""
    body, real = world.creatures[PLAYER], world.client.body
    if body.knocked:
        body.knocked = False
        real.vx, real.vy, real.vz = _as_sent(body.vx), _as_sent(body.vy), _as_sent(body.vz)


@inlined
def _as_sent(velocity: float) -> float:
    return int(max(-3.9, min(3.9, velocity)) * 8000) / 8000
