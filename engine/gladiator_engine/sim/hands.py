"""The client's side of attacking, digging and using items: clicks, the crosshair and the miss lock."""

import math

from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.items import BOW, OFF_HAND_SLOT, SHIELD, SWORD
from gladiator_engine.game.observation import FIREBALL
from gladiator_engine.game.stage import AIR
from gladiator_engine.sim.creatures import creature_seen, is_player
from gladiator_engine.sim.inventory import arrow_slot, item_in
from gladiator_engine.sim.launching import look_of
from gladiator_engine.sim.rays import NO_HIT, Vector, first_block, span_in_body
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY
from gladiator_engine.sim.state.players import Player
from gladiator_engine.sim.terrain import block_at, cell_index, set_block
from gladiator_engine.sim.weapons import SLOWING, STRONG, charge_of

_BLOCK_REACH = 4.5
_MOB_REACH = 3.0
_MISS_LOCK = 10
_USE_DELAY = 4


@inlined
def handle_keys(world: World, player: Player) -> None:
    client = player.client
    client.use_delay = max(0, client.use_delay - 1)
    client.miss_lock = max(0, client.miss_lock - 1)
    client.sent_slot, client.slot = client.slot, client.wanted_slot
    if client.using != NOBODY:  # clicks are dropped, in the tick of release too
        if not client.use_held:
            client.using, client.released = NOBODY, True
        elif client.using != client.slot and client.using != OFF_HAND_SLOT:
            client.using = NOBODY
    elif client.attack_clicked | client.attack_held | client.use_clicked | client.use_held:
        _handle_clicks(world, player)
    client.attack_clicked = client.use_clicked = False
    client.miss_lock = client.miss_lock if client.attack_held else 0


@rare
def _handle_clicks(world: World, player: Player) -> None:
    client = player.client
    if client.miss_lock == 0 and (client.attack_clicked or client.attack_held):
        _swing(world, player)
    if client.use_clicked or (client.use_held and client.use_delay == 0):
        client.use_delay, client.sent_slot = _USE_DELAY, client.slot
        for slot in (client.slot, OFF_HAND_SLOT):
            if can_use(world, player, slot, world.tick + 1):
                client.using, client.started_using = slot, True
                break


@kernel
def _swing(world: World, player: Player) -> None:
    """A click strikes or misses. A held key only digs at a block, which also spends the charge."""
    client, body = player.client, player.client.body
    x, y, z = look_of(body)
    eye, along = (body.x, body.y + body.eye, body.z), (x * _BLOCK_REACH, y * _BLOCK_REACH, z * _BLOCK_REACH)
    block = first_block(world.terrain, eye, along)
    if block == NO_HIT and not client.attack_clicked:
        return
    mob, fireball, at = _first_in_line(world, player, eye, along, min(1.0, block))
    picked = mob != NOBODY or fireball != NOBODY
    client.swung = client.attack_clicked
    if picked and at * _BLOCK_REACH <= _MOB_REACH:
        if client.attack_clicked:
            client.struck, client.struck_fireball, client.sent_slot = mob, fireball, client.slot
            slow_attacker(world, player)
    elif block != NO_HIT and not (picked and world.rules.far_mobs_hide_blocks):
        client.swung, at = True, block + 1e-6
        if client.attack_held:
            _dig(world, player, (eye[0] + at * along[0], eye[1] + at * along[1], eye[2] + at * along[2]))
    elif client.attack_clicked:
        client.miss_lock = _MISS_LOCK


@kernel
def slow_attacker(world: World, player: Player) -> None:
    """A client takes each of its hits on a player for landed, and none on a mob."""
    body = player.client.body
    if is_player(world, player.client.struck) and body.sprinting and charge_of(world, player) > STRONG:
        body.vx, body.vz, body.sprinting = SLOWING * body.vx, SLOWING * body.vz, False


@kernel
def can_use(world: World, player: Player, slot: int, tick: int) -> bool:
    """`tick` is that in which the server hears of it."""
    use = item_in(world, player, slot).use
    if world.rules.swords_block:  # such a game has neither shields nor an off hand
        if slot == OFF_HAND_SLOT or use == SHIELD or use == SWORD:
            return use == SWORD and slot != OFF_HAND_SLOT
    elif use == SHIELD:
        return tick >= player.shield_ready_at
    return use == BOW and arrow_slot(world, player) != NOBODY


@kernel
def _first_in_line(
    world: World, player: Player, eye: Vector, along: Vector, nearest: float
) -> tuple[int, int, float]:
    """The creature or the fireball that the ray enters first, and where, going by the late copies."""
    seen, mob, fireball = player.seen, NOBODY, NOBODY
    for slot in range(seen.mob_slots):
        copy, real = seen.mobs[slot], creature_seen(world, player, slot)
        if copy.id != 0:
            at = _entry(
                eye, along, (copy.x, copy.y, copy.z), real.half_width, real.height, world.rules.picking_margin
            )
            if at < nearest:
                mob, nearest = real.index, at
    for index in range(world.projectile_count):
        shot = world.projectiles[index]
        if shot.kind == FIREBALL:
            at = _entry(eye, along, (shot.x, shot.y, shot.z), 0.5, 1.0, 1.0)
            if at < nearest:
                mob, fireball, nearest = NOBODY, index, at
    return mob, fireball, nearest


@inlined
def _entry(eye: Vector, along: Vector, feet: Vector, half: float, height: float, margin: float) -> float:
    enters, leaves = span_in_body(eye, along, feet, half, height, margin)
    return max(0.0, enters) if enters <= leaves and leaves >= 0 else NO_HIT


@kernel
def _dig(world: World, player: Player, point: Vector) -> None:
    """As with a bare hand. `point` lies just inside the block. Looking away for a tick loses all progress."""
    client, terrain = player.client, world.terrain
    x, y, z = math.floor(point[0]), math.floor(point[1]), math.floor(point[2])
    cell = cell_index(terrain, x, y, z)
    if cell != client.dug_cell or world.tick > client.dug_at + 1:
        client.dug = 0.0
    client.dug_cell, client.dug_at = cell, world.tick
    client.dug += 1.0 if client.body.on_ground else 0.2
    if client.may_dig and client.dug >= block_at(terrain, x, y, z).dig_ticks:
        set_block(terrain, x, y, z, AIR)
