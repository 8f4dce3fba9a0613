"""Arrows, potions and fireballs in flight, and what they do when they hit."""

import math

from gladiator_engine.compiled.chance import below
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.compiled.records import overwrite
from gladiator_engine.game.items import item_id
from gladiator_engine.game.observation import FIREBALL, FLYING_ARROW, SMALL_FIREBALL, THROWN_POTION
from gladiator_engine.game.rules import PLAYER_HEIGHT, POISONED, SLOWNESS
from gladiator_engine.sim import damage
from gladiator_engine.sim.creatures import is_player
from gladiator_engine.sim.damage import answer_with_thorns, hurt
from gladiator_engine.sim.effects import add_effect, heal_or_harm
from gladiator_engine.sim.explosions import explode
from gladiator_engine.sim.fires import light_fire
from gladiator_engine.sim.hazards import ignite
from gladiator_engine.sim.inventory import take_one
from gladiator_engine.sim.launching import ARROW_EXEMPTION, deflect
from gladiator_engine.sim.rays import NO_HIT, Vector, first_block, length, span_in_body
from gladiator_engine.sim.state import Projectile, World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.state.players import Player
from gladiator_engine.sim.surroundings import is_in_water

_MARGIN = 0.3
_SHAKING_TICKS = 7  # before an arrow can be picked up
_STUCK_TICKS = 1200
_LEAP = 1.3  # blocks; a little more than a jump
_LOST = 512  # blocks from any player, beyond the loaded world
_ARROW = item_id("arrow")
_SIZES = (0.5, 1.0, 0.3125, 0.25)  # of each kind's box
_RADIUS = 4


@rare
def fly_all(world: World) -> None:
    for index in range(world.projectile_count):
        _fly(world, world.projectiles[index])
    kept = 0
    for index in range(world.projectile_count):
        if not world.projectiles[index].gone:
            if kept < index:
                overwrite(world.projectiles[kept], world.projectiles[index])
            kept += 1
    world.projectile_count = kept


@inlined
def _fly(world: World, shot: Projectile) -> None:
    is_fireball = shot.kind == FIREBALL or shot.kind == SMALL_FIREBALL
    shooter = shot.shooter if world.creatures[shot.shooter].id == shot.shooter_id else NOBODY
    if (is_fireball and shooter == NOBODY) or _is_lost(world, shot):
        shot.gone = True
        return
    wet = world.terrain.has_surroundings and _is_wet(world, shot)
    block = first_block(world.terrain, (shot.x, shot.y, shot.z), (shot.vx, shot.vy, shot.vz))
    struck, at = _first_creature(world, shot, shooter, min(1.0, block))
    if (
        shot.kind == FLYING_ARROW
        and world.projectile_count > 1
        and _strikes_fireball(world, shot, shooter, at)
    ):
        shot.gone = True
    elif struck != NOBODY or block != NO_HIT:
        _impact(world, shot, shooter, struck, at)
    shot.x, shot.y, shot.z = shot.x + shot.vx, shot.y + shot.vy, shot.z + shot.vz
    drag = (0.6 if shot.kind == FLYING_ARROW else 0.8) if wet else 0.95 if is_fireball else 0.99
    if is_fireball:
        shot.vx = drag * (shot.vx + shot.thrust_x)
        shot.vy = drag * (shot.vy + shot.thrust_y)
        shot.vz = drag * (shot.vz + shot.thrust_z)
    else:
        shot.vx, shot.vy, shot.vz = drag * shot.vx, drag * shot.vy - 0.05, drag * shot.vz


@rare
def _is_wet(world: World, shot: Projectile) -> bool:
    wet = is_in_water(world.terrain, (shot.x, shot.y, shot.z), _SIZES[shot.kind] / 2, _SIZES[shot.kind])
    shot.burning &= not wet
    return wet


@inlined
def _is_lost(world: World, shot: Projectile) -> bool:
    for index in range(len(world.players)):
        body = world.creatures[index]
        if abs(shot.x - body.x) + abs(shot.y - body.y) + abs(shot.z - body.z) <= _LOST:
            return False
    return True


@inlined
def _crossing(shot: Projectile, feet: Vector, half: float, height: float) -> float:
    """Where this tick's flight crosses the surface of a grown box, going in or out."""
    enters, leaves = span_in_body(
        (shot.x, shot.y, shot.z), (shot.vx, shot.vy, shot.vz), feet, half, height, _MARGIN
    )
    return math.inf if enters > leaves or leaves < 0 else enters if enters >= 0 else leaves


@inlined
def _first_creature(world: World, shot: Projectile, shooter: int, limit: float) -> tuple[int, float]:
    struck, exempt = NOBODY, shot.exempt > 0
    shot.exempt -= exempt
    for index in range(world.creature_count):
        body = world.creatures[index]
        if body.id == 0 or (
            body.health <= 0 and shot.kind == FLYING_ARROW and not world.rules.arrows_strike_corpses
        ):
            continue
        if index == shooter and exempt and shot.kind != THROWN_POTION:
            continue
        at = _crossing(shot, (body.x, body.y, body.z), body.half_width, body.height)
        if index == shooter and exempt:
            shot.exempt = 2 if at != math.inf else shot.exempt  # a potion spares its thrower until clear
        elif at <= limit:
            struck, limit = index, at
    return struck, limit


@rare
def _strikes_fireball(world: World, arrow: Projectile, shooter: int, limit: float) -> bool:
    for index in range(world.projectile_count):
        other = world.projectiles[index]
        if (
            other.kind == FIREBALL
            and not other.gone
            and _crossing(arrow, (other.x, other.y, other.z), 0.5, 1.0) <= limit
        ):
            if shooter != NOBODY:
                deflect(other, world.creatures[shooter])
            return True
    return False


