"""The mission as it is sent to the game: the user's world, with the handlers that a bot needs."""

from collections.abc import Sequence
from itertools import zip_longest
from xml.etree.ElementTree import Element, SubElement, fromstring

from gladiator_engine.compiled.records import raw
from gladiator_engine.fights.built import room_in, with_players
from gladiator_engine.game.items import ITEMS
from gladiator_engine.game.layout import FightLayout
from gladiator_engine.game.observation import CLEARANCE_RANGE, FIRE_RANGE, GRID_DEPTH, GRID_RANGE
from gladiator_engine.game.stage import Placement, Stage
from gladiator_engine.missions.mission import MS_PER_TICK, Mission
from gladiator_engine.missions.terrain import START_MARGIN
from gladiator_engine.sim.state.players import MAX_PLAYERS

AGENT_NAMES = ("Gladiator", *(f"Gladiator{number}" for number in range(2, MAX_PLAYERS + 1)))
ENTITY_RANGE = 256
_SPARE_MS = 30_000


def _grid(name: str, x: int, z: int, y: int = 0) -> str:
    return f'<Grid name="{name}"><min x="{-x}" y="{-y}" z="{-z}"/><max x="{x}" y="{y}" z="{z}"/></Grid>'


# Discrete movement is limited to its own verbs, or it could take `move`, `turn` and `attack`.
_HANDLERS = f"""<AgentHandlers>
<ContinuousMovementCommands/>
<DiscreteMovementCommands><ModifierList type="allow-list">
<command>movenorth</command><command>movesouth</command><command>moveeast</command><command>movewest</command>
</ModifierList></DiscreteMovementCommands>
<InventoryCommands/><ChatCommands/><MissionQuitCommands/>
<ObservationFromFullStats/><ObservationFromFullInventory flat="false"/>
<ObservationFromNearbyEntities>
<Range name="entities" xrange="{ENTITY_RANGE}" yrange="{ENTITY_RANGE}" zrange="{ENTITY_RANGE}"/>
</ObservationFromNearbyEntities>
<ObservationFromGrid>
{_grid("row", CLEARANCE_RANGE, 0)}{_grid("column", 0, CLEARANCE_RANGE)}
{_grid("around", FIRE_RANGE, FIRE_RANGE)}
</ObservationFromGrid>
</AgentHandlers>"""


def mission_to_send(
    mission: Mission,
    *,
    time_limit: int,
    ms_per_tick: int,
    new_world: bool,
    redraw_ground: bool,
    grid: bool = False,
    starts: Sequence[Placement | None] = (),
    layout: FightLayout | None = None,
) -> Element:
    """The referee brings on the mobs and ends the fight, so the mission's own are left out.

    `redraw_ground` fills the holes that a held attack key may have dug round the start. `grid` asks for
    the blocks near by, and `starts` replace the players' places. `layout` is a varied fight's.
    """
    stage, root = mission.stage, Element("Mission")
    root.append(mission.root.every("About")[0])
    settings = SubElement(root, "ModSettings")
    SubElement(settings, "MsPerTick").text = str(ms_per_tick)
    settings.extend(mission.root.every("ModSettings/PrioritiseOffscreenRendering"))

    server = SubElement(root, "ServerSection")
    conditions = SubElement(server, "ServerInitialConditions")
    time = SubElement(conditions, "Time")
    SubElement(time, "StartTime").text = str(stage.time_of_day)
    SubElement(time, "AllowPassageOfTime").text = str(stage.time_passes).lower()
    SubElement(conditions, "Weather").text = "clear"
    SubElement(conditions, "AllowSpawning").text = str(stage.spawning).lower()
    conditions.extend(mission.root.every(".//AllowedMobs"))
    handlers = SubElement(server, "ServerHandlers")
    generator = mission.root.every(".//FlatWorldGenerator")[0].attrib
    SubElement(handlers, "FlatWorldGenerator", generator | {"forceReset": str(new_world).lower()})
    drawing: list[Element] = [
        node for node in mission.root.every(".//DrawingDecorator/*") if node.tag != "DrawEntity"
    ]
    drawing = [*(one for own in mission.roles for one in _ground(own.stage) if redraw_ground), *drawing]
    if layout is not None:
        drawing += (_cuboid(box) for box in room_in(layout).boxes)
        starts = (
            [player.start for player in with_players(stage, layout).players]
            if layout.moves_players
            else starts
        )
    if drawing:
        SubElement(handlers, "DrawingDecorator").extend(drawing)
    # Only so that the game ends a mission whose agent has hung.
    SubElement(handlers, "ServerQuitFromTimeUp", timeLimitMs=str(2 * time_limit * MS_PER_TICK + _SPARE_MS))
    if not stage.others:  # among several, one death need not end the fight
        SubElement(handlers, "ServerQuitWhenAnyAgentFinishes")
    root.extend(_agent(own, start, grid, layout) for own, start in zip_longest(mission.roles, starts))
    return root


def _agent(mission: Mission, start: Placement | None, grid: bool, layout: FightLayout | None) -> Element:
    stage, agent = mission.stage, Element("AgentSection", mission.agent.attrib)
    SubElement(agent, "Name").text = AGENT_NAMES[mission.role]
    opening, place = SubElement(agent, "AgentStart"), vars(start or stage.start)
    SubElement(opening, "Placement", {name: f"{value:f}" for name, value in place.items()})
    given = [] if layout is None else raw(layout.items)[: layout.item_count].tolist()
    inventory, varied = SubElement(opening, "Inventory"), {slot for slot, _, _ in given}
    inventory.extend(
        one for one in mission.agent.every("AgentStart/Inventory/*") if one.whole("slot") not in varied
    )
    for slot, kind, count in (one for one in given if one[2]):
        SubElement(inventory, "InventoryItem", slot=str(slot), type=ITEMS[kind].name, quantity=str(count))
    agent.append(fromstring(_HANDLERS))
    agent[-1][0].set("turnSpeedDegs", f"{stage.players[0].turn_speed:f}")
    if grid:
        agent[-1][-1].append(fromstring(_grid("near", GRID_RANGE, GRID_RANGE, GRID_DEPTH)))
    return agent


def _cuboid(box: Sequence[int | str]) -> Element:
    return Element(
        "DrawCuboid", dict(zip(("x1", "y1", "z1", "x2", "y2", "z2", "type"), map(str, box), strict=True))
    )


def _ground(stage: Stage) -> list[Element]:
    landscape, x, z = stage.landscape, int(stage.start.x), int(stage.start.z)
    square = {"x1": x - START_MARGIN, "z1": z - START_MARGIN, "x2": x + START_MARGIN, "z2": z + START_MARGIN}
    levels = [y for y in landscape.layers.nonzero()[0][-2:] if abs(y - stage.start.y) <= START_MARGIN]
    layers = (
        {**square, "y1": y, "y2": y, "type": landscape.palette[landscape.layers[y]].name} for y in levels
    )
    return [Element("DrawCuboid", {name: str(value) for name, value in layer.items()}) for layer in layers]
