"""What a Malmo 0.36 or 0.37 mission may contain.

An attribute is `name:type`, then `?` if it is optional or `=default`. A type may end in `[least,most]`.
A child is a name or `one|of|these`, then `?`, `*` or `+` as in a regular expression.
A rule filed under `Parent/Child` comes before one filed under `Child`.
"""

from dataclasses import dataclass

from gladiator_engine.missions import names


@dataclass(frozen=True)
class Rule:
    attributes: str = ""
    children: str = ""
    ordered: bool = False
    text: str = ""  # the type of its text, written like an attribute's


VERBS = {
    "ContinuousMovementCommands": "move strafe pitch turn jump crouch attack use",
    "AbsoluteMovementCommands": "tpx tpy tpz tp setYaw setPitch",
    "DiscreteMovementCommands": "move jumpmove strafe jumpstrafe turn movenorth moveeast movesouth movewest "
    "jumpnorth jumpeast jumpsouth jumpwest jump look attack use jumpuse",
    "InventoryCommands": "swapInventoryItems combineInventoryItems discardCurrentItem "
    + " ".join(f"hotbar.{slot}" for slot in range(1, 10)),
    "ChatCommands": "chat",
    "MissionQuitCommands": "quit",
}

# A type with `s` added is a list of these, separated by spaces.
CHOICES: dict[str, tuple[str, ...]] = {
    "block": names.BLOCKS,
    "item": names.BLOCKS + names.ITEMS,
    "mob": names.CREATURES,
    "entity": names.CREATURES + names.OBJECTS,
    "colour": names.COLOURS,
    "face": names.FACES,
    "variant": names.VARIANTS + names.CREATURES,
    "mode": ("Survival", "Creative", "Adventure", "Spectator"),
    "weather": ("normal", "clear", "rain", "thunder"),
    "modifier": ("deny-list", "allow-list"),
    "behaviour": ("onceOnly", "oncePerBlock", "oncePerTimeSpan", "constant"),
    "density": ("PER_TICK", "PER_TICK_ACCUMULATED", "MISSION_END"),
    "command": tuple(dict.fromkeys(" ".join(VERBS.values()).split())),
}

# Malmo has these, but nothing here reads inside them, so their content is not checked.
OTHER_WORLDS = ("DefaultWorldGenerator", "FileWorldGenerator", "BiomeGenerator")
OTHER_DECORATORS = tuple(
    f"{name}Decorator"
    for name in ("Animation", "Maze", "Classroom", "Snake", "MovingTarget", "BuildBattle", "Navigation")
)
OTHER_CONTROLS = ("TurnBasedCommands", "HumanLevelCommands")
OTHER_HANDLERS = (
    *(
        f"ObservationFrom{name}"
        for name in ("SubgoalPositionList", "TurnScheduler", "Human", "System", "Compass")
    ),
    *(f"RewardFor{name}" for name in ("StructureCopying", "CatchingMob")),
    "RewardForSendingMatchingChatMessage",
    "AgentQuitFromCatchingMob",
    "SimpleCraftCommands",
)
UNCHECKED = {
    *OTHER_WORLDS,
    *OTHER_DECORATORS,
    *OTHER_CONTROLS,
    *OTHER_HANDLERS,
    "Object",
}

_POINT = "x:number y:number z:number"
_CELL = "x:int y:int z:int"
_ENDS = "x1:int y1:int z1:int x2:int y2:int z2:int"
_VELOCITY = "xVel:number=0 yVel:number=0 zVel:number=0"
_LOOK = "variant:variant? colour:colour?"
_BLOCK = f"type:block {_LOOK} face:face?"
_BLOCKS = "type:blocks variant:variants? colour:colours?"
_ITEMS = "type:items variant:variants? colour:colours?"
_DIMENSION = "dimension:int[0,]=0"
_PAYS = "reward:number distribution:text?"
_STACKS = "InventoryObject|InventoryItem|InventoryBlock"
_TIME_UP = Rule("timeLimitMs:number description:text=")
_PICTURE = Rule(children="Width Height", ordered=True)

