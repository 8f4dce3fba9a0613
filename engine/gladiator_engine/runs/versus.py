"""From `--versus`, or from what a run has stored, to the rivals of a plan."""

import shlex
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from gladiator_engine.errors import GladiatorError
from gladiator_engine.runs.carrying import is_agent_file, missing_code, with_code
from gladiator_engine.runs.folders import checkpoint_in
from gladiator_engine.runs.policies import SavedPolicy
from gladiator_engine.runs.rivals import SELF, Rival, rival_member, stored_rivals, versus_members
from gladiator_engine.runs.setup import Options, Setup
from gladiator_engine.runs.storage import reading

Finder = Callable[[Any, Any], SavedPolicy]  # from what --versus and --versus-from give


def choose_rivals(
    setup: Setup, options: Options, find: Finder, stored: Sequence[Rival] = ()
) -> tuple[Rival, ...]:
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
        return tuple(_rival(one, options.versus_from, find) for one in wanted)
    for rival in stored:
        if rival.saved and rival.saved.policy.bot.agent:
            raise GladiatorError(missing_code(rival.saved.policy.bot, _remedy(stored)))
    return tuple(stored or [Rival(SELF)]) if others else ()


def resumed_rivals(
    setup: Setup, options: Options, find: Finder, stored: Sequence[Rival]
) -> tuple[Rival, ...]:
    """The same names as before mean the run's own copies, whatever has become of the originals."""
    names = [name_of(one) if isinstance(one, str) else None for one in options.versus]
    if not names or names != [rival.name for rival in stored] or options.versus_from is not None:
        return choose_rivals(setup, options, find, stored)
    rivals = list(stored)
    for index, rival in enumerate(stored):
        if rival.saved and rival.saved.policy.bot.agent:
            named, kept = find(options.versus[index], None).policy, rival.saved.policy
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


def name_of(source: Any) -> str:
    if isinstance(source, str):
        return SELF if source.strip().casefold() == SELF else source
    policy = source.policy if isinstance(source, SavedPolicy) else source
    return f"{policy.bot.name} (from Python)"  # never to be taken for a built-in bot of that name


def _rival(source: Any, learned: Any, find: Finder) -> Rival:
    name = name_of(source)
    return Rival(name, None if name == SELF else find(source, learned if _is_code(source) else None))


def _is_code(source: Any) -> bool:
    return is_agent_file(source) if isinstance(source, str) else not isinstance(source, SavedPolicy)


def _remedy(stored: Sequence[Rival]) -> str:
    return "add " + " ".join(f"--versus {shlex.quote(rival.name)}" for rival in stored)
