"""Missions, servers and outside files for the tests of missions and of Malmo."""

import os
import re
import socket
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from gladiator_engine.malmo import wire
from gladiator_engine.missions.document import parse_xml
from gladiator_engine.missions.files import MissionFiles

SHARED = Path(__file__).parent.parent.parent / "shared"
WILD, SCHEMAS = SHARED / "missions-in-the-wild", SHARED / "malmo" / "schemas"
OFFICIAL_PYTHON = os.environ.get("GLADIATOR_MALMO_PYTHON")
REFUSED_IN_THE_WILD = {
    "defend-player": "2 agents",
    "four-weapon-deathmatch": "4 agents",
}

needs_wild = pytest.mark.skipif(not WILD.is_dir(), reason="other people's missions are not in ../shared")
needs_schemas = pytest.mark.skipif(not SCHEMAS.is_dir(), reason="Malmo's schemas are not in ../shared")
needs_official = pytest.mark.skipif(
    not OFFICIAL_PYTHON, reason="GLADIATOR_MALMO_PYTHON names no interpreter; see .ci/install-malmo"
)

TEMPLATE = """<?xml version="1.0" encoding="UTF-8"?>
<Mission xmlns="http://ProjectMalmo.microsoft.com">
  <About><Summary>Test</Summary></About>
  <ServerSection>
    <ServerInitialConditions>{conditions}</ServerInitialConditions>
    <ServerHandlers>
      {generator}
      {drawing}
      {ending}
    </ServerHandlers>
  </ServerSection>
  <AgentSection mode="{mode}">
    <Name>Tester</Name>
    <AgentStart><Placement {start}/><Inventory>{inventory}</Inventory></AgentStart>
    <AgentHandlers>{handlers}</AgentHandlers>
  </AgentSection>
</Mission>
"""
DEFAULTS = {
    "conditions": "<Time><StartTime>18000</StartTime></Time>",
    "generator": '<FlatWorldGenerator generatorString="3;7,2*3,2;1;"/>',
    "ending": '<ServerQuitFromTimeUp timeLimitMs="10000" description="late"/>',
    "mode": "Survival",
    "start": 'x="0.5" y="4" z="0.5"',
    "inventory": '<InventoryItem slot="0" type="iron_sword"/>',
    "handlers": "<ContinuousMovementCommands/><MissionQuitCommands/>",
}


def make_mission(drawing="", opponents=None, **parts):
    """A small mission on a plain whose surface is at y = 4. Its drawing is on line 8."""
    drawing = drawing and f"<DrawingDecorator>{drawing}</DrawingDecorator>"
    return MissionFiles("test.xml", TEMPLATE.format(drawing=drawing, **DEFAULTS | parts), opponents)


def with_agents(files, *starts, handlers=None):
    """The same mission with more agents, named Second, Third and so on. They may have other handlers."""
    section = files.xml[files.xml.index("  <AgentSection") : files.xml.index("</Mission>")]
    if handlers:
        section = re.sub("(?s)(?<=<AgentHandlers>).*(?=</AgentHandlers>)", handlers, section)
    others = (
        re.sub("<Placement [^>]*>", f"<Placement {start}/>", section).replace("Tester", name)
        for name, start in zip(("Second", "Third", "Fourth"), starts, strict=False)
    )
    return MissionFiles(files.name, files.xml.replace("</Mission>", "".join(others) + "</Mission>"), None)


def cuboid(low, high, block, extra=""):
    corners = zip(("x1", "y1", "z1", "x2", "y2", "z2"), (*low, *high), strict=True)
    return (
        "<DrawCuboid "
        + " ".join(f'{name}="{value}"' for name, value in corners)
        + f' type="{block}" {extra}/>'
    )


def entity(name, x, y, z):
    return f'<DrawEntity type="{name}" x="{x}" y="{y}" z="{z}"/>'


def schema(name):
    from lxml import etree

    return etree.XMLSchema(file=str(SCHEMAS / f"{name}.xsd"))


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def said(log):
    return "\n".join(f"{entry.kind}: {entry.text}" for entry in list(log.entries))


@contextmanager
def serving(port=0, **options):
    """A real server on a thread. Whatever it raises fails the test."""
    from gladiator_engine.malmo.addresses import Address
    from gladiator_engine.malmo.server.log import Log
    from gladiator_engine.malmo.server.server import Server

    server, failures = Server(Address("127.0.0.1", port), Log(), **{"seed": 1} | options), []

    def run():
        try:
            server.run()
        except Exception as error:
            failures.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        wait_until(lambda: server.log.entries or failures, 300)
        yield server
    finally:
        server.stop()
        thread.join(30)
        if failures:
            raise failures[0]


SEEING = """<ContinuousMovementCommands/><ChatCommands/><MissionQuitCommands/><ObservationFromFullStats/>
<ObservationFromNearbyEntities><Range name="entities" xrange="9" yrange="9" zrange="9"/>
</ObservationFromNearbyEntities>"""


class RawAgent(ExitStack):
    """Starts a mission with bare sockets."""

    def __init__(self, server, handlers=SEEING, connect=True, xml=None, begins=True, address=None):
        super().__init__()
        names = ("AgentMissionControlPort", "AgentObservationsPort", "AgentRewardsPort", "AgentVideoPort")
        self.listeners = [self.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in names]
        ports = {
            name: listener.getsockname()[1] for name, listener in zip(names, self.listeners, strict=True)
        }
        mission = parse_xml(xml or make_mission(handlers=handlers, ending="").xml, "test")
        assert wire.ask(address or server.address, wire.mission_init(mission, "0.21.0", ports), 5) == wire.OK
        self.control = self.messages(0)
        if not begins:
            return
        port = int(parse_xml(next(self.control).decode(), "echo").findtext(".//ClientCommandsPort"))
        if connect:
            self.commands = self.enter_context(socket.create_connection(("127.0.0.1", port)))

    def messages(self, channel):
        connection, frames = self.enter_context(self.listeners[channel].accept()[0]), wire.Frames()
        connection.settimeout(10)
        while data := connection.recv(1 << 16):
            yield from frames.feed(data)

    def ending(self):
        return parse_xml(list(self.control)[-1].decode(), "end").findtext("HumanReadableStatus")