@rare
def _impact(world: World, shot: Projectile, shooter: int, struck: int, at: float) -> None:
    shot.gone = True
    victim = world.creatures[max(struck, 0)]
    at -= 1e-6  # so that the point lies in the air before a block
    x, y, z = shot.x + at * shot.vx, shot.y + at * shot.vy, shot.z + at * shot.vz
    if shot.kind == FLYING_ARROW:
        if struck == NOBODY:
            _stick(world, shot, (x, y, z))
        elif not _arrow_lands(world, shot, shooter, victim):
            shot.vx, shot.vy, shot.vz = -0.1 * shot.vx, -0.1 * shot.vy, -0.1 * shot.vz
            shot.gone, shot.exempt = length(shot.vx, shot.vy, shot.vz) < 0.0316, ARROW_EXEMPTION
        elif victim.traits.teleports:
            shot.gone = False
        elif shot.slows:
            add_effect(victim, SLOWNESS, 600, 1)
    elif shot.kind == THROWN_POTION:
        _splash(world, shot, shooter, struck)
    elif shot.kind == FIREBALL:
        if struck != NOBODY:
            amount = 1000 if victim.traits.flies and is_player(world, shooter) else 6
            hurt(world, victim, amount, damage.FIREBALL, shooter, shot.x, shot.z)
        explode(world, (shot.x, shot.y, shot.z), 1.0, NOBODY, True)
    elif struck == NOBODY:
        if world.mob_griefing:
            light_fire(world, math.floor(x), math.floor(y), math.floor(z))
    elif not victim.traits.fireproof and hurt(world, victim, 5.0, damage.FIREBALL, shooter, shot.x, shot.z):
        ignite(victim, 100)


@kernel
def _arrow_lands(world: World, arrow: Projectile, shooter: int, victim: Creature) -> bool:
    if arrow.burning:
        ignite(victim, 100)
    if not hurt(world, victim, arrow_damage(world, arrow), damage.ARROW, shooter, arrow.x, arrow.z):
        return False
    if arrow.amplifier > 0 and (arrow.vx != 0 or arrow.vz != 0):
        scale = 0.6 * arrow.amplifier / length(arrow.vx, 0.0, arrow.vz)
        victim.vx, victim.vy, victim.vz = (
            victim.vx + scale * arrow.vx,
            victim.vy + 0.1,
            victim.vz + scale * arrow.vz,
        )
    if victim.is_player:
        answer_with_thorns(world, victim, shooter)
    return True


@kernel
def arrow_damage(world: World, arrow: Projectile) -> int:
    amount = max(0, math.ceil(arrow.strength * length(arrow.vx, arrow.vy, arrow.vz)))
    return amount + below(world.chance, amount // 2 + 2) if arrow.critical else amount


@kernel
def _stick(world: World, arrow: Projectile, at: Vector) -> None:
    """Only players' arrows can be picked up, so only they are kept."""
    if is_player(world, arrow.shooter) and not arrow.endless and world.stuck_count < len(world.stuck_arrows):
        stuck = world.stuck_arrows[world.stuck_count]
        stuck.x, stuck.y, stuck.z = at
        stuck.since = world.tick
        world.stuck_count += 1
        for player in world.players:
            player.arrow_search.due = min(player.arrow_search.due, world.tick + _SHAKING_TICKS)


@inlined
def gather_arrows(world: World, player: Player) -> None:
    """Looks again only when the player may have come within reach of one, or one is due to change."""
    body, look = world.creatures[player.index], player.arrow_search
    if world.stuck_count > 0:
        moved = max(abs(body.x - look.x), abs(body.z - look.z))
        if moved >= look.gap or body.y > look.y + _LEAP or world.tick >= look.due:
            _gather_arrows(world, player)


@rare
def _gather_arrows(world: World, player: Player) -> None:
    body, look = world.creatures[player.index], player.arrow_search
    nearest, due, too_high = math.inf, world.tick + _STUCK_TICKS, PLAYER_HEIGHT + 0.6 + _LEAP
    for index in range(world.stuck_count - 1, -1, -1):
        arrow = world.stuck_arrows[index]
        gap = max(abs(arrow.x - body.x), abs(arrow.z - body.z)) - (body.half_width + 1.25)
        age, rise = world.tick - arrow.since, arrow.y - body.y
        if age < _SHAKING_TICKS:
            due = min(due, arrow.since + _SHAKING_TICKS)
        elif age > _STUCK_TICKS or (
            gap < 0 and -1 < rise < body.height + 0.5 and take_one(world, player, _ARROW)
        ):
            world.stuck_count -= 1
            overwrite(arrow, world.stuck_arrows[world.stuck_count])
        else:
            nearest = min(nearest, math.inf if rise > too_high else gap)
            due = min(due, arrow.since + _STUCK_TICKS + 1)
    look.x, look.y, look.z, look.gap, look.due = body.x, body.y, body.z, nearest, due


@kernel
def _splash(world: World, potion: Projectile, thrower: int, struck: int) -> None:
    for index in range(world.creature_count):
        victim = world.creatures[index]
        distance = length(victim.x - potion.x, victim.y - potion.y, victim.z - potion.z)
        if victim.health <= 0 or distance >= _RADIUS or not -2 - victim.height < victim.y - potion.y < 2.25:
            continue
        strength = 1.0 if index == struck else 1 - distance / _RADIUS
        witchs = world.rules.poison_ticks if potion.potion == POISONED else world.rules.hindrance_ticks
        ticks = int(strength * (potion.ticks or witchs) + 0.5)
        if potion.potion < 0:
            heal_or_harm(world, victim, potion.potion, potion.amplifier + 1, strength, thrower)
        elif ticks > 20:
            add_effect(victim, potion.potion, ticks, potion.amplifier + 1)
