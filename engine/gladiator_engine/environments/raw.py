"""The observation "raw": what Malmo reports, as a dictionary of plain Python values."""

import math
import string
from functools import lru_cache
from operator import itemgetter
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from gladiator_engine.bots.state import Memory
from gladiator_engine.compiled.angles import exact_yaw_towards
from gladiator_engine.compiled.records import raw
from gladiator_engine.game.grid import CELL_BITS, CELLS, LEVELS, column_indexes
from gladiator_engine.game.items import HOTBAR_SLOTS, ITEMS
from gladiator_engine.game.observation import (
    GRID_RANGE,
    GRID_SIDE,
    PROJECTILES,
    Observation,
    SeenMob,
    SeenProjectile,
)
from gladiator_engine.game.species import MOB_KEYS

Raw = dict[str, Any]

_PLACE, _MOTION = ("x", "y", "z"), ("vx", "vy", "vz")
_FLOATS = (*_PLACE, *_MOTION, "yaw", "pitch", "life")
_COUNTS = ("tick", "food", "arrows")
_LARGEST = 1 << 40
_SHIFTS = CELL_BITS * np.arange(LEVELS, dtype=np.int32)[:, None, None]
_CELL_NUMBERS = np.zeros(1 << CELL_BITS, np.uint8)
_CELL_NUMBERS[list(CELLS.values())] = range(len(CELLS))
_CELL_KINDS = 16  # with room for more


class _Number(spaces.Box):
    """A Box of one number, which may be a plain float."""

    def contains(self, x: Any) -> bool:
        return super().contains(np.asarray(x))


def raw_space() -> spaces.Dict:
    def numbers(*names: str) -> dict[str, spaces.Space[Any]]:
        return {name: _Number(-_LARGEST, _LARGEST, (), np.float64) for name in names}

    def counts(*names: str) -> dict[str, spaces.Space[Any]]:
        return {name: spaces.Discrete(_LARGEST) for name in names}

    def word() -> spaces.Text:
        return spaces.Text(40, charset=f"{string.ascii_lowercase}{string.digits}_")

    def things(**more: spaces.Space[Any]) -> spaces.Sequence:
        parts = numbers(*_PLACE, *_MOTION, "distance", "bearing")
        return spaces.Sequence(spaces.Dict(kind=word(), **parts, **more))  # type: ignore[arg-type]

    side = 2 * GRID_RANGE + 1
    return spaces.Dict(
        numbers(*_FLOATS)
        | counts(*_COUNTS, "target")
        | {
            "slot": spaces.Discrete(HOTBAR_SLOTS),
            "hotbar": spaces.Tuple(word() for _ in range(HOTBAR_SLOTS)),
            "mobs": things(**counts("id"), **numbers("life")),
            "allies": things(**counts("id"), **numbers("life")),
            "projectiles": things(),
            "cell": spaces.Box(-_LARGEST, _LARGEST, (3,), np.int64),
            "grid": spaces.Box(0, _CELL_KINDS - 1, (LEVELS, side, side), np.uint8),
        }
    )


def raw_observation(memory: Memory, seen: Observation) -> Raw:
    fields = raw(seen)
    own: Raw = {name: float(fields[name]) for name in _FLOATS} | {name: int(fields[name]) for name in _COUNTS}
    own["yaw"] = _wrapped(own["yaw"])
    mobs: list[Raw] = []
    allies: list[Raw] = []
    tracks = raw(memory.history.mobs)
    for slot, row in enumerate(fields["mobs"][: fields["mob_slots"]].tolist()):
        mob = dict(zip(SeenMob.dtype.names or (), row, strict=True))
        if mob["id"] and mob["life"] > 0:
            mob |= {name: tracks[name].item(slot) for name in _MOTION}
            (allies if mob["ally"] else mobs).append(_thing(own, mob, MOB_KEYS, "id", "life"))
    projectiles = [
        _thing(own, dict(zip(SeenProjectile.dtype.names or (), row, strict=True)), PROJECTILES)
        for row in fields["projectiles"][: fields["projectile_count"]].tolist()
    ]
    x, y, z = seen.cell_x, seen.cell_y, seen.cell_z
    columns = fields["grid"].take(_columns_round(x % GRID_SIDE, z % GRID_SIDE))
    return own | {
        "slot": int(memory.slot),
        "hotbar": tuple(ITEMS[item].name for item in fields["hotbar"].tolist()),
        "target": int(memory.target_id),
        "mobs": tuple(sorted(mobs, key=itemgetter("distance"))),
        "allies": tuple(sorted(allies, key=itemgetter("distance"))),
        "projectiles": tuple(sorted(projectiles, key=itemgetter("distance"))),
        "cell": np.array((x, y, z), np.int64),
        "grid": _CELL_NUMBERS.take(columns >> _SHIFTS & len(_CELL_NUMBERS) - 1),
    }


def _thing(own: Raw, fields: Raw, kinds: tuple[str, ...], *more: str) -> Raw:
    dx, dy, dz = fields["x"] - own["x"], fields["y"] - own["y"], fields["z"] - own["z"]
    return {
        "kind": kinds[fields["kind"]],
        **{name: fields[name] for name in (*more, *_PLACE, *_MOTION)},
        "distance": math.hypot(dx, dy, dz),
        "bearing": _wrapped(exact_yaw_towards(dx, dz) - own["yaw"]),
    }


def _wrapped(degrees: float) -> float:
    return math.remainder(degrees, 360)


@lru_cache(GRID_SIDE**2)
def _columns_round(x: int, z: int) -> NDArray[Any]:
    return column_indexes(x, z)
