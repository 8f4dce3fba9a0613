"""The client's side of attacking, digging and using items: clicks, the crosshair and the miss lock."""

import math

from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.items import BOW, DRINK, FOOD, OFF_HAND_SLOT, SHIELD, SPLASH, SWORD
from gladiator_engine.game.observation import FIREBALL
from gladiator_engine.game.stage import AIR
from gladiator_engine.sim.creatures import creature_seen, is_player
from gladiator_engine.sim.hunger import FULL_FOOD
from gladiator_engine.sim.inventory import arrow_slot, item_in
from gladiator_engine.sim.launching import look_of
from gladiator_engine.sim.rays import NO_HIT, Vector, first_block, span_in_body
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.state.players import Player
from gladiator_engine.sim.terrain import block_at, cell_index, set_block
from gladiator_engine.sim.weapons import SLOWING, extra_knocks

_BLOCK_REACH = 4.5
_MOB_REACH = 3.0
_CREATIVE_REACH = 5.0  # to both
_CREATIVE_DIG_TICKS = 6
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
            if can_use(world, player, slot, world.tick + 1) or _aims_to_place(world, player, slot):
                send_use(world, player, slot)
                break


@kernel
def _swing(world: World, player: Player) -> None:
    """A click strikes or misses. A held key only digs at a block, which also spends the charge."""
    client, body = player.client, player.client.body
    eye, along = _crosshair(body)
    block = first_block(world.terrain, eye, along)
    if block == NO_HIT and not client.attack_clicked:
        return
    mob, fireball, at = _first_in_line(world, player, eye, along, min(1.0, block))
    picked = mob != NOBODY or fireball != NOBODY
    client.swung = client.attack_clicked
    if picked and (body.creative or at * _BLOCK_REACH <= _MOB_REACH):
        if client.attack_clicked:
            client.struck, client.struck_fireball, client.sent_slot = mob, fireball, client.slot
            slow_attacker(world, player)
    elif block != NO_HIT and not (picked and world.rules.far_mobs_hide_blocks):
        client.swung, at = True, block + 1e-6
        if client.attack_held or body.creative:
            _dig(world, player, _cell_along(eye, along, at))
    elif client.attack_clicked and not body.creative:
        client.miss_lock = _MISS_LOCK


@kernel
def slow_attacker(world: World, player: Player) -> None:
    """A client takes each of its hits on a player for landed, and none on a mob."""
    body = player.client.body
    if is_player(world, player.client.struck) and extra_knocks(world, player, body.sprinting) > 0:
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
    creative = player.client.body.creative
    if use == FOOD:
        return not creative and (player.food < FULL_FOOD or item_in(world, player, slot).always_edible)
    return use == DRINK or use == SPLASH or (use == BOW and (creative or arrow_slot(world, player) != NOBODY))


@kernel
def send_use(world: World, player: Player, slot: int) -> None:
    client = player.client
    client.started_using, client.used_slot = True, slot
    if item_in(world, player, slot).use != SPLASH and player.inventory[slot].block == 0:
        client.using = slot


@kernel
def _aims_to_place(world: World, player: Player, slot: int) -> bool:
    """If so, `client.placing` is the cell before the face under the crosshair."""
    if player.inventory[slot].block == 0 or (slot == OFF_HAND_SLOT and world.rules.swords_block):
        return False
    (eye, along), at = _crosshair(player.client.body), player.client.placing
    block = first_block(world.terrain, eye, along)
    if block == NO_HIT or _first_in_line(world, player, eye, along, block)[0] != NOBODY:
        return False
    at.x, at.y, at.z = _cell_along(eye, along, block - 1e-6)
    at.y += (at.x, at.y, at.z) == _cell_along(eye, along, block + 1e-6)  # a slab's top lies within its cell
    return True


@kernel
def _crosshair(body: Creature) -> tuple[Vector, Vector]:
    """The eye, and the line from it as far as it can reach a block."""
    (x, y, z), reach = look_of(body), _CREATIVE_REACH if body.creative else _BLOCK_REACH
    return (body.x, body.y + body.eye, body.z), (x * reach, y * reach, z * reach)


@kernel
def _cell_along(eye: Vector, along: Vector, at: float) -> tuple[int, int, int]:
    return (
        math.floor(eye[0] + at * along[0]),
        math.floor(eye[1] + at * along[1]),
        math.floor(eye[2] + at * along[2]),
    )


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
def _dig(world: World, player: Player, place: tuple[int, int, int]) -> None:
    """As with a bare hand. Looking away for a tick loses all progress."""
    client, terrain = player.client, world.terrain
    x, y, z = place
    if client.body.creative:  # any block goes at a touch, but not by a sword
        ready = client.attack_clicked or world.tick >= client.dug_at + _CREATIVE_DIG_TICKS
        if ready and item_in(world, player, client.slot).use != SWORD:
            client.dug_at = world.tick
            set_block(terrain, x, y, z, AIR)
        return
    cell = cell_index(terrain, x, y, z)
    if cell != client.dug_cell or world.tick > client.dug_at + 1:
        client.dug = 0.0
    client.dug_cell, client.dug_at = cell, world.tick
    client.dug += 1.0 if client.body.on_ground else 0.2
    if client.may_dig and client.dug >= block_at(terrain, x, y, z).dig_ticks:
        set_block(terrain, x, y, z, AIR)
