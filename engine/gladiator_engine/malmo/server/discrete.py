"""DiscreteMovementCommands: whole blocks and quarter turns, at once."""

import math
from collections.abc import Callable

from gladiator_engine.game.stage import AIR, WORLD_HEIGHT
from gladiator_engine.malmo.server import ray
from gladiator_engine.malmo.server.agent import Agent
from gladiator_engine.malmo.server.observations import BLOCK_REACH
from gladiator_engine.malmo.server.parsing import number
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.missions.document import Node
from gladiator_engine.sim.collision import clip, fits
from gladiator_engine.sim.terrain import holds_body, set_block

_COMPASS = {"south": (0, 1), "west": (-1, 0), "north": (0, -1), "east": (1, 0)}  # by quarter turns of yaw


def discrete(
    state: MissionState, agent: Agent, handler: Node, verb: str, rest: str, touch: Callable[[], None]
) -> bool:
    """Return whether the command was accepted. `touch` is called where a step fails."""
    body, up = agent.body, verb.startswith("jump")
    quarter = int((body.yaw + 45) / 90)  # towards zero, as Malmo rounds it
    way = verb.removeprefix("jump") if up else verb
    if way in ("move", "strafe", "turn", "look"):
        if not rest:
            return False
        sign = (number(rest) > 0) - (number(rest) < 0)
        if way == "turn":
            body.yaw = (quarter + sign) % 4 * 90
        elif way == "look":
            body.pitch = max(-90.0, min(90.0, body.pitch + 45 * sign))
        elif sign or up:
            dx, dz = list(_COMPASS.values())[(quarter + (way == "strafe")) % 4]
            _step(state, agent, handler, dx * sign, up, dz * sign, touch)
        return bool(sign or up or way in ("turn", "look"))
    if way == "attack":
        ray.look(state.worlds, agent.role, ray_hit := ray.RayHit.new())
        if ray_hit.what == ray.BLOCK and ray_hit.distance <= BLOCK_REACH:
            set_block(state.world.terrain, ray_hit.cell_x, ray_hit.cell_y, ray_hit.cell_z, AIR)
    elif way == "use":
        state.log.add_once("ignored", f"{verb!r} places a block, which is not simulated.")
    else:
        dx, dz = _COMPASS.get(way.removeprefix("move"), (0, 0))
        _step(state, agent, handler, dx, up, dz, touch)
    return True


def _step(
    state: MissionState, agent: Agent, handler: Node, dx: int, up: bool, dz: int, touch: Callable[[], None]
) -> None:
    """Malmo undoes a step that does not end on a block's centre, but counts what it touched."""
    body, terrain = agent.body, state.world.terrain
    x, y, z = body.x + dx, body.y, body.z + dz
    up = up or (handler.flag("autoJump") and not fits(terrain, body, (x, y, z)))
    if up and fits(terrain, body, (body.x, y + 1, body.z)):
        y += 1
    x = body.x + clip(terrain, body, (body.x, y, body.z), 0, dx)
    z = body.z + clip(terrain, body, (body.x, y, body.z), 2, dz)
    if abs(x - math.floor(x) - 0.5) + abs(z - math.floor(z) - 0.5) > 0.01:
        start = body.x, body.y, body.z
        body.x, body.y, body.z = x, y, z
        touch()
        body.x, body.y, body.z = start
        return
    if handler.flag("autoFall"):
        for _ in range(WORLD_HEIGHT):
            if not fits(terrain, body, (x, below := math.ceil(y) - 1.0, z)):
                break
            y = below
    body.x, body.y, body.z, body.in_room = x, y, z, holds_body(terrain.room, body, x, y, z)
