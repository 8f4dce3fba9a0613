"""Writes a stage and a rule set into a world record, and gives it its arrays."""

import math
from functools import cache

import numpy as np

from gladiator_engine.compiled.records import Array, assign, attach, overwrite, raw, rows_of
from gladiator_engine.errors import GladiatorError
from gladiator_engine.game import rules as game
from gladiator_engine.game.grid import cell_of
from gladiator_engine.game.items import ARROWS, ITEMS, item_id
from gladiator_engine.game.layout import MAX_POOLS, Patch
from gladiator_engine.game.observation import MAX_MOBS
from gladiator_engine.game.species import PLAYER_KIND, SPECIES, species_under
from gladiator_engine.game.stage import CUBE, FIRE_BLOCK, WORLD_HEIGHT, Block, Landscape, PlayerStart, Stage
from gladiator_engine.sim.hunger import FULL_FOOD
from gladiator_engine.sim.item_tables import build_items, item_names, placed_block, stack_on
from gladiator_engine.sim.mobs.behaviours import BEHAVIOURS
from gladiator_engine.sim.mobs.goals import IDLE
from gladiator_engine.sim.movement import RESTING_FALL, face
from gladiator_engine.sim.rays import single
from gladiator_engine.sim.rooms import find_room
from gladiator_engine.sim.spawn_tables import build_spawning
from gladiator_engine.sim.state import MAX_FIRES, MAX_STUCK_ARROWS, StuckArrow, World
from gladiator_engine.sim.state.creatures import NOBODY, Creature, Place, Traits
from gladiator_engine.sim.state.players import MAX_PLAYERS, Player, PlayerState
from gladiator_engine.sim.state.terrain import BlockTraits, Terrain
from gladiator_engine.sim.state.workspace import BLAST_SPAN, BlastCell, Search
from gladiator_engine.sim.surroundings import FULL_AIR
from gladiator_engine.sim.terrain import holds_point

_EGG = Block("monster_egg", resistance=0.75, dig_ticks=22.5)
_CLEAR_BUT_SOLID = ("barrier", "ice", "frosted_ice", "slime", "mob_spawner")
_REPLACEABLE = ("air", "fire", "water", "lava", "tallgrass", "deadbush", "snow_layer", "vine")
_SHEDS_FIRE = ("glass", "stained_glass", "glowstone", "sea_lantern", "beacon", "ice", "frosted_ice")


def build_world(world: World, stage: Stage, rules: str, *, editable: bool = False) -> None:
    """`world` must be all zeros. `spawning.reset` then starts a fight in it.

    An editable world is larger, as any block may be set in it and any item given.
    """
    players = stage.players
    if len(players) > MAX_PLAYERS:
        raise GladiatorError(f"A world holds at most {MAX_PLAYERS} players, not {len(players)}.")
    assign(world.rules, **game.rule_values(rules))
    assign(world, difficulty=game.NORMAL, time_passes=stage.time_passes, first_time=stage.time_of_day)
    assign(world, mob_griefing=True, fire_ages=True, natural_regeneration=True, mob_spawning=True)
    turn = math.radians(world.rules.turn_limit)
    assign(world, turn_sin=math.sin(turn), turn_cos=math.cos(turn), plain_armour=stage.plain_armour)
    blocks = [block.name for block in stage.landscape.palette]
    builds = any(given.may_dig for given in players) and any(
        placed_block(blocks, name) for name in item_names(stage)
    )
    _build_terrain(world.terrain, stage.landscape, editable or builds or stage.rebuilt, world.rules)
    if stage.rebuilt and not editable:  # no new kind of block can come
        attach(world.terrain, "blocks", rows_of(world.terrain, "blocks")[0], shared=True)
    attach(world.terrain, "pools", Patch.many(MAX_POOLS if stage.rebuilt else 0))
    build_items(world, stage, rules, editable)
    assign(world.terrain.room, **find_room(stage.landscape, stage.start))
    overwrite(world.terrain.first_room, world.terrain.room)
    build_spawning(world, stage, rules, editable)

    stacks = [stack for given in players for stack in given.inventory.values()]
    arrows = sum(count for name, count in stacks if ITEMS[item_id(name)].use == ARROWS)
    arrows = max(arrows, stage.most_arrows * len(players))
    stuck = MAX_STUCK_ARROWS if editable or stage.drops or stage.items else min(MAX_STUCK_ARROWS, arrows)
    attach(world, "stuck_arrows", StuckArrow.many(stuck))
    attach(world, "players", Player.many(len(players)))
    attach(world, "creatures", Creature.many(1 + MAX_MOBS))  # so that each player has a slot for every other
    shared = {
        "species": _species_under(rules),
        "search": Search.many(1),
        "blasted": BlastCell.many(BLAST_SPAN**3),
        "spare": Creature.many(1),
        "blank": Creature.many(1),
        "first_players": PlayerState.many(len(players)),
        "first_fires": _fires_in(stage.landscape),
    }
    for name, array in shared.items():
        attach(world, name, array, shared=True)
    assign(world.blank[0], target=NOBODY, revenge_target=NOBODY, last_target=NOBODY, attacker=NOBODY)
    assign(world.blank[0], retaliated=True, goal=IDLE, hurt_limit=20, fire=-1, burnt_at=-1000)
    world.blank[0].breath_held = FULL_AIR  # a new mob has none left
    for index, given in enumerate(players):
        _build_player(world, index, given, stage)


@cache
def _species_under(rules: str) -> Array[Traits]:
    rows = Traits.many(len(SPECIES))
    for row, species in zip(rows, species_under(rules), strict=True):
        behaviour = BEHAVIOURS.index(species.behaviour) if species.behaviour else 0  # a player has none
        numbered = {"behaviour": behaviour, "weapon": item_id(species.weapon)}
        assign(row, **{name: getattr(species, name) for name in Traits.__annotations__} | numbered)
    return rows


