"""A mission file, read: its checked XML, the stage that it draws and the mobs that it leaves there."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, islice

import numpy as np

from gladiator_engine.game.items import OTHER_ITEM, item_id
from gladiator_engine.game.rules import TICKS_PER_SECOND
from gladiator_engine.game.species import KIND_NAMED, SPECIES
from gladiator_engine.game.stage import LyingItem, Placement, PlayerStart, Stage
from gladiator_engine.missions.blocks import matches, missing_mechanic
from gladiator_engine.missions.document import Node, parse_xml
from gladiator_engine.missions.findings import MissionError
from gladiator_engine.missions.names import BLOCKS
from gladiator_engine.missions.shapes import CLASSIC_FLAT, Cuboid, cuboids, flat_layers
from gladiator_engine.missions.spawning import with_spawning
from gladiator_engine.missions.terrain import DrawnTerrain, TooMuchDrawing, draw_terrain
from gladiator_engine.missions.validation import validate

MS_PER_TICK = 1000 // TICKS_PER_SECOND
MAX_SHAPES = 250_000  # a line counts once for each block, and a sphere once for each row
MAX_DRAWN_ENTITIES = 1000
MAX_AGENTS = 8
WORLD_EDGE = 30_000_000


@dataclass(frozen=True)
class Mission:
    root: Node  # valid, with its defaults filled in
    stage: Stage
    terrain: DrawnTerrain
    shapes: tuple[Cuboid, ...]
    entities: tuple[Node, ...]  # the DrawEntity elements whose entity is there at the start
    erased: tuple[tuple[Node, Node], ...]  # entities and items, each with the later element that removes it
    role: int = 0  # the agent that `agent`, `handlers` and the stage's first player are of

    @cached_property
    def roles(self) -> tuple["Mission", ...]:
        """The mission as each agent has it. Only the first one's stage lists the other players."""
        others = enumerate(self.stage.others, 1)
        stages = ((role, replace(self.stage, players=(player,))) for role, player in others)
        return self, *(replace(self, stage=stage, role=role) for role, stage in stages)

    @property
    def agent(self) -> Node:
        return self.root.every("AgentSection")[self.role]

    @property
    def handlers(self) -> Node:
        return self.agent.every("AgentHandlers")[0]

    @property
    def time_limits(self) -> list[Node]:
        return self.root.every(".//ServerQuitFromTimeUp") + self.handlers.every("AgentQuitFromTimeUp")

    @property
    def time_limit(self) -> int | None:
        return min(map(ticks_allowed, self.time_limits), default=None)

    @property
    def mobs(self) -> list[Node]:
        return [node for node in self.entities if node.get("type") in KIND_NAMED]


@lru_cache(maxsize=4)
def read_mission(xml: str, file: str) -> Mission:
    """The result is shared between callers, so nothing in it may be changed."""
    return mission_from(parse_xml(xml, file), file)


def mission_from(root: Node, file: str) -> Mission:
    if errors := validate(root):
        raise MissionError(file, errors)
    server, agents = root.every("ServerSection/ServerHandlers")[0], root.every("AgentSection")
    for node in agents[MAX_AGENTS : MAX_AGENTS + 1]:
        text = f"The simulator holds {MAX_AGENTS} agents, and this is one more."
        raise MissionError(file, [node.finding("refused", text)])
    drawing = server.every("DrawingDecorator/*")
    generator = server.first("FlatWorldGenerator")
    flat = None if generator is None else flat_layers(generator.attrib["generatorString"])
    flat = CLASSIC_FLAT if flat is None else flat
    players = tuple(_player_start(agent, len(flat)) for agent in agents)
    start = players[0].start
    for node in (
        *server.every("DrawingDecorator/DrawEntity"),
        *root.every("AgentSection/AgentStart/Placement"),
    ):
        if max(map(abs, node.point())) > WORLD_EDGE:
            raise MissionError(file, [node.finding("refused", f"The world ends at ±{WORLD_EDGE:,}.")])
    try:
        shapes = tuple(islice(chain.from_iterable(map(cuboids, drawing)), MAX_SHAPES + 1))
        if len(shapes) > MAX_SHAPES:
            raise TooMuchDrawing(f"The drawing has more than {MAX_SHAPES:,} parts.")
        survivors, erased = _survivors(drawing, shapes)
        names = (node.attrib["type"] for node in (*root.every(".//AgentStart/Inventory/*"), *survivors))
        middle = (math.floor(start.x), math.floor(start.y), math.floor(start.z))
        terrain = draw_terrain(flat, shapes, middle, list(filter(can_be_placed, names)))
        spawning = with_spawning(Stage(terrain.landscape, players), root, terrain)
    except TooMuchDrawing as error:
        raise MissionError(file, [server.finding("refused", str(error))]) from None
    stage = replace(
        spawning,
        items=tuple(
            LyingItem(node.attrib["type"], Placement(*_feet(node)))
            for node in survivors
            if node.tag == "DrawItem"
        ),
        time_of_day=int(root.findtext(".//Time/StartTime", "0")),
        time_passes=root.findtext(".//Time/AllowPassageOfTime", "true") == "true",
    )
    entities = tuple(node for node in survivors if node.tag == "DrawEntity")
    return Mission(root, stage, terrain, shapes, entities, erased)


