"""A setup's blocks, read as a mission's are, and its players."""

import re
from dataclasses import replace
from xml.sax.saxutils import quoteattr

from benchmarks.fidelity.setups import Cuboid, NotSimulated, Player, Setup
from gladiator_engine.game.enchantments import ENCHANTMENTS
from gladiator_engine.game.items import BOOTS_SLOT
from gladiator_engine.game.species import ZOMBIE_KIND
from gladiator_engine.game.stage import Placement, PlayerStart, SpawnerBlock, Stage
from gladiator_engine.missions.blocks import missing_mechanic
from gladiator_engine.missions.findings import MissionError
from gladiator_engine.missions.mission import read_mission

_PIECES = ("boots", "leggings", "chestplate", "helmet")
_MISSION = """<Mission xmlns="http://ProjectMalmo.microsoft.com">
  <About><Summary/></About>
  <ServerSection><ServerHandlers>
    <FlatWorldGenerator generatorString="3;7,2*3,2;1;"/>
    <DrawingDecorator>{cuboids}</DrawingDecorator>
  </ServerHandlers></ServerSection>
  <AgentSection>
    <Name>A</Name>
    <AgentStart>
      <Placement x="{at.x:f}" y="{at.y:f}" z="{at.z:f}" yaw="{at.yaw:f}" pitch="{at.pitch:f}"/>
    </AgentStart>
    <AgentHandlers/>
  </AgentSection>
</Mission>"""


def stage_of(setup: Setup) -> Stage:
    xml = _MISSION.format(cuboids="".join(map(_cuboid, setup.blocks)), at=setup.players[0])
    try:
        stage = read_mission(xml, "setup").stage
    except MissionError:
        raise NotSimulated("blocks that no mission can name") from None
    spawners = tuple(SpawnerBlock(*one[1:4], ZOMBIE_KIND) for one in setup.blocks if one[0] == "mob_spawner")
    first, *others = map(start_of, setup.players)
    first = replace(first, start=stage.start, turn_speed=setup.turn_speed)
    return replace(
        stage,
        time_of_day=setup.time_of_day,
        time_passes=False,
        spawning=bool(spawners),
        spawners=spawners,
        frame_ticks=setup.frame,
        players=(first, *others),
        drops=setup.drops or any(action.verb in ("item", "drop") for action in setup.script),
        plain_armour=True,  # the game was measured without Forge, on which Malmo runs
    )


def start_of(player: Player) -> PlayerStart:
    material, *enchantments = player.armour.split() or ["none"]
    worn = [" ".join([f"{material}_{piece}", *enchantments]) for piece in _PIECES if material != "none"]
    start = PlayerStart(
        Placement(player.x, player.y, player.z, player.yaw, player.pitch), creative=player.creative
    )
    for slot, text in (dict(enumerate(worn, BOOTS_SLOT)) | player.items).items():
        found = re.fullmatch(r"(\w+)(?: x(\d+))?((?: \w+:\d+)*)", text)
        levels = {name: int(level) for name, level in re.findall(r"(\w+):(\d+)", text)}
        if not found or not {one.name for one in ENCHANTMENTS}.issuperset(levels):
            raise NotSimulated(f"the item {text}")
        if found[1] != "none":
            start.inventory[slot], start.enchantments[slot] = (found[1], int(found[2] or 1)), levels
    return start


def _cuboid(cuboid: Cuboid) -> str:
    (name, _, state), corners = cuboid[0].partition(":"), cuboid[1:]
    if mechanic := missing_mechanic(name):
        raise NotSimulated(mechanic)
    if state and not (state == "8" and name.endswith("slab")):
        raise NotSimulated(f"the block {cuboid[0]}")
    edges = zip(("x1", "y1", "z1", "x2", "y2", "z2"), corners, strict=True)
    attributes = [f'{edge}="{at}"' for edge, at in edges] + ['variant="top"'] * bool(state)
    return f"<DrawCuboid type={quoteattr(name)} {' '.join(attributes)}/>"
