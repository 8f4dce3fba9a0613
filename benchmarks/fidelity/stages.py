"""A setup's blocks and items, read as a mission's are."""

import re
from dataclasses import replace
from xml.sax.saxutils import quoteattr

from benchmarks.fidelity.setups import Cuboid, NotSimulated, Player, Setup
from gladiator_engine.game.items import BOOTS_SLOT
from gladiator_engine.game.species import ZOMBIE_KIND
from gladiator_engine.game.stage import Placement, Seat, SpawnerBlock, Stage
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
      <Inventory>{stacks}</Inventory>
    </AgentStart>
    <AgentHandlers/>
  </AgentSection>
</Mission>"""


def stage_of(setup: Setup) -> Stage:
    stacks = "".join(
        f'<InventoryItem slot="{slot}" type={quoteattr(name)} quantity="{count}"/>'
        for slot, (name, count) in inventory_of(setup.players[0]).items()
    )
    xml = _MISSION.format(cuboids="".join(map(_cuboid, setup.blocks)), at=setup.players[0], stacks=stacks)
    try:
        stage = read_mission(xml, "setup").stage
    except MissionError:
        raise NotSimulated("items or blocks that no mission can name") from None
    spawners = tuple(SpawnerBlock(*one[1:4], ZOMBIE_KIND) for one in setup.blocks if one[0] == "mob_spawner")
    return replace(
        stage,
        time_of_day=setup.time_of_day,
        time_passes=False,
        spawning=bool(spawners),
        spawners=spawners,
        turn_speed=setup.turn_speed,
        frame_ticks=setup.frame,
        others=tuple(
            Seat(Placement(one.x, one.y, one.z, one.yaw, one.pitch), inventory_of(one))
            for one in setup.players[1:]
        ),
        plain_hurt_timer=setup.hurt_timer == 20,
        plain_armour=True,  # the game was measured without Forge, on which Malmo runs
    )


def inventory_of(player: Player) -> dict[int, tuple[str, int]]:
    """Each slot's item and count."""
    material, *enchantments = player.armour.split() or ["none"]
    worn = [" ".join([f"{material}_{piece}", *enchantments]) for piece in _PIECES if material != "none"]
    stacks = {}
    for slot, text in (dict(enumerate(worn, BOOTS_SLOT)) | player.items).items():
        if ":" in text:
            raise NotSimulated("enchantments")
        if not (found := re.fullmatch(r"(\w+)(?: x(\d+))?", text)):
            raise NotSimulated(f"the item {text}")
        if found[1] != "none":
            stacks[slot] = found[1], int(found[2] or 1)
    return stacks


def _cuboid(cuboid: Cuboid) -> str:
    (name, _, state), corners = cuboid[0].partition(":"), cuboid[1:]
    if mechanic := missing_mechanic(name):
        raise NotSimulated(mechanic)
    if state and not (state == "8" and name.endswith("slab")):
        raise NotSimulated(f"the block {cuboid[0]}")
    edges = zip(("x1", "y1", "z1", "x2", "y2", "z2"), corners, strict=True)
    attributes = [f'{edge}="{at}"' for edge, at in edges] + ['variant="top"'] * bool(state)
    return f"<DrawCuboid type={quoteattr(name)} {' '.join(attributes)}/>"
