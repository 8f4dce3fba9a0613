"""Writes a stage and a rule set into a world record."""

import math
from dataclasses import asdict

import numpy as np

from gladiator_engine.compiled.records import assign, overwrite, raw
from gladiator_engine.game import rules as game
from gladiator_engine.game.grid import cell_of
from gladiator_engine.game.items import ITEMS, item_id
from gladiator_engine.game.species import species_under
from gladiator_engine.game.stage import CUBE, FIRE_BLOCK, WORLD_HEIGHT, Block, Landscape, Stage
from gladiator_engine.sim.hunger import FULL_FOOD
from gladiator_engine.sim.mobs.behaviours import BEHAVIOURS
from gladiator_engine.sim.mobs.goals import IDLE
from gladiator_engine.sim.movement import RESTING_FALL, face
from gladiator_engine.sim.rays import single
from gladiator_engine.sim.rooms import find_room
from gladiator_engine.sim.state import MAX_FIRES, NOBODY, BlockFigures, Terrain, Traits, World

_EGG = Block("monster_egg", resistance=0.75, dig_ticks=22.5)
_CLEAR_BUT_SOLID = ("barrier", "ice", "frosted_ice", "slime", "mob_spawner")
_SHEDS_FIRE = ("glass", "stained_glass", "glowstone", "sea_lantern", "beacon", "ice", "frosted_ice")


def build_world(world: World, stage: Stage, rules: str) -> None:
    """`world` must be all zeros. `spawning.reset` then starts a fight in it."""
    assign(world.rules, **game.rule_values(rules))
    assign(
        world,
        difficulty=game.NORMAL,
        mob_griefing=True,
        fire_ages=True,
        natural_regeneration=True,
        mob_spawning=True,
        may_dig=stage.may_dig,
        frame_ticks=stage.frame_ticks,
    )
    assign(world, time_passes=stage.time_passes, degrees_per_tick=stage.turn_speed / game.TICKS_PER_SECOND)
    turn = math.radians(world.rules.turn_limit)
    assign(world, turn_sin=math.sin(turn), turn_cos=math.cos(turn))
    for traits, species in zip(world.species, species_under(rules), strict=True):
        figures = {name: value for name, value in asdict(species).items() if name in Traits.__annotations__}
        assign(traits, **figures | {"behaviour": BEHAVIOURS.index(species.behaviour)})
    for thing, item in zip(world.things, ITEMS, strict=True):
        # The game stores a weapon's rate as a 32-bit difference from a bare hand's 4.
        charge_ticks = np.float32(20 / (4 + float(np.float32(item.attacks_per_second - 4))))
        assign(thing, use=item.use, damage=item.damage[game.rule_column(rules)], charge_ticks=charge_ticks)
        assign(
            thing,
            durability=item.durability,
            hit_wear=item.hit_wear[game.rule_column(rules)],
            armour=item.armour,
        )
    _build_terrain(world.terrain, stage.landscape)
    assign(world.terrain.room, **find_room(stage.landscape, stage.start))
    overwrite(world.terrain.first_room, world.terrain.room)
    _build_start(world, stage)


def _build_start(world: World, stage: Stage) -> None:
    start, at = world.start, stage.start
    fires = np.argwhere(stage.landscape.cells == FIRE_BLOCK)[:MAX_FIRES, (2, 0, 1)] + stage.landscape.origin
    assign(
        start,
        time_of_day=stage.time_of_day,
        fire_count=len(fires),
        fires=list(map(tuple, fires)) or [(0, 0, 0)],
    )
    assign(start.nobody, target=NOBODY, foe=NOBODY, quarry=NOBODY, attacker=NOBODY, answered=True, goal=IDLE)
    assign(start.nobody, hurt_limit=20, fire=-1, burnt_at=-1000)

    body = start.client.body
    overwrite(body, start.nobody)
    assign(body, id=1, kind=NOBODY, x=at.x, y=at.y, z=at.z, pitch=at.pitch, fire=-20)
    assign(body, half_width=single(game.PLAYER_WIDTH) / 2, height=game.PLAYER_HEIGHT, eye=game.PLAYER_EYE)
    assign(body, health=game.PLAYER_HEALTH, hurt_limit=1)  # Malmo cuts the hurt timer from 20
    face(body, at.yaw)
    if at.y == world.terrain.room.y0 and world.terrain.room.x1 > world.terrain.room.x0:
        assign(body, on_ground=True, vy=RESTING_FALL)  # it has stood there while the mission was set up
    assign(body.traits, health=game.PLAYER_HEALTH, speed=0.1, melee=1)
    assign(
        start.client,
        using=NOBODY,
        struck=NOBODY,
        struck_fireball=NOBODY,
        life=body.health,
        food=FULL_FOOD,
        speed=0.1,
    )

    player = start.player
    for slot, (name, count) in stage.inventory.items():
        assign(player.inventory[slot], thing=item_id(name), count=count)
    assign(player, food=FULL_FOOD, saturation=20, using=NOBODY, inventory_changed=True)
    assign(player, wielded=player.inventory[0].thing, swing_ticks=100)


def palette_of(landscape: Landscape) -> tuple[Block, ...]:
    """The blocks that a world's cells index: the landscape's, and one for a silverfish to hide in."""
    known = any(block.name == _EGG.name for block in landscape.palette)
    return landscape.palette if known else (*landscape.palette, _EGG)[:256]


def _build_terrain(terrain: Terrain, landscape: Landscape) -> None:
    palette, cells = palette_of(landscape), landscape.cells.ravel()
    for figures, block in zip(terrain.blocks, palette, strict=False):
        _write_block(figures, block)
    (ny, nz, nx), (x0, y0, z0) = landscape.cells.shape, landscape.origin
    assign(terrain, x0=x0, y0=y0, z0=z0, nx=nx, ny=ny, nz=nz, layers=landscape.layers)
    assign(terrain, cells=cells, first_cells=cells, light=landscape.light.ravel())
    blocks, counts = (
        raw(terrain.blocks),
        np.bincount(np.concatenate([cells, landscape.layers]), minlength=256),
    )
    terrain.egg = next(
        (index for index, block in enumerate(palette) if block.name == _EGG.name), len(palette) - 1
    )
    flaming = blocks["fire"] | blocks["lava"]
    assign(terrain, first_hazards=counts[flaming].sum(), first_eggs=counts[terrain.egg])
    assign(
        terrain,
        has_lava=counts[blocks["lava"]].any(),
        hazard_top=WORLD_HEIGHT if terrain.first_hazards else 0,
    )


def _write_block(figures: BlockFigures, block: Block) -> None:
    top = max((box[4] for box in block.boxes), default=0.0)
    flat_top = block.opaque or any((box[0], box[2], *box[3:]) == (0, 0, 1, 1, 1) for box in block.boxes)
    assign(
        figures,
        box_count=len(block.boxes),
        boxes=[edge for box in block.boxes for edge in box],
        full=block.boxes == (CUBE,),
        top=top,
        obstacle=block.is_obstacle,
        opaque=block.opaque,
        suffocates=block.opaque or block.name in _CLEAR_BUT_SOLID,
        holds_fire=flat_top and block.name not in _SHEDS_FIRE,
        resistance=block.resistance,
        slipperiness=block.slipperiness,
        dig_ticks=block.dig_ticks,
        fire=block.name == "fire",
        lava=block.name in ("lava", "flowing_lava"),
        grass=block.name == "grass",
        stone=block.name == "stone",
        infestable=block.name in ("stone", "cobblestone", "stonebrick"),
        feeds_fire=block.name == "netherrack",
        seen_as=cell_of(block),
    )
