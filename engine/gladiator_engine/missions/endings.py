"""A mission's quit handlers, as the referee applies them: a time limit, and places that end a fight."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.fights.scenario import MAX_ZONES, Zone
from gladiator_engine.game.rules import PLAYER_HEIGHT, PLAYER_WIDTH, TICKS_PER_SECOND
from gladiator_engine.game.stage import WORLD_HEIGHT, Box, Placement
from gladiator_engine.missions.document import Node
from gladiator_engine.missions.findings import Finding
from gladiator_engine.missions.handlers import TOUCH, describes
from gladiator_engine.missions.mission import Mission, ticks_allowed

DEFAULT_TIME_LIMIT = 300 * TICKS_PER_SECOND
MAX_TIME_LIMIT = 365 * 24 * 3600 * TICKS_PER_SECOND  # results count ticks in 32 bits


def time_limit_of(mission: Mission) -> int:
    """A fight ends for all when it does for any agent."""
    limits = filter(None, (role.time_limit for role in mission.roles))
    return min(min(limits, default=DEFAULT_TIME_LIMIT), MAX_TIME_LIMIT)


def zones_of(mission: Mission) -> tuple[Zone, ...]:
    """If there are too many, those nearest to the start."""
    return tuple(_every_zone(mission)[:MAX_ZONES])


def ending_findings(mission: Mission) -> Iterator[Finding]:
    """Where a bot's fights end otherwise than the mission says, or sooner than its author meant."""
    for node in mission.time_limits:
        if node.number("timeLimitMs") < 1000:
            text = f"The mission ends after {node.get('timeLimitMs')} milliseconds, not seconds."
            yield node.finding("trap", text)
        elif ticks_allowed(node) == mission.time_limit and ticks_allowed(node) > MAX_TIME_LIMIT:
            yield node.finding("ignored", "A bot's fight stops after 365 days, before this limit.", "bots")
    if mission.role == 0 and not any(role.time_limit for role in mission.roles):
        seconds = DEFAULT_TIME_LIMIT // TICKS_PER_SECOND
        text = (
            f"There is no time limit, so a bot's fight stops after {seconds} s. "
            "In a script's mission, killing the mobs ends nothing."
        )
        yield mission.root.every("ServerSection/ServerHandlers")[0].finding("trap", text, "bots")
    for node in mission.handlers.every("AgentQuitFromReachingCommandQuota"):
        yield node.finding(
            "ignored", f"<{node.tag}> counts a script's commands. It never ends a bot's fight.", "bots"
        )
    for node in mission.handlers.every("AgentQuitFromCollectingItem"):
        yield node.finding(
            "ignored", f"<{node.tag}> ends a script's mission, but never a bot's fight.", "bots"
        )
    for node in _blocks(mission):
        if changing := {"air", "fire"}.intersection(node.attrib["type"].split()):
            text = f"Only {min(changing)} that is there at the start ends a bot's fight."
            yield node.finding("ignored", text, "bots")
    zones, start = _every_zone(mission), mission.stage.start
    if zones and _gap(start, zones[0]) <= 0:
        yield mission.handlers.finding(
            "trap", "The player starts on a block or at a position that ends the mission, so it ends at once."
        )
    elif len(zones) > MAX_ZONES:
        text = (
            f"The blocks that end the mission lie in more than {MAX_ZONES} patches. "
            f"Those over {_gap(start, zones[MAX_ZONES]):.0f} blocks from the start do not end a bot's fight."
        )
        yield mission.handlers.finding("ignored", text, "bots")


def _blocks(mission: Mission) -> list[Node]:
    return mission.handlers.every("AgentQuitFromTouchingBlockType/Block")


def _every_zone(mission: Mission) -> list[Zone]:
    """The nearest to the start first."""
    markers = mission.handlers.every("AgentQuitFromReachingPosition/Marker")
    zones = [Zone((*node.point(), *node.point()), node.number("tolerance")) for node in markers]
    side, below = PLAYER_WIDTH / 2 + TOUCH, PLAYER_HEIGHT + TOUCH
    zones += [
        Zone((x0 - side, y0 - below, z0 - side, x1 + side, y1 + TOUCH, z1 + side))
        for x0, y0, z0, x1, y1, z1 in _patches(mission)
    ]
    return sorted((zone for zone in zones if zone.radius >= 0), key=partial(_gap, mission.stage.start))


def _gap(place: Placement, zone: Zone) -> float:
    point = (place.x, place.y, place.z)
    nearest = [min(max(at, zone.box[axis]), zone.box[axis + 3]) for axis, at in enumerate(point)]
    return math.dist(point, nearest) - zone.radius


def _patches(mission: Mission) -> Iterator[Box]:
    """Boxes that together hold exactly the blocks that end the mission."""
    if not (blocks := _blocks(mission)):
        return
    landscape = mission.stage.landscape
    ends = np.array([any(describes(node, one) for node in blocks) for one in mission.terrain.materials])
    (x, y, z), (height, depth, width) = landscape.origin, landscape.cells.shape
    # The rim of one cell stands for the endless flat world.
    found = np.empty((height, depth + 2, width + 2), np.bool_)
    found[:] = ends[landscape.layers[y : y + height], None, None]
    found[:, 1:-1, 1:-1] = ends[landscape.cells]
    xs, zs = ([-math.inf, *range(low, low + size + 1), math.inf] for low, size in ((x, width), (z, depth)))
    for y0, y1, z0, z1, x0, x1 in _merged(found):
        yield xs[x0], y + y0, zs[z0], xs[x1], y + y1, zs[z1]
    other_levels = ends[landscape.layers] & ~np.isin(np.arange(WORLD_HEIGHT), range(y, y + height))
    for y0, y1 in _merged(other_levels):
        yield -math.inf, y0, -math.inf, math.inf, y1, math.inf


def _merged(found: NDArray[np.bool_]) -> Iterator[tuple[int, ...]]:
    """The true cells as boxes, each with a start and a stop for every axis."""
    if found.ndim == 1:
        yield from map(tuple, np.flatnonzero(np.diff(found, prepend=0, append=0)).reshape(-1, 2).tolist())
        return
    starts: dict[tuple[int, ...], int] = {}
    for index in range(len(found) + 1):
        parts = _merged(found[index]) if found[index : index + 1].any() else ()
        going_on = {part: starts.pop(part, index) for part in parts}
        yield from ((start, index, *part) for part, start in starts.items())
        starts = going_on
