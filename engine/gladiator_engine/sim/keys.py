"""Malmo's commands, as they reach the client's keys. They act in the next tick."""

import math

from gladiator_engine.compiled.jit import inlined, rare
from gladiator_engine.game import controls as bits
from gladiator_engine.game.controls import Controls
from gladiator_engine.sim.collision import fits
from gladiator_engine.sim.spawning import summon_opponent
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.players import Player
from gladiator_engine.sim.terrain import holds_body

_ROUTINE = bits.TURN | bits.PITCH


@inlined
def obey(world: World, player: Player, controls: Controls) -> None:
    client, sent = player.client, controls.sent
    client.turn = controls.turn if sent & bits.TURN else client.turn
    client.pitch = controls.pitch if sent & bits.PITCH else client.pitch
    if sent & ~_ROUTINE:
        _press_keys(world, player, controls)


@inlined
def _press_keys(world: World, player: Player, controls: Controls) -> None:
    client, sent = player.client, controls.sent
    if sent & bits.MOVE:
        client.easing_ticks = client.easing_ticks if controls.move == client.wanted_forward else 0
        client.wanted_forward = controls.move
    client.wanted_slot = controls.slot if sent & bits.HOTBAR else client.wanted_slot
    client.strafe = controls.strafe if sent & bits.STRAFE else client.strafe
    client.jump = controls.jump if sent & bits.JUMP else client.jump
    client.crouch = controls.crouch if sent & bits.CROUCH else client.crouch
    client.sprint = controls.sprint if sent & bits.SPRINT else client.sprint
    attacks, uses = sent & bits.ATTACK_DOWN != 0, sent & bits.USE_DOWN != 0
    client.attack_clicked |= attacks
    client.attack_held = (client.attack_held | attacks) & (sent & bits.ATTACK_UP == 0)
    client.use_clicked |= uses
    client.use_held = (client.use_held | uses) & (sent & bits.USE_UP == 0)
    if sent & bits.STEP:
        _step_one_block(world, player, controls.step_x, controls.step_z)
    if sent & bits.SUMMON:
        summon_opponent(world, controls.summon)


@rare
def _step_one_block(world: World, player: Player, dx: int, dz: int) -> None:
    """Malmo undoes a step that does not end on a block's centre."""
    body = player.client.body
    x, z = body.x + dx, body.z + dz
    if abs(x - math.floor(x) - 0.5) + abs(z - math.floor(z) - 0.5) <= 0.01 and fits(
        world.terrain, body, (x, body.y, z)
    ):
        body.x, body.z = x, z
        body.in_room = holds_body(world.terrain.room, body, x, body.y, z)
