"""Sets arrows, potions and fireballs going."""

from gladiator_engine.compiled.angles import sin_cos
from gladiator_engine.compiled.chance import normal
from gladiator_engine.compiled.jit import inlined, kernel
from gladiator_engine.game.observation import FLYING_ARROW, MAX_PROJECTILES, THROWN_POTION
from gladiator_engine.sim.rays import Vector, length
from gladiator_engine.sim.state import Projectile, World
from gladiator_engine.sim.state.creatures import Creature

FIREBALL_THRUST = 0.1
ARROW_EXEMPTION = 4


@kernel
def _new_projectile(world: World, kind: int, shooter: Creature, start: Vector) -> Projectile:
    """With the air full, the newest gives way."""
    world.projectile_count = min(MAX_PROJECTILES, world.projectile_count + 1)
    shot = world.projectiles[world.projectile_count - 1]
    shot.kind, shot.shooter, shot.shooter_id = kind, shooter.index, shooter.id
    shot.gone = shot.critical = shot.burning = shot.endless = False
    shot.amplifier = shot.ticks = 0
    shot.slows = False
    shot.id = world.last_id = world.last_id + 1
    shot.x, shot.y, shot.z = start
    shot.exempt = ARROW_EXEMPTION if kind == FLYING_ARROW or kind == THROWN_POTION else 24
    return shot


@inlined
def look_of(body: Creature) -> Vector:
    sin, cos = sin_cos(body.pitch)
    return body.facing_x * cos, -sin, body.facing_z * cos


@kernel
def hand_of(world: World, shooter: Creature) -> Vector:
    offset = world.rules.hand_offset
    return (
        shooter.x - offset * shooter.facing_z,
        shooter.y + shooter.eye - 0.1,
        shooter.z + offset * shooter.facing_x,
    )


@kernel
def throw(
    world: World, kind: int, shooter: Creature, start: Vector, aim: Vector, speed: float, spread: float
) -> Projectile:
    """An arrow or a potion."""
    shot = _new_projectile(world, kind, shooter, start)
    unit, scatter = 1 / max(1e-9, length(aim[0], aim[1], aim[2])), 0.0075 * spread
    shot.vx = speed * (aim[0] * unit + scatter * normal(world.chance))
    shot.vy = speed * (aim[1] * unit + scatter * normal(world.chance))
    shot.vz = speed * (aim[2] * unit + scatter * normal(world.chance))
    return shot


@kernel
def inherit_velocity(world: World, shot: Projectile, player: Creature) -> None:
    if world.rules.arrows_inherit_velocity:
        shot.vx, shot.vz = shot.vx + player.vx, shot.vz + player.vz
        shot.vy += 0.0 if player.on_ground else player.vy


@kernel
def shoot_fireball(world: World, kind: int, shooter: Creature, start: Vector, aim: Vector) -> None:
    """A fireball, which starts at rest."""
    shot = _new_projectile(world, kind, shooter, start)
    x = aim[0] + 0.4 * normal(world.chance)
    y = aim[1] + 0.4 * normal(world.chance)
    z = aim[2] + 0.4 * normal(world.chance)
    scale = FIREBALL_THRUST / max(1e-9, length(x, y, z))
    shot.vx = shot.vy = shot.vz = 0.0
    shot.thrust_x, shot.thrust_y, shot.thrust_z = x * scale, y * scale, z * scale


@kernel
def deflect(fireball: Projectile, by: Creature) -> None:
    fireball.vx, fireball.vy, fireball.vz = look_of(by)
    fireball.thrust_x = FIREBALL_THRUST * fireball.vx
    fireball.thrust_y = FIREBALL_THRUST * fireball.vy
    fireball.thrust_z = FIREBALL_THRUST * fireball.vz
    fireball.shooter, fireball.shooter_id = by.index, by.id
