"""MalmoPython's MissionSpec: a mission's XML, and methods that edit it. They edit the first agent."""

import copy
import re
from xml.etree.ElementTree import indent, tostring

from gladiator_engine.malmo.script.run import ScriptRun
from gladiator_engine.malmo.server.versions import OLD_VERSIONS
from gladiator_engine.missions import validation
from gladiator_engine.missions.document import NAMESPACE, Node, parse_xml
from gladiator_engine.missions.findings import MissionError
from gladiator_engine.missions.grammar import OTHER_WORLDS, RULES, VERBS
from gladiator_engine.missions.support import PICTURES, picture_size

_DEFAULT = (
    f'<Mission xmlns="{NAMESPACE}"><About><Summary/></About><ServerSection><ServerHandlers>'
    '<FlatWorldGenerator generatorString="3;7,220*1,5*3,2;3;,biome_1"/>'
    '<ServerQuitFromTimeUp timeLimitMs="10000"/><ServerQuitWhenAnyAgentFinishes/>'
    "</ServerHandlers></ServerSection><AgentSection><Name>A default agent</Name><AgentStart/><AgentHandlers>"
    "<ObservationFromFullStats/><ContinuousMovementCommands/></AgentHandlers></AgentSection></Mission>"
)
_SERVER, _HANDLERS = "ServerSection/ServerHandlers", "AgentSection/AgentHandlers"
_TIME = "ServerSection/ServerInitialConditions/Time"


