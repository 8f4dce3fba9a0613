"""A mob pursues one goal at a time. A lower number outranks a higher, and may take over at a check.

Each goal is a function that a behaviour calls on every tick, in order of rank. It stops its goal if that
is running and should not be, else starts it if it may, and then, if it is running, carries it on.
"""

from gladiator_engine.compiled.jit import inlined
from gladiator_engine.sim.state.creatures import Creature, Place, Route

Cell = tuple[int, int, int]

SWELLING, PANICKING, FLEEING, LEAPING, ATTACKING, WANDERING, IDLE = range(7)

# What `Creature.steering` asks of the next step
STAND, WALK, STRAFE, JUMP = range(4)


@inlined
def may_start(mob: Creature, goal: int) -> bool:
    return mob.checks and goal < mob.goal


@inlined
def is_free(mob: Creature) -> bool:
    """Whether a goal may start that has the same rank as all the others, and so interrupts none."""
    return mob.checks and mob.goal == IDLE


@inlined
def has_path(mob: Creature) -> bool:
    return mob.route.index < mob.route.length


@inlined
def waypoint_at(route: Route, index: int) -> Cell:
    start, offset = route.start, route.waypoints[index]
    return start.x + offset.x, start.y + offset.y, start.z + offset.z


@inlined
def cell_at(place: Place) -> Cell:
    return place.x, place.y, place.z


@inlined
def drop_path(mob: Creature) -> None:
    mob.route.length = 0


@inlined
def steer_at(mob: Creature, x: float, y: float, z: float, pace: float) -> None:
    mob.steering, mob.steer_x, mob.steer_y, mob.steer_z, mob.steer_pace = WALK, x, y, z, pace
