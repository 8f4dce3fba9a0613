"""Who plays a mission's other agents: what `--versus` names, and what a run keeps of that."""

import io
import shlex
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from gladiator_engine.agents.policy import Policy
from gladiator_engine.errors import GladiatorError
from gladiator_engine.runs.carrying import (
    is_agent_file,
    missing_code,
    need_no_code,
    with_code,
    without_exploring,
)
from gladiator_engine.runs.finding import Learned, find_learned, named_policy, untrained_policy
from gladiator_engine.runs.folders import checkpoint_in
from gladiator_engine.runs.policies import SavedPolicy, policy_members, read_policy
from gladiator_engine.runs.setup import Options, Setup
from gladiator_engine.runs.storage import pack, read_member, reading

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


def _chosen_rivals(setup: Setup, options: Options, stored: Sequence[Rival]) -> tuple[Rival, ...]:
    """One for all the other agents, or one for each. By default those that were stored, or else itself."""
    others, wanted = len(setup.scenario().stage.others), options.versus
    if options.versus_from is not None and not any(map(_is_code, wanted)):
        raise GladiatorError("--versus-from is for a .py file. Name a run or a policy with --versus itself.")
    if wanted and not others:
        raise GladiatorError(
            f"{setup.mission.name} has one agent, so --versus has nobody to play. Use --mission pit."
        )
    if len(wanted) not in (0, 1, others):
        each = f", or once for each of its {others} other agents" * (others > 1)
        raise GladiatorError(f"For {setup.mission.name}, give --versus once{each}.")
    if wanted:
        return tuple(rival_from(setup, one, options.versus_from) for one in wanted)
    for rival in stored:
        if rival.saved and rival.saved.policy.bot.agent:
            raise GladiatorError(missing_code(rival.saved.policy.bot, _remedy(stored)))
    return tuple(stored or [Rival(SELF)]) if others else ()


def choose_rivals(setup: Setup, options: Options, stored: Sequence[Rival]) -> tuple[Rival, ...]:
    """The same names as before mean the run's own copies, whatever has become of the originals."""
    names = [_name_of(one) if isinstance(one, str) else None for one in options.versus]
    if not names or names != [rival.name for rival in stored] or options.versus_from is not None:
        return _chosen_rivals(setup, options, stored)
    rivals = list(stored)
    for index, rival in enumerate(stored):
        if rival.saved and rival.saved.policy.bot.agent:
            named, kept = _policy_of(setup, options.versus[index], None), rival.saved.policy
            policy = with_code(kept, named, rival.name) if kept.arrays else named
            rivals[index] = Rival(rival.name, replace(rival.saved, policy=policy))
    return tuple(rivals)


def rivals_in(path: Path, names: tuple[str, ...]) -> tuple[Rival, ...]:
    """Those that a run or its checkpoint keeps. A policy file has only their names, and gives none."""
    path = checkpoint_in(path) if path.is_dir() else path
    with reading(path), zipfile.ZipFile(path) as archive:
        members = versus_members(archive)
        whole = all(name == SELF or rival_member(index) in members for index, name in enumerate(names))
        return stored_rivals(names, members) if whole else ()


def _name_of(source: Any) -> str:
    if isinstance(source, str):
        return SELF if source.strip().casefold() == SELF else source
    policy = source.policy if isinstance(source, SavedPolicy) else source
    return f"{policy.bot.name} (from Python)"  # never to be taken for a built-in bot of that name


def rival_from(setup: Setup, source: Any, learned: Learned = None) -> Rival:
    """From what --versus and --versus-from give."""
    if (name := _name_of(source)) == SELF:
        return Rival(name)
    return Rival(name, SavedPolicy(_policy_of(setup, source, learned if _is_code(source) else None), setup))


def _is_code(source: Any) -> bool:
    return is_agent_file(source) if isinstance(source, str) else not isinstance(source, SavedPolicy)


def _remedy(stored: Sequence[Rival]) -> str:
    return "add " + " ".join(f"--versus {shlex.quote(rival.name)}" for rival in stored)


def _policy_of(setup: Setup, source: Any, learned: Learned) -> Policy:
    """As `eval` would play it. Of a built-in bot's policies, the one that suits the setup."""
    if isinstance(source, str) and not is_agent_file(source):
        source = named_policy(source, Options(), setup)[0]
        need_no_code(source.policy.bot, "use --versus {file} --versus-from RUN")
    elif isinstance(source, str):
        source = untrained_policy(source)
    if isinstance(source, SavedPolicy):
        policy = replace(source.policy.copy(), code=source.policy.code)
        if not policy.code:
            need_no_code(policy.bot, "give {file} as versus")
    else:
        policy = (
            source
            if learned is None
            else with_code(find_learned(learned, Options()).policy, source, str(learned))
        )
    return replace(policy, bot=without_exploring(policy.bot))
