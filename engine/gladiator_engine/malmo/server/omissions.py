"""Tells the user when a script's hands reach for something that the simulator leaves out."""

from gladiator_engine.compiled.records import raw
from gladiator_engine.game.stage import AIR
from gladiator_engine.malmo.server import ray
from gladiator_engine.malmo.server.agent import HostedAgent
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.sim.terrain import block_id

NO_CONTAINERS = "chests and other containers cannot be opened"
_CONTAINERS = ("chest", "shulker_box", "furnace", "dispenser", "dropper", "hopper", "brewing_stand")


def note_digging(state: MissionState, agent: HostedAgent) -> None:
    """After each tick in which the attack key is held."""
    client = agent.fields["client"]
    if (
        client["dug"]
        and client["dug_cell"] >= 0
        and raw(state.world.terrain.cells)[client["dug_cell"]] == AIR
    ):
        state.log.add_once("ignored", "A block that is dug by holding 'attack 1' drops nothing.")


def note_use(state: MissionState, agent: HostedAgent) -> None:
    """Looking takes time, so only in a world that has a container."""
    materials = state.catalogue.materials
    if any(material.name.endswith(_CONTAINERS) for material in materials):
        ray.look(state.worlds, agent.role, hit := ray.RayHit.new())
        if hit.what == ray.BLOCK and hit.distance <= agent.reach[1]:
            name = materials[block_id(state.world.terrain, hit.cell_x, hit.cell_y, hit.cell_z)].name
            if name.endswith(_CONTAINERS):
                state.log.add_once("ignored", f"'use' on the block {name}: {NO_CONTAINERS}.")
