"""Writing replay files. They hold the frames themselves, so they outlast any change to the simulator."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.frames import Frame
from gladiator_engine.runs.setup import Setup
from gladiator_engine.runs.storage import encode, write_archive, writing

SUFFIX = ".replay"
FOLDER = "replays"
LATEST = f"latest{SUFFIX}"  # of an agent in Python, whose fights cannot be shown without its code
LATEST_TICKS = 600  # of a longer fight, it has the end
MAX_FRAME_BYTES = 200 << 20


class ReplayHeader(msgspec.Struct, frozen=True):
    bot: dict[str, Any]
    setup: Setup
    reason: str
    mob: str


def write_replay(path: Path, header: ReplayHeader, frames: Iterable[Frame]) -> None:
    packed, size = [], 0
    for frame in frames:
        packed.append(msgspec.Raw(msgspec.msgpack.encode(frame)))
        if (size := size + len(packed[-1])) > MAX_FRAME_BYTES - 8:
            raise GladiatorError(
                f"This fight is too long to save: a replay may have {MAX_FRAME_BYTES >> 20} MB."
            )
    with writing(path.parent):
        path.parent.mkdir(exist_ok=True)
    write_archive(path, {"replay.json": encode(header), "frames.msgpack": msgspec.msgpack.encode(packed)}, 6)
