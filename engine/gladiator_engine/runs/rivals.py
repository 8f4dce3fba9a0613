"""Who plays a mission's other agents: what `--versus` names, and what a run keeps of that."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from gladiator_engine.runs.policies import SavedPolicy, policy_members, read_policy
from gladiator_engine.runs.storage import pack, read_member

SELF = "self"
FOLDER = "versus/"  # within a checkpoint
MAX_BYTES = 3 << 30

Members = Mapping[str, bytes]
NO_MEMBERS: Members = {}


@dataclass(frozen=True)
class Rival:
    """An opponent or an ally. It never learns, and a run keeps a copy of it, though not of its code."""

    name: str
    saved: SavedPolicy | None = None  # None for the agent itself

    @cached_property
    def packed(self) -> bytes:
        assert self.saved
        return pack(policy_members(self.saved))


def unpack(content: bytes) -> SavedPolicy:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return read_policy(archive)


def rival_member(index: int) -> str:
    return f"{FOLDER}{index + 1}.policy"


def stored_rivals(names: tuple[str, ...], members: Members) -> tuple[Rival, ...]:
    """Call it within `reading`."""
    return tuple(
        Rival(name, None if name == SELF else unpack(members[rival_member(index)]))
        for index, name in enumerate(names)
    )


def versus_members(archive: zipfile.ZipFile) -> dict[str, bytes]:
    found = [member for member in archive.infolist() if member.filename.startswith(FOLDER)]
    if sum(member.file_size for member in found) > MAX_BYTES:
        raise ValueError("its opponents are too large")
    return {member.filename: read_member(archive, member.filename, MAX_BYTES) for member in found}
