"""Finding room for mobs: never in a block, never on each other, and never beyond a wall."""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from gladiator_engine.game.rules import PLAYER_HEIGHT, PLAYER_WIDTH
from gladiator_engine.game.species import Species
from gladiator_engine.game.stage import WORLD_HEIGHT, Box, Landscape, Placement, Stage
from gladiator_engine.missions.blocks import BURNING
from gladiator_engine.missions.terrain import block_at

SEARCHED_CELLS = 2000
STEP_UP, STEP_DOWN = 1.25, 3
_CATCHING = ("water", "flowing_water", "web", "ladder", "vine")  # a fall
HARMLESS_FALL = 3
USUAL_DISTANCE = 6
PERSONAL_SPACE = 4.0  # the width of the square round the player that no mob is moved into


class NoRoom(Exception):
    pass


def body(place: Placement, width: float, height: float) -> Box:
    half = width / 2
    return place.x - half, place.y, place.z - half, place.x + half, place.y + height, place.z + half


def in_blocks(landscape: Landscape, box: Box) -> bool:
    # One level lower too, since a fence rises above its cell.
    spans = (range(math.floor(box[axis]) - (axis == 1), math.ceil(box[axis + 3])) for axis in range(3))
    return any(
        _overlap(box, (x + part[0], y + part[1], z + part[2], x + part[3], y + part[4], z + part[5]))
        for x, y, z in product(*spans)
        for part in block_at(landscape, x, y, z).boxes
    )


def falls_to_death(landscape: Landscape, species: Species, place: Placement) -> bool:
    """Whether nothing is near enough below to catch a mob that appears there."""
    if species.flies or species.hovers:
        return False
    x, z = math.floor(place.x), math.floor(place.z)
    for y in range(min(math.floor(place.y), WORLD_HEIGHT - 1), -1, -1):
        block = block_at(landscape, x, y, z)
        if block.name in _CATCHING or (block.boxes and species.behaviour == "chicken"):
            return False
        if block.boxes:
            break
    drop = (species.health - 1 + HARMLESS_FALL) * (2 if species.horse else 1)
    way_down = body(replace(place, y=place.y - drop), species.width, drop + species.height)
    return not in_blocks(landscape, way_down)


def usual_places(stage: Stage) -> list[Placement]:
    """Places on the floor ahead of the player, to each side and behind."""
    start = stage.start
    floor = list(islice(floor_around(stage.landscape, start), 8 * USUAL_DISTANCE**2)) or [start]
    places = []
    for turn in (0, 90, 270, 180):
        angle = math.radians(start.yaw + turn)
        wanted = (
            start.x - USUAL_DISTANCE * math.sin(angle),
            start.y,
            start.z + USUAL_DISTANCE * math.cos(angle),
        )
        places.append(
            min((math.dist(wanted, (one.x, one.y, one.z)), index) for index, one in enumerate(floor))
        )
    chosen = dict.fromkeys(floor[index] for _, index in places)
    clear = [one for one in chosen if math.hypot(one.x - start.x, one.z - start.z) > PERSONAL_SPACE / 2]
    return clear or list(chosen)


def make_room(
    stage: Stage, wishes: Sequence[tuple[Species, Sequence[Placement]]]
) -> list[tuple[Placement, ...]]:
    """For each mob, its places, each moved no further than it must be."""
    taken = [body(player.start, PLAYER_WIDTH, PLAYER_HEIGHT) for player in stage.players]
    personal = body(stage.start, PERSONAL_SPACE, WORLD_HEIGHT)
    searches: dict[tuple[Placement, Species], Iterator[Placement]] = {}
    found = []
    for species, places in wishes:
        fitted = []
        for place in places:
            # What did not suit one mob will not suit the next of its kind, so the search goes on.
            search = searches.setdefault((place, species), _candidates(stage, place))
            for spot in search:
                box = body(spot, species.width, species.height)
                crowded = any(_overlap(box, other) for other in taken) or (
                    spot != place and _overlap(box, personal)
                )
                if not crowded and not in_blocks(stage.landscape, box):
                    fitted.append(spot)
                    break
            else:
                raise NoRoom(species.key)
        taken += [body(spot, species.width, species.height) for spot in fitted]
        found.append(tuple(fitted))
    return found


def _candidates(stage: Stage, place: Placement) -> Iterator[Placement]:
    yield place
    buried = in_blocks(stage.landscape, body(place, 0.01, 0.01))
    floor = floor_around(stage.landscape, stage.start if buried else place, towards=place)
    for spot in islice(floor, SEARCHED_CELLS):
        yield Placement(spot.x, spot.y, spot.z, place.yaw, place.pitch)


def floor_around(
    landscape: Landscape, origin: Placement, towards: Placement | None = None
) -> Iterator[Placement]:
    """The middles of the cells that can be walked to from below a place, the nearest to `towards` first."""
    goal = towards or origin
    x, z = math.floor(origin.x), math.floor(origin.z)
    level = _ground(landscape, x, min(origin.y, WORLD_HEIGHT) + 0.5, z, WORLD_HEIGHT)
    frontier, seen = [] if level is None else [(0.0, x, level, z)], {(x, z)}
    while frontier:
        _, x, y, z = heapq.heappop(frontier)
        yield Placement(x + 0.5, y, z + 0.5)
        for cell in ((x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)):
            if cell in seen:
                continue
            if (level := _ground(landscape, cell[0], y + STEP_UP, cell[1], STEP_DOWN + 1)) is not None:
                seen.add(cell)
                distance = math.dist((cell[0] + 0.5, level, cell[1] + 0.5), (goal.x, goal.y, goal.z))
                heapq.heappush(frontier, (distance, cell[0], level, cell[1]))


def _ground(landscape: Landscape, x: int, top: float, z: int, depth: int) -> float | None:
    """The height of the first surface below `top`, but for a wall, a fire, a cactus or a deep drop."""
    for y in range(math.floor(top), math.floor(top) - depth - 1, -1):
        block = block_at(landscape, x, y, z)
        if block.name in BURNING or block.name == "cactus":
            return None
        if block.boxes:
            surface = y + max(part[4] for part in block.boxes)
            return float(surface) if surface <= top else None
    return None


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[3] and b[0] < a[3] and a[2] < b[5] and b[2] < a[5] and a[1] < b[4] and b[1] < a[4]
