"""The client's tick: it owns the player's movement, and sees the other creatures late."""

import numpy as np

from gladiator_engine.compiled.angles import clamped, wrapped
from gladiator_engine.compiled.jit import inlined, rare
from gladiator_engine.game.observation import SeenMob
from gladiator_engine.game.rules import BLINDNESS, PLAYER_EYE, PLAYER_HEIGHT
from gladiator_engine.sim.creatures import creature_seen, level_of
from gladiator_engine.sim.hands import handle_keys
from gladiator_engine.sim.hazards import flames_on
from gladiator_engine.sim.movement import drop_tiny_velocity, face, push_apart, step, touches
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY
from gladiator_engine.sim.state.players import Player, Sent
from gladiator_engine.sim.surroundings import feel_surroundings
from gladiator_engine.sim.tracking import ANGLE_STEP

_EASING = np.arange(6) / 6  # the share of the gap that closes on each tick after a new `move`
_CATCH_UP = np.array([0, 1, 1 / 2, 1 / 3])
_RUNNING = 0.8


@inlined
def client_tick(world: World, player: Player) -> None:
    client, body = player.client, player.client.body
    _turn_view(player)
    if client.life > 0:
        handle_keys(world, player)
        _read_inputs(world, player)
    else:
        body.forward, body.sideways, body.jumping = 0.0, 0.0, False
    if world.terrain.has_surroundings:
        feel_surroundings(world.terrain, body)
    drop_tiny_velocity(world, body)
    step(world, body)
    if world.terrain.has_lava:
        body.in_lava = flames_on(world, body)[1]
    _move_copies(world, player)


@inlined
def _turn_view(player: Player) -> None:
    client, body = player.client, player.client.body
    turn, pitch = client.turn, client.pitch
    if client.frame_ticks > 0:
        late_turn, late_pitch = client.frame_ticks * turn, client.frame_ticks * pitch
        turn, pitch = turn + client.undrawn_turn - late_turn, pitch + client.undrawn_pitch - late_pitch
        client.undrawn_turn, client.undrawn_pitch = late_turn, late_pitch
    face(body, body.yaw + turn * client.degrees_per_tick)
    body.pitch = clamped(body.pitch + pitch * client.degrees_per_tick, 90.0)


@inlined
def _read_inputs(world: World, player: Player) -> None:
    client, body = player.client, player.client.body
    client.easing_ticks += 1
    if client.easing_ticks < len(_EASING):
        client.forward += (client.wanted_forward - client.forward) * _EASING[client.easing_ticks]
    else:
        client.forward = client.wanted_forward
    body.forward = client.forward
    if client.crouch or client.using != NOBODY:
        slowing = (0.3 if client.crouch else 1.0) * (1.0 if client.using == NOBODY else 0.2)
        body.forward *= slowing
        # Malmo stores the strafe, so the slowing compounds until it is sent again.
        client.strafe = 0.0 if abs(client.strafe) < 1e-9 else client.strafe * slowing
    body.sideways, body.jumping = client.strafe, client.jump
    if client.crouch != body.sneaking:
        body.sneaking = client.crouch
        body.height = world.rules.sneaking_height if client.crouch else PLAYER_HEIGHT
        body.eye = 1.54 if client.crouch else PLAYER_EYE
    running = body.forward >= _RUNNING
    if running != client.was_running or body.sprinting or client.sprint:
        _start_or_stop_sprint(world, player, running)
    body.gain = client.speed * (1.3 if body.sprinting else 1.0)


@rare
def _start_or_stop_sprint(world: World, player: Player, running: bool) -> None:
    """It starts with the sprint key, or with a double tap of the forward key."""
    client, body = player.client, player.client.body
    able = running and (client.food > 6 or body.creative)
    if client.using != NOBODY:
        client.sprint_by = 0
    starts = able and level_of(body, BLINDNESS) == 0
    body.sprinting |= starts and client.sprint
    if starts and body.on_ground and not client.was_running and not body.sprinting:
        if world.tick < client.sprint_by:
            body.sprinting = True
        else:
            client.sprint_by = world.tick + 7
    body.sprinting = body.sprinting and able and not body.hit_wall
    client.was_running = running


@inlined
def _move_copies(world: World, player: Player) -> None:
    """Each closes the gap to its last reported position in three equal steps."""
    body = player.client.body
    for slot in range(player.seen.mob_slots):
        copy, sent, mob = player.seen.mobs[slot], player.sent[slot], creature_seen(world, player, slot)
        catching_up = sent.catch_up > 0
        if catching_up:
            share = _CATCH_UP[sent.catch_up]
            copy.x += (sent.x - copy.x) * share
            copy.y += (sent.y - copy.y) * share
            copy.z += (sent.z - copy.z) * share
            sent.catch_up -= 1
            if mob.is_player:
                _turn_copy(copy, sent, share)
        if mob.traits.flies and copy.id != 0:
            _fly_copy(world, player, slot, 1.0 if catching_up else 0.98)
        if world.rules.mobs_push_player and copy.id != 0 and touches(body, mob, copy.x, copy.y, copy.z, 0.0):
            push_x, push_z = push_apart(body.x - copy.x, body.z - copy.z)
            body.vx, body.vz = body.vx + push_x, body.vz + push_z


@inlined
def _turn_copy(copy: SeenMob, sent: Sent, share: float) -> None:
    copy.yaw = wrapped(copy.yaw + wrapped(sent.yaw * ANGLE_STEP - copy.yaw) * share)
    copy.pitch += (sent.pitch * ANGLE_STEP - copy.pitch) * share


@rare
def _fly_copy(world: World, player: Player, slot: int, damping: float) -> None:
    """A ghast's copy also moves by the velocity that the client was last told."""
    copy, sent = player.seen.mobs[slot], player.sent[slot]
    mob, body = creature_seen(world, player, slot), world.spare[0]
    body.x, body.y, body.z, body.on_ground = copy.x, copy.y, copy.z, sent.copy_on_ground
    body.vx, body.vy, body.vz = damping * sent.copy_vx, damping * sent.copy_vy, damping * sent.copy_vz
    body.half_width, body.height, body.traits.flies = mob.half_width, mob.height, True
    body.in_room, body.in_water, body.on_ladder, body.in_web = mob.in_room, mob.in_water, False, mob.in_web
    drop_tiny_velocity(world, body)
    step(world, body)
    copy.x, copy.y, copy.z, sent.copy_on_ground = body.x, body.y, body.z, body.on_ground
    sent.copy_vx, sent.copy_vy, sent.copy_vz = body.vx, body.vy, body.vz
