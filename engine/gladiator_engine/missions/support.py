"""What of a mission the simulator leaves out, and what it refuses because the fight would be wrong."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.game.items import OTHER_ITEM, item_id
from gladiator_engine.game.observation import MAX_MOBS
from gladiator_engine.game.species import KIND_NAMED
from gladiator_engine.game.stage import CUBE
from gladiator_engine.missions import grammar
from gladiator_engine.missions.blocks import BURNING, matches, missing_mechanic
from gladiator_engine.missions.document import Node
from gladiator_engine.missions.findings import Finding
from gladiator_engine.missions.light import brightest_neighbour
from gladiator_engine.missions.mission import Mission, can_be_placed
from gladiator_engine.missions.names import CREATURES
from gladiator_engine.missions.shapes import flat_layers, generated_features
from gladiator_engine.missions.spawning import spawned_by
from gladiator_engine.missions.terrain import cell_slices
from gladiator_engine.sim.state.items import MAX_DROPPED

NEAR = 48  # steps through open cells from the start, within which a block can change the fight
MAX_GRID_CELLS = 1 << 18
MAX_ENTRIES = 256  # of one handler
MAX_TURN_SPEED = 100_000
MAX_PIXELS = 1 << 23
_FLAMMABLE = "wool carpet planks *wooden_slab log* leaves* fence [sbjad]*_fence *_gate bookshelf hay_block"
_SWITCHES = "lever *_button *pressure_plate *redstone_torch redstone_block tripwire_hook daylight_* observer"
_CIRCUITS = "redstone_wire *_repeater *_comparator *piston dispenser dropper *command_block"
PICTURES = ("VideoProducer", "DepthProducer", "LuminanceProducer", "ColourMapProducer")


def unsupported(mission: Mission) -> list[Finding]:
    agents = (finding for role in mission.roles for finding in _agent(role))
    return [
        *_world(mission),
        *_blocks(mission),
        *_spawners(mission),
        *_fire_findings(mission),
        *_entities(mission),
        *agents,
    ]


def redraws_itself(mission: Mission) -> bool:
    """Whether the drawing covers all that is near the start, and so repairs whatever a fight broke."""
    undrawn = _near_start(mission)
    for shape in mission.shapes:
        undrawn[cell_slices(shape.low, shape.high, mission.stage.landscape.origin)] = False
    return not undrawn.any()


def grid_corners(grid: Node) -> tuple[list[int], list[int]]:
    low, high = ([int(value) for value in corner.point()] for corner in grid.every("*"))
    return low, high


def picture_size(producer: Node) -> tuple[int, int]:
    return int(producer.findtext("Width", "0")), int(producer.findtext("Height", "0"))


def _world(mission: Mission) -> Iterator[Finding]:
    for node in mission.root.every("ServerSection/ServerHandlers/*"):
        if node.tag in grammar.OTHER_WORLDS:
            yield node.finding(
                "refused", f"<{node.tag}>: only flat worlds are simulated. Use <FlatWorldGenerator>."
            )
        elif node.tag in grammar.OTHER_DECORATORS:
            yield node.finding(
                "refused", f"<{node.tag}> is not simulated. Build the arena with <DrawingDecorator>."
            )
        elif node.tag == "FlatWorldGenerator":
            text = node.attrib["generatorString"]
            if text and flat_layers(text) is None:
                yield node.finding(
                    "trap", "Minecraft cannot read this generatorString, and makes its classic flat world."
                )
            elif features := ", ".join(generated_features(text)):
                yield node.finding(
                    "ignored", f"Generated features ({features}) are left out of the flat world."
                )
    for node in mission.root.every("ServerSection/ServerInitialConditions/*"):
        if node.tag == "AllowedMobs" and mission.stage.spawning and "slime" in mission.stage.allowed_mobs:
            yield node.finding("ignored", "Slimes are not simulated, so none spawns.")
        elif node.tag == "Weather" and node.text in ("rain", "thunder"):
            yield node.finding(
                "ignored", "The weather is always clear, so no rain puts out fires or hurts blazes."
            )
    if radius := mission.terrain.cropped_at:
        text = (
            "The drawing is too large for the simulator, which ends it at a barrier "
            f"{radius} blocks from the start."
        )
        yield mission.root.every(".//DrawingDecorator")[0].finding("ignored", text)


def _blocks(mission: Mission) -> Iterator[Finding]:
    landscape = mission.stage.landscape
    cells, names = landscape.cells, [block.name for block in landscape.palette]
    near, powered = None, any(matches(name, _SWITCHES) for name in names)
    for name in dict.fromkeys(names):
        lack = "redstone" if powered and matches(name, _CIRCUITS) else missing_mechanic(name)
        if not lack and not matches(name, "*lava *water sand gravel"):
            continue
        found = np.array([one == name for one in names])[cells]
        if not lack:
            flows = matches(name, "*lava *water")
            lack = f"flowing {name.removeprefix('flowing_')}" if flows else "falling blocks"
            found &= _beside_air(cells, sideways=flows)
        if not found.any():
            continue
        near = _near_start(mission) if near is None else near
        node = _source_of(mission, name)
        if (found & near).any():
            yield node.finding(
                "refused", f"The simulator has no {lack}, which this {name} would bring into the fight."
            )
        else:
            yield node.finding(
                "ignored", f"The simulator has no {lack}. This {name} is out of the player's way."
            )


def _spawners(mission: Mission) -> Iterator[Finding]:
    sources = {spawned_by(shape.material): shape.node for shape in reversed(mission.shapes)}
    for name, node in sources.items():
        if name and name not in KIND_NAMED:
            text = f"{name} is not simulated, so this spawner makes nothing."
            yield node.finding("refused" if mission.stage.spawning else "ignored", text)


def _fire_findings(mission: Mission) -> Iterator[Finding]:
    names = {material.name for material in mission.terrain.materials if matches(material.name, _FLAMMABLE)}
    flames = any(shape.material.name in BURNING for shape in mission.shapes)
    if names and (flames or any(mob.get("type") in ("Blaze", "Ghast") for mob in mission.mobs)):
        name = min(names)
        yield _source_of(mission, name).finding(
            "ignored", f"Fire does not spread, so this {name} never burns."
        )


def _source_of(mission: Mission, block: str) -> Node:
    drawn = (shape.node for shape in mission.shapes if shape.material.name == block)
    return next(drawn, mission.root.every("ServerSection/ServerHandlers/*")[0])


def _beside_air(cells: NDArray[np.uint8], sideways: bool) -> NDArray[np.bool_]:
    air = np.pad(cells == 0, 1)
    below = air[:-2, 1:-1, 1:-1]
    if not sideways:
        return below
    beside = air[1:-1, :-2, 1:-1], air[1:-1, 2:, 1:-1], air[1:-1, 1:-1, :-2], air[1:-1, 1:-1, 2:]
    return np.asarray(np.any([below, *beside], axis=0))


def _near_start(mission: Mission) -> NDArray[np.bool_]:
    """The open cells that can be reached from the start, and the blocks that touch them."""
    landscape = mission.stage.landscape
    is_open = np.array([block.boxes != (CUBE,) for block in landscape.palette])[landscape.cells]
    reached = np.zeros(is_open.shape, np.int8)
    for start in (player.start for player in mission.stage.players):
        cell = (np.floor([start.x, start.y, start.z]).astype(int) - landscape.origin)[[1, 2, 0]]
        reached[tuple(cell.clip(0, np.array(reached.shape) - 1))] = 1
    for _ in range(NEAR):
        reached = brightest_neighbour(reached) * is_open
    return brightest_neighbour(reached) > 0


def _entities(mission: Mission) -> Iterator[Finding]:
    others = {
        node.attrib["type"]: node for node in reversed(mission.entities) if node.get("type") not in KIND_NAMED
    }
    for name, node in others.items():
        known = f" The creatures are {', '.join(KIND_NAMED)}." if name in CREATURES else ""
        yield node.finding("refused", f"{name} is not simulated.{known}")
    for node in mission.root.every(".//DrawContainer")[:1]:
        yield node.finding("ignored", "Containers cannot be opened, so their contents are left out.")
    for node in mission.mobs[MAX_MOBS : MAX_MOBS + 1]:
        yield node.finding("refused", f"The simulator holds {MAX_MOBS} mobs at once, and this is one more.")
    if len(mission.stage.items) > MAX_DROPPED:
        text = (
            f"At most {MAX_DROPPED} items can lie in the simulator's world, not {len(mission.stage.items)}."
        )
        yield mission.root.every(".//DrawItem")[-1].finding("refused", text)


def _agent(mission: Mission) -> Iterator[Finding]:
    agent = mission.agent
    if agent.get("mode") == "Spectator":
        yield agent.finding(
            "refused", "Spectator mode is not simulated. Use Survival, Adventure or Creative."
        )
    for node in agent.every("AgentStart/Inventory/*"):
        if item_id(name := node.attrib["type"]) == OTHER_ITEM and not can_be_placed(name):
            yield node.finding("ignored", f"{name} can be held but not used, and hits like a bare hand.")
    for node in mission.handlers.every("*"):
        if node.tag in grammar.OTHER_CONTROLS:
            yield node.finding("refused", f"<{node.tag}> is not simulated. Use <ContinuousMovementCommands>.")
        elif node.tag in grammar.OTHER_HANDLERS:
            yield node.finding("ignored", f"<{node.tag}> is not simulated, and does nothing.")
        elif len(node) > MAX_ENTRIES:
            yield node.finding("refused", f"<{node.tag}> has more than {MAX_ENTRIES} entries.")
        elif not 1 <= float(node.get("turnSpeedDegs", 1)) <= MAX_TURN_SPEED:
            yield node.finding("refused", f"turnSpeedDegs must be between 1 and {MAX_TURN_SPEED:,}.")
        elif node.tag in PICTURES:
            width, height = picture_size(node)
            if min(width, height) < 1 or width * height > MAX_PIXELS:
                yield node.finding("refused", f"A picture must have between 1 and {MAX_PIXELS:,} pixels.")
    cells = 0
    for grid in mission.handlers.every("ObservationFromGrid/Grid"):
        cells += math.prod(max(1, high - low + 1) for low, high in zip(*grid_corners(grid), strict=True))
        if cells > MAX_GRID_CELLS:
            yield grid.finding("refused", f"The grids cover more than {MAX_GRID_CELLS:,} blocks.")
            break