def _fires_in(landscape: Landscape) -> Array[Place]:
    cells = np.argwhere(landscape.cells == FIRE_BLOCK)[:MAX_FIRES, (2, 0, 1)] + landscape.origin
    fires = Place.many(len(cells))
    for fire, (x, y, z) in zip(fires, cells, strict=True):
        assign(fire, x=x, y=y, z=z)
    return fires


def _build_player(world: World, index: int, given: PlayerStart, stage: Stage) -> None:
    player, at, room = world.first_players[index], given.start, world.terrain.room
    client, body = player.client, player.client.body
    overwrite(body, world.blank[0])
    assign(body, index=index, id=index + 1, is_player=True, kind=PLAYER_KIND, fire=-20, breath_held=0)
    body.creative = given.creative
    assign(body, x=at.x, y=at.y, z=at.z, pitch=at.pitch)
    assign(body, half_width=single(game.PLAYER_WIDTH) / 2, height=game.PLAYER_HEIGHT, eye=game.PLAYER_EYE)
    assign(body, health=game.PLAYER_HEALTH, hurt_limit=20 if stage.plain_hurt_timer else 1)
    face(body, at.yaw)
    if at.y == room.y0 and holds_point(room, at.x, at.y, at.z):
        assign(body, on_ground=True, vy=RESTING_FALL)  # it has stood there while the mission was set up
    overwrite(body.traits, world.species[PLAYER_KIND])

    assign(client, using=NOBODY, struck=NOBODY, struck_fireball=NOBODY)
    assign(client, life=body.health, food=FULL_FOOD, speed=0.1, may_dig=given.may_dig)
    assign(client, frame_ticks=stage.frame_ticks, degrees_per_tick=given.turn_speed / game.TICKS_PER_SECOND)

    for slot, (name, count) in given.inventory.items():
        overwrite(player.inventory[slot], stack_on(stage, name, count, given.enchantments.get(slot)))
    assign(player, index=index, food=FULL_FOOD, saturation=20, using=NOBODY, inventory_changed=True)
    team = index if given.team is None else [one.team for one in stage.players].index(given.team)
    assign(player, wielded=player.inventory[0].kind, swing_ticks=100, team=team)


def palette_of(landscape: Landscape) -> tuple[Block, ...]:
    """The blocks that a world's cells index: the landscape's, and one for a silverfish to hide in."""
    known = any(block.name == _EGG.name for block in landscape.palette)
    return landscape.palette if known else (*landscape.palette, _EGG)[:256]


def _build_terrain(terrain: Terrain, landscape: Landscape, editable: bool, rules: game.Rules) -> None:
    palette, cells = palette_of(landscape), landscape.cells.flatten()
    blocks = raw(BlockTraits.many(256))
    for traits, block in zip(blocks, palette, strict=False):
        write_block(traits, block, rules)
    attach(terrain, "blocks", blocks, shared=not editable)
    attach(terrain, "cells", cells, shared=not editable)
    attach(terrain, "first_cells", cells[: len(cells) if editable else 0].copy(), shared=True)
    attach(terrain, "overlay", np.zeros(0 if editable else math.ceil(len(cells) / 4), np.uint8))
    attach(terrain, "light", landscape.light.flatten(), shared=True)
    attach(terrain, "layers", landscape.layers.copy(), shared=True)
    (ny, nz, nx), (x0, y0, z0) = landscape.cells.shape, landscape.origin
    assign(terrain, x0=x0, y0=y0, z0=z0, nx=nx, ny=ny, nz=nz, editable=editable)

    names = [block.name for block in palette]
    egg = names.index(_EGG.name) if _EGG.name in names else len(palette) - 1
    counts = np.bincount(np.concatenate([cells, landscape.layers]), minlength=256)
    hazards = counts[blocks["fire"] | blocks["lava"]].sum()
    assign(terrain, egg=egg, first_eggs=counts[egg], first_hazards=hazards)
    assign(terrain, has_lava=counts[blocks["lava"]].any(), hazard_top=WORLD_HEIGHT if hazards else 0)
    terrain.has_fire = counts[blocks["fire"]].any()
    terrain.has_surroundings = counts[blocks["acts_on_bodies"]].any()


def write_block(traits: BlockTraits, block: Block, rules: game.Rules) -> None:
    edges = [edge for box in block.boxes for edge in box]
    if block.name == "ladder":
        edges = [
            {3 / 16: rules.ladder_thickness, 13 / 16: 1 - rules.ladder_thickness}.get(at, at) for at in edges
        ]
    top = max((box[4] for box in block.boxes), default=0.0)
    flat_top = block.opaque or any((box[0], box[2], *box[3:]) == (0, 0, 1, 1, 1) for box in block.boxes)
    assign(
        traits,
        box_count=len(block.boxes),
        boxes=edges,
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
        acts_on_bodies=block.acts_on_bodies,
        water=block.name in ("water", "flowing_water"),
        ladder=block.name in ("ladder", "vine"),
        web=block.name == "web",
        soul_sand=block.name == "soul_sand",
        cactus=block.name == "cactus",
        replaceable=block.name.removeprefix("flowing_") in _REPLACEABLE,
        grass=block.name == "grass",
        mycelium=block.name == "mycelium",
        bears_monsters=block.opaque and block.name not in ("bedrock", "glowstone", "sea_lantern"),
        stone=block.name == "stone",
        infestable=block.name in ("stone", "cobblestone", "stonebrick"),
        feeds_fire=block.name == "netherrack",
        seen_as=cell_of(block),
    )