AGENT_HANDLERS = {
    "ContinuousMovementCommands": Rule("turnSpeedDegs:number=180", "ModifierList?"),
    "AbsoluteMovementCommands": Rule(children="ModifierList?"),
    "DiscreteMovementCommands": Rule("autoFall:bool=false autoJump:bool=false", "ModifierList?"),
    "InventoryCommands": Rule(children="ModifierList?"),
    "ChatCommands": Rule(children="ModifierList?"),
    "MissionQuitCommands": Rule("quitDescription:text=", "ModifierList?"),
    "ObservationFromFullStats": Rule(),
    "ObservationFromHotBar": Rule(),
    "ObservationFromDiscreteCell": Rule(),
    "ObservationFromRecentCommands": Rule(),
    "ObservationFromChat": Rule(),
    "ObservationFromFullInventory": Rule("flat:bool=true"),
    "ObservationFromRay": Rule("includeNBT:bool=false"),
    "ObservationFromGrid": Rule(children="Grid+"),
    "ObservationFromDistance": Rule(children="Marker+"),
    "ObservationFromNearbyEntities": Rule(children="Range+"),
    "VideoProducer": Rule("want_depth:bool=false viewpoint:int[0,2]=0", "Width Height DepthScaling?", True),
    "DepthProducer": _PICTURE,
    "LuminanceProducer": _PICTURE,
    "ColourMapProducer": Rule("skyColour:hex=fbceb1", "Width Height ColourSpec*", True),
    "DepthScaling": Rule("min:number[0,1]=0 max:number[0,1]=1 autoscale:bool=true"),
    "ColourSpec": Rule("type:mobs colour:hex"),
    "RewardForSendingCommand": Rule(f"reward:number=-1 distribution:text? {_DIMENSION}"),
    "RewardForTimeTaken": Rule(
        f"initialReward:number delta:number density:density rewardDistribution:text? {_DIMENSION}"
    ),
    "RewardForMissionEnd": Rule(
        f"rewardForDeath:number=0 rewardForDeathDistribution:text? {_DIMENSION}", "Reward+"
    ),
    "RewardForDamagingEntity": Rule(_DIMENSION, "Mob+"),
    "RewardForReachingPosition": Rule(_DIMENSION, "Marker+"),
    "RewardForTouchingBlockType": Rule(_DIMENSION, "Block+"),
    "RewardForCollectingItem": Rule(_DIMENSION, "Item+"),
    "RewardForDiscardingItem": Rule(_DIMENSION, "Item+"),
    "AgentQuitFromCollectingItem": Rule(children="Item+"),
    "AgentQuitFromTimeUp": _TIME_UP,
    "AgentQuitFromReachingPosition": Rule(children="Marker+"),
    "AgentQuitFromTouchingBlockType": Rule(children="Block+"),
    "AgentQuitFromReachingCommandQuota": Rule("total:int? description:text=", "Quota*"),
}