def _player_start(agent: Node, ground: int) -> PlayerStart:
    placed, wheels = (
        agent.first("AgentStart/Placement"),
        agent.first("AgentHandlers/ContinuousMovementCommands"),
    )
    return PlayerStart(
        Placement(0.5, ground, 0.5) if placed is None else placement(placed),
        {
            stack.whole("slot"): (stack.attrib["type"], stack.whole("quantity"))
            for stack in agent.every("AgentStart/Inventory/*")
        },
        turn_speed=180.0 if wheels is None else wheels.number("turnSpeedDegs"),
        may_dig=agent.get("mode") != "Adventure",
        creative=agent.get("mode") == "Creative",
    )


def can_be_placed(name: str) -> bool:
    """Whether the item is a block that the simulator has, and that stays where it is put."""
    moves = matches(name, "air fire *lava *water sand gravel")
    return name in BLOCKS and item_id(name) == OTHER_ITEM and not (moves or missing_mechanic(name))


def _feet(node: Node) -> tuple[float, float, float]:
    """Malmo puts an item in the middle of its cell."""
    (x, y, z), shift = node.point(), 0.5 * (node.tag == "DrawItem")
    return x + shift, y + shift, z + shift


def placement(node: Node) -> Placement:
    return Placement(*node.point(), node.number("yaw"), node.number("pitch"))


def ticks_allowed(time_up: Node) -> int:
    return max(1, math.ceil(time_up.number("timeLimitMs") / MS_PER_TICK))


def _survivors(
    drawing: list[Node], shapes: tuple[Cuboid, ...]
) -> tuple[tuple[Node, ...], tuple[tuple[Node, Node], ...]]:
    """Drawing a block, even air, removes every entity that touches it."""
    entities = [node for node in drawing if node.tag in ("DrawEntity", "DrawItem")]
    if len(entities) > MAX_DRAWN_ENTITIES:
        raise TooMuchDrawing(f"The drawing has more than {MAX_DRAWN_ENTITIES:,} entities and items.")
    if not entities or not shapes:
        return tuple(entities), ()
    order = {node: index for index, node in enumerate(drawing)}
    turns = np.array([order[shape.node] for shape in shapes])
    lows, highs = (
        np.array([shape.low for shape in shapes]).T,
        np.array([shape.high for shape in shapes]).T + 1,
    )
    erased = {}
    for node in entities:
        species = SPECIES[KIND_NAMED.get(node.attrib["type"], KIND_NAMED["Zombie"])]
        width, height = (0.25, 0.25) if node.tag == "DrawItem" else (species.width, species.height)
        (x, y, z), half = _feet(node), width / 2
        touches = turns > order[node]
        for axis, (low, high) in enumerate(((x - half, x + half), (y, y + height), (z - half, z + half))):
            touches &= (lows[axis] < high) & (highs[axis] > low)
        if touches.any():
            erased[node] = shapes[touches.argmax()].node
    return tuple(node for node in entities if node not in erased), tuple(erased.items())