class MissionSpec:
    def __init__(self, xml: str | bytes = _DEFAULT, validate: bool = True) -> None:
        text = (xml.decode() if isinstance(xml, bytes) else xml).removeprefix("\ufeff")
        self._text: str | None = text  # until it is edited, so that errors name the script's own lines
        try:
            self._root = parse_xml(text, "mission")
            old = ScriptRun.current().options.version in OLD_VERSIONS
            if validate and old and (errors := validation.validate(parse_xml(text, "mission"))):
                raise MissionError("mission", errors)
        except MissionError as error:
            raise RuntimeError(error.findings[0].describe("mission")) from None

    def __str__(self) -> str:
        return f"MissionSpec:\n{self.getAsXML(True)}"

    @property
    def text(self) -> str:
        return self._text or self.getAsXML(False)

    def getAsXML(self, pretty: bool) -> str:
        root = copy.deepcopy(self._root) if pretty else copy.copy(self._root)
        root.attrib = {"xmlns": NAMESPACE, **root.attrib}
        if pretty:
            indent(root)
        return '<?xml version="1.0" encoding="utf-8"?>' + "\n" * pretty + tostring(root, encoding="unicode")

    def getSummary(self) -> str:
        return self._root.findtext("About/Summary", "")

    def getNumberOfAgents(self) -> int:
        return len(self._root.every("AgentSection"))

    def isVideoRequested(self, role: int) -> bool:
        return any(node.tag == "VideoProducer" for node in self._handlers_of(role))

    def getVideoWidth(self, role: int) -> int:
        return picture_size(self._producer_of(role))[0]

    def getVideoHeight(self, role: int) -> int:
        return picture_size(self._producer_of(role))[1]

    def getVideoChannels(self, role: int) -> int:
        return 4 if self._producer_of(role).get("want_depth") in ("true", "1") else 3

    def getListOfCommandHandlers(self, role: int) -> list[str]:
        tags = [node.tag for node in self._handlers_of(role)]
        return [
            tag.removesuffix("Commands") for tag in tags if re.fullmatch("(?!Observation).*Commands", tag)
        ]

    def getAllowedCommands(self, role: int, handler: str) -> list[str]:
        for node in self._handlers_of(role):
            if node.tag == f"{handler}Commands":
                listed = [(command.text or "").strip() for command in node.every("ModifierList/command")]
                if node.find("ModifierList[@type='allow-list']") is not None:
                    return listed
                return [verb for verb in VERBS.get(node.tag, "").split() if verb not in listed]
        return []

    # The world

    def setSummary(self, summary: str) -> None:
        self._at("About/Summary").text = summary

    def timeLimitInSeconds(self, seconds: float) -> None:
        self._at(f"{_SERVER}/ServerQuitFromTimeUp", timeLimitMs=seconds * 1000)

    def createDefaultTerrain(self) -> None:
        generator = self._generator()
        generator.clear()
        generator.tag = "DefaultWorldGenerator"

    def setWorldSeed(self, seed: str) -> None:
        self._generator().set("seed", seed)

    def forceWorldReset(self) -> None:
        self._generator().set("forceReset", "true")

    def setTimeOfDay(self, time: int, passes: bool) -> None:
        self._at(f"{_TIME}/StartTime").text = _text(time)
        self._at(f"{_TIME}/AllowPassageOfTime").text = _text(bool(passes))

    def drawBlock(self, x: int, y: int, z: int, block: str) -> None:
        self._draw("DrawBlock", x=x, y=y, z=z, type=block)

    def drawItem(self, x: int, y: int, z: int, item: str) -> None:
        self._draw("DrawItem", x=x, y=y, z=z, type=item)

    def drawSphere(self, x: int, y: int, z: int, radius: int, block: str) -> None:
        self._draw("DrawSphere", x=x, y=y, z=z, radius=radius, type=block)

    def drawCuboid(self, x1: int, y1: int, z1: int, x2: int, y2: int, z2: int, block: str) -> None:
        self._draw("DrawCuboid", x1=x1, y1=y1, z1=z1, x2=x2, y2=y2, z2=z2, type=block)

    def drawLine(self, x1: int, y1: int, z1: int, x2: int, y2: int, z2: int, block: str) -> None:
        self._draw("DrawLine", x1=x1, y1=y1, z1=z1, x2=x2, y2=y2, z2=z2, type=block)

    # The agent

    def startAt(self, x: float, y: float, z: float) -> None:
        self._at("AgentSection/AgentStart/Placement", x=x, y=y, z=z)

    def startAtWithPitchAndYaw(self, x: float, y: float, z: float, pitch: float, yaw: float) -> None:
        self._at("AgentSection/AgentStart/Placement", x=x, y=y, z=z, pitch=pitch, yaw=yaw)

    def endAt(self, x: float, y: float, z: float, tolerance: float) -> None:
        _add(self._handler("AgentQuitFromReachingPosition"), "Marker", x=x, y=y, z=z, tolerance=tolerance)

    def rewardForReachingPosition(
        self, x: float, y: float, z: float, amount: float, tolerance: float
    ) -> None:
        handler = self._handler("RewardForReachingPosition")
        _add(handler, "Marker", x=x, y=y, z=z, reward=amount, tolerance=tolerance)

    def setModeToCreative(self) -> None:
        self._at("AgentSection", mode="Creative")

    def setModeToSpectator(self) -> None:
        self._at("AgentSection", mode="Spectator")

    def requestVideo(self, width: int, height: int) -> None:
        self._handler("VideoProducer/Width").text = _text(width)
        self._handler("VideoProducer/Height").text = _text(height)

    def requestVideoWithDepth(self, width: int, height: int) -> None:
        self.requestVideo(width, height)
        self._handler("VideoProducer").set("want_depth", "true")

    def setViewpoint(self, viewpoint: int) -> None:
        if self.isVideoRequested(0):
            self._handler("VideoProducer").set("viewpoint", _text(viewpoint))

    def observeRecentCommands(self) -> None:
        self._handler("ObservationFromRecentCommands")

    def observeHotBar(self) -> None:
        self._handler("ObservationFromHotBar")

    def observeFullInventory(self) -> None:
        self._handler("ObservationFromFullInventory")

    def observeChat(self) -> None:
        self._handler("ObservationFromChat")

    def observeGrid(self, x1: int, y1: int, z1: int, x2: int, y2: int, z2: int, name: str) -> None:
        grid = _add(self._handler("ObservationFromGrid"), "Grid", name=name)
        _add(grid, "min", x=x1, y=y1, z=z1)
        _add(grid, "max", x=x2, y=y2, z=z2)

    def observeDistance(self, x: float, y: float, z: float, name: str) -> None:
        _add(self._handler("ObservationFromDistance"), "Marker", x=x, y=y, z=z, name=name)

    # Commands

    def allowAllContinuousMovementCommands(self) -> None:
        self._handler("ContinuousMovementCommands")

    def allowAllDiscreteMovementCommands(self) -> None:
        self._handler("DiscreteMovementCommands")

    def allowAllAbsoluteMovementCommands(self) -> None:
        self._handler("AbsoluteMovementCommands")

    def allowAllInventoryCommands(self) -> None:
        self._handler("InventoryCommands")

    def allowAllChatCommands(self) -> None:
        self._handler("ChatCommands")

    def allowContinuousMovementCommand(self, verb: str) -> None:
        self._allow("ContinuousMovementCommands", verb)

    def allowDiscreteMovementCommand(self, verb: str) -> None:
        self._allow("DiscreteMovementCommands", verb)

    def allowAbsoluteMovementCommand(self, verb: str) -> None:
        self._allow("AbsoluteMovementCommands", verb)

    def allowInventoryCommand(self, verb: str) -> None:
        self._allow("InventoryCommands", verb)

    def removeAllCommandHandlers(self) -> None:
        """As in Malmo, InventoryCommands stays."""
        handlers = self._at(_HANDLERS)
        for node in handlers.every("*"):
            if node.tag in (*VERBS, "SimpleCraftCommands") and node.tag != "InventoryCommands":
                handlers.remove(node)

    def _at(self, path: str, **attributes: object) -> Node:
        """The element to edit, which is made if need be."""
        node, self._text = self._root, None
        for tag in path.split("/"):
            node = _add(node, tag) if (found := node.first(tag)) is None else found
        node.attrib |= {name: _text(value) for name, value in attributes.items()}
        return node

    def _handler(self, path: str) -> Node:
        return self._at(f"{_HANDLERS}/{path}")

    def _generator(self) -> Node:
        others = [node for node in self._at(_SERVER).every("*") if node.tag in OTHER_WORLDS]
        return others[0] if others else self._at(f"{_SERVER}/FlatWorldGenerator")

    def _draw(self, tag: str, **attributes: object) -> None:
        _add(self._at(f"{_SERVER}/DrawingDecorator"), tag, **attributes)

    def _allow(self, handler: str, verb: str) -> None:
        if self._handler(handler).find("ModifierList") is None:
            self._handler(f"{handler}/ModifierList").set("type", "allow-list")
        if (verbs := self._handler(f"{handler}/ModifierList")).get("type") != "allow-list":
            raise RuntimeError(f"<{handler}> has a deny-list, so it cannot have an allow-list.")
        if verb not in [command.text for command in verbs]:
            _add(verbs, "command").text = verb

    def _handlers_of(self, role: int) -> list[Node]:
        if not 0 <= role < self.getNumberOfAgents():
            raise RuntimeError(f"The mission has no role {role}.")
        return self._root.every("AgentSection")[role].every("AgentHandlers/*")

    def _producer_of(self, role: int) -> Node:
        for node in self._handlers_of(role):
            if node.tag in PICTURES:
                return node
        raise RuntimeError("The mission requests no video for this role.")


def _add(parent: Node, tag: str, **attributes: object) -> Node:
    """Last, unless the schema wants it earlier."""
    node, rule = Node(tag, {name: _text(value) for name, value in attributes.items()}), RULES.get(parent.tag)
    later = re.findall(r"\w+", rule.children.partition(tag)[2]) if rule and rule.ordered else []
    places = (index for index, child in enumerate(parent) if child.tag in later) if later else iter(())
    parent.insert(next(places, len(parent)), node)
    return node


def _text(value: object) -> str:
    """The schema has no exponents, and no point in a whole number."""
    if isinstance(value, float):
        return f"{value:.9f}".rstrip("0").rstrip(".")
    return str(value).lower() if isinstance(value, bool) else str(value)