RULES = {
    "Mission": Rule("SchemaVersion:text?", "About ModSettings? ServerSection AgentSection+", True),
    "About": Rule(children="Summary Description?", ordered=True),
    **dict.fromkeys(("Summary", "Description", "Name"), Rule(text="text=")),
    "ModSettings": Rule(children="MsPerTick? PrioritiseOffscreenRendering?"),
    "MsPerTick": Rule(text="int[1,]"),
    "PrioritiseOffscreenRendering": Rule(text="bool"),
    "ServerSection": Rule(children="ServerInitialConditions? ServerHandlers", ordered=True),
    "ServerInitialConditions": Rule(children="Time? Weather? AllowSpawning? AllowedMobs?"),
    "Time": Rule(children="StartTime? AllowPassageOfTime?"),
    "StartTime": Rule(text="int[0,23999]"),
    "AllowPassageOfTime": Rule(text="bool=true"),
    "Weather": Rule(text="weather=normal"),
    "AllowSpawning": Rule(text="bool=false"),
    "AllowedMobs": Rule(text="mobs="),
    "ServerHandlers": Rule(
        children=f"FlatWorldGenerator|{'|'.join(OTHER_WORLDS)} "
        f"DrawingDecorator|{'|'.join(OTHER_DECORATORS)}* "
        "ServerQuitFromTimeUp|ServerQuitWhenAnyAgentFinishes*",
        ordered=True,
    ),
    "FlatWorldGenerator": Rule(
        "generatorString:text=3;7,2*3,2;1;village forceReset:bool=false seed:text? destroyAfterUse:bool?"
    ),
    "DrawingDecorator": Rule(
        children="DrawBlock|DrawCuboid|DrawLine|DrawSphere|DrawEntity|DrawItem|DrawContainer|DrawSign+"
    ),
    "DrawBlock": Rule(f"{_BLOCK} {_CELL}"),
    "DrawCuboid": Rule(f"{_BLOCK} {_ENDS}"),
    "DrawLine": Rule(f"{_BLOCK} {_ENDS} steptype:block?"),
    "DrawSphere": Rule(f"{_BLOCK} {_CELL} radius:int"),
    "DrawContainer": Rule(f"{_BLOCK} {_CELL}", "Object+"),
    "DrawSign": Rule(f"{_BLOCK} {_CELL} line1:text? line2:text? line3:text? line4:text? rotation:int?"),
    "DrawItem": Rule(f"type:item {_LOOK} face:face? {_CELL}"),
    "DrawEntity": Rule(f"type:entity {_POINT} yaw:number=0 pitch:number=0 {_VELOCITY}"),
    "ServerQuitFromTimeUp": _TIME_UP,
    "ServerQuitWhenAnyAgentFinishes": Rule("description:text="),
    "AgentSection": Rule("mode:mode=Survival", "Name AgentStart AgentHandlers", True),
    "AgentStart": Rule(children="Placement? Inventory? EnderBoxInventory?"),
    "Placement": Rule(f"{_POINT} yaw:number[-360,360]=0 pitch:number[-90,90]=0"),
    **dict.fromkeys(("Inventory", "EnderBoxInventory"), Rule(children=f"{_STACKS}*")),
    **dict.fromkeys(_STACKS.split("|"), Rule(f"slot:int[0,39] type:item {_LOOK} quantity:int[1,64]=1")),
    "AgentHandlers": Rule(
        children=" ".join(f"{name}?" for name in (*AGENT_HANDLERS, *OTHER_CONTROLS, *OTHER_HANDLERS))
    ),
    **AGENT_HANDLERS,
    "ModifierList": Rule("type:modifier=deny-list", "command*"),
    "command": Rule(text="command"),
    "Grid": Rule("name:name absoluteCoords:bool=false", "min max", True),
    **dict.fromkeys(("min", "max"), Rule(_POINT)),
    "Range": Rule("name:name xrange:number yrange:number zrange:number update_frequency:int=1"),
    **dict.fromkeys(("Width", "Height"), Rule(text="int")),
    "Reward": Rule(f"{_PAYS} description:text"),
    "Mob": Rule(f"type:mobs {_PAYS}"),
    "Item": Rule(f"{_ITEMS} {_PAYS}"),
    "AgentQuitFromCollectingItem/Item": Rule(f"{_ITEMS} description:text="),
    "Quota": Rule("commands:text quota:int description:text="),
    "ObservationFromDistance/Marker": Rule(f"{_POINT} name:name"),
    "RewardForReachingPosition/Marker": Rule(f"{_POINT} {_PAYS} tolerance:number oneshot:bool=true"),
    "AgentQuitFromReachingPosition/Marker": Rule(f"{_POINT} tolerance:number=0.5 description:text="),
    "RewardForTouchingBlockType/Block": Rule(
        f"{_BLOCKS} {_PAYS} behaviour:behaviour=oncePerBlock cooldownInMs:number=1000"
    ),
    "AgentQuitFromTouchingBlockType/Block": Rule(f"{_BLOCKS} description:text="),
}
