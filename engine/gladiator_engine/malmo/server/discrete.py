"""DiscreteMovementCommands: whole blocks and quarter turns, at once."""

import math
from collections.abc import Callable

from gladiator_engine.game.stage import AIR, WORLD_HEIGHT
from gladiator_engine.malmo.server import ray
from gladiator_engine.malmo.server.agent import HostedAgent
from gladiator_engine.malmo.server.parsing import number
from gladiator_engine.malmo.server.stacks import ItemStack
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.missions.document import Node
from gladiator_engine.sim import cheats
from gladiator_engine.sim.collision import clip, fits
from gladiator_engine.sim.launching import look_of
from gladiator_engine.sim.state.creatures import Place
from gladiator_engine.sim.terrain import block_id, holds_body, set_block
from gladiator_engine.sim.using import place_block

_COMPASS = {"south": (0, 1), "west": (-1, 0), "north": (0, -1), "east": (1, 0)}  # by quarter turns of yaw
_DROPS = {
    **dict.fromkeys(("grass", "grass_path", "mycelium", "farmland"), "dirt"),
    **{f"{name}_ore": name for name in ("coal", "diamond", "emerald", "quartz")},
}


def discrete(
    state: MissionState, agent: HostedAgent, handler: Node, verb: str, rest: str, touch: Callable[[], None]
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
    if way in ("attack", "use"):
        ray.look(state.worlds, agent.role, hit := ray.RayHit.new())
        if hit.what == ray.BLOCK and hit.distance <= agent.reach[1]:
            if way == "attack":
                _break(state, agent, hit)
            else:
                _place(state, agent, hit, up)
    else:
        dx, dz = _COMPASS.get(way.removeprefix("move"), (0, 0))
        _step(state, agent, handler, dx, up, dz, touch)
    return True


def _break(state: MissionState, agent: HostedAgent, hit: ray.RayHit) -> None:
    """What the block drops goes straight into the inventory."""
    terrain, cell = state.world.terrain, (hit.cell_x, hit.cell_y, hit.cell_z)
    broken = state.catalogue.materials[block_id(terrain, *cell)]
    if set_block(terrain, *cell, AIR):
        stack = ItemStack(broken.name, 1, 0, broken.colour, broken.variant)
        if broken.name in _DROPS:
            stack = ItemStack(_DROPS[broken.name], 1)
        elif broken.name == "stone" and broken.variant in ("", "stone"):
            stack = ItemStack("cobblestone", 1)
        cheats.give(state.simulator, agent.role, state.catalogue.record_of(stack))
        agent.collected.append(stack)


def _place(state: MissionState, agent: HostedAgent, hit: ray.RayHit, jump: bool) -> None:
    """Before the face under the crosshair. With `jump`, the player steps up to make room."""
    body, look = agent.body, look_of(agent.body)
    x, y, z = (math.floor(at - 1e-6 * along) for at, along in zip((hit.x, hit.y, hit.z), look, strict=True))
    if jump and fits(state.world.terrain, body, (body.x, body.y + 1, body.z)):
        state.teleport(agent.creature, body.x, body.y + 1, body.z)
    held = agent.stacks()[slot := agent.player.client.slot]
    if place_block(state.world, agent.player, slot, Place.new(x=x, y=y, z=z)):
        agent.discarded.append(held)  # Malmo pays for the whole stack


def _step(
    state: MissionState,
    agent: HostedAgent,
    handler: Node,
    dx: int,
    up: bool,
    dz: int,
    touch: Callable[[], None],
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
