"""From the names on the command line to entries. Nothing here runs an entry's code."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.builtin import built_in_bots
from gladiator_engine.bots.files import load_bot
from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.paths import user_path
from gladiator_engine.python_agents.loading import AgentFile
from gladiator_engine.ranking.terms import Terms
from gladiator_engine.runs.carrying import is_agent_file, need_no_code
from gladiator_engine.runs.finding import find_policy
from gladiator_engine.runs.folders import CHECKPOINT, POLICY_SUFFIX
from gladiator_engine.runs.policies import load_policy
from gladiator_engine.runs.setup import Options
from gladiator_engine.runs.shipped import shipped_policies
from gladiator_engine.runs.storage import reading

MOST_ENTRIES = 1000
_DEPTH = 2  # a folder of submissions, and a student's folder in it


@dataclass(frozen=True)
class Entry:
    name: str
    policies: tuple[Policy, ...] = ()  # for each mission; of an agent in Python, what it has learned
    agent: AgentFile | None = None
    files: dict[str, bytes] = field(default_factory=dict)  # those beside the agent that its text names
    learned: str | None = None  # where the agent's policy came from
    error: str | None = None


@dataclass(frozen=True)
class _Source:
    path: Path
    named: bool = True  # and not merely found in a folder
    learned: Path | None = None  # as given after `=`


def read_entries(names: Sequence[str], terms: Terms) -> list[Entry]:
    """A name of nothing is refused. A file that cannot be used is an entry that has failed."""
    bots = dict.fromkeys(name.casefold() for name in names if _is_built_in(name))
    sources = _merged([source for name in names if not _is_built_in(name) for source in _sources_of(name)])
    if not 0 < len(bots) + len(sources) <= MOST_ENTRIES:
        raise GladiatorError(f"Name from 1 to {MOST_ENTRIES:,} entries, as in: gladiator rank charge random")
    return [_built_in(name, terms) for name in bots] + [_entry_of(source, terms) for source in sources]


def _is_built_in(name: str) -> bool:
    return name.casefold() in built_in_bots() and not _is_run(user_path(name))


def _is_run(path: Path) -> bool:
    return os.path.isfile(path / CHECKPOINT)  # noqa: PTH113  (which is false for a folder that is shut)


def _sources_of(name: str) -> Iterator[_Source]:
    path, (code, _, learned) = user_path(name), name.partition("=")
    if os.path.lexists(path):
        yield from _within(path, _DEPTH) if path.is_dir() and not _is_run(path) else [_Source(path)]
    elif learned and is_agent_file(code):
        for missing in (part for part in (code, learned) if not user_path(part).exists()):
            raise GladiatorError(f"{name}: there is no {missing}.")
        yield _Source(user_path(code), learned=user_path(learned))
    elif matches := sorted(glob.glob(str(path))):  # noqa: PTH207  (Windows leaves patterns to the program)
        yield from (source for match in matches for source in _sources_of(match))
    else:
        raise unknown("entry", name, [*built_in_bots(), *map(str, sorted(path.parent.glob("[!.]*"))[:50])])


def _within(folder: Path, depth: int) -> list[_Source]:
    """A folder with nothing to rank stands for itself, so that no student goes missing from the table."""
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__")))
    except OSError:
        paths = []
    # A TOML file of the same name as one of these lists a mission's opponents, or is what a policy began as.
    taken = {path.stem for path in paths if path.suffix.casefold() in (".xml", POLICY_SUFFIX)}
    found = []
    for path in paths:
        suffix = path.suffix.casefold()
        if (
            _is_run(path)
            or suffix in (".py", POLICY_SUFFIX)
            or (suffix == ".toml" and path.stem not in taken)
        ):
            found.append(_Source(path, named=False))
        elif depth > 1 and path.is_dir():
            found += _within(path, depth - 1)
    return found or [_Source(folder, named=False)]


def _merged(sources: list[_Source]) -> list[_Source]:
    """Each once, and without what belongs to an agent."""
    unique: dict[tuple[str, str | None], _Source] = {}
    for source in sorted(sources, key=lambda source: not source.named):
        key = os.path.realpath(source.path), os.path.realpath(source.learned) if source.learned else None
        unique.setdefault(key, source)
    owned, unnamed = set(), {path: one.path for (path, _), one in unique.items() if not one.named}
    for source in (source for source in unique.values() if is_agent_file(source.path.name)):
        agent = source.path
        if source.learned:
            owned |= {os.path.realpath(part) for part in (agent, source.learned)} & unnamed.keys()
        else:
            owned |= {
                os.path.realpath(part) for part in (*_learned_beside(agent), agent.with_suffix(".toml"))
            }
        if source.named:
            owned |= {real for real, path in unnamed.items() if _uses(agent, path)}
    return [source for (path, learned), source in unique.items() if learned or path not in owned]


def _uses(agent: Path, other: Path) -> bool:
    """Whether it lies beside the agent, which imports it or names it."""
    stem, name = (re.escape(os.fsencode(text)) for text in (other.stem, other.name))
    pattern = rb"(import|from) [\w, ]*\b%b\b|[\"']%b[\"'/]" % (stem, name)
    with suppress(OSError):
        return other.parent == agent.parent and bool(re.search(pattern, agent.read_bytes()))
    return False


def _learned_beside(agent: Path) -> list[Path]:
    """The policy files and runs of the same name, in any letter case."""
    names = (agent.stem.casefold(), f"{agent.stem}{POLICY_SUFFIX}".casefold())
    beside = sorted(path for path in agent.parent.glob("*") if path.name.casefold() in names)
    return [path for path in beside if _is_run(path) or path.suffix.casefold() == POLICY_SUFFIX]


def _built_in(name: str, terms: Terms) -> Entry:
    """Of a bot that ships with several policies, each mission gets the one that `eval` would play."""
    bot = load_bot(name)
    if not shipped_policies(name):
        return _of_bot(name, Policy.untrained(bot), terms)
    options = (
        Options(mission=mission, rules=setup.rules, mob=setup.mobs, count=setup.count)
        for mission, setup in zip(terms.missions, terms.setups, strict=True)
    )
    return Entry(name, tuple(find_policy(name, one).policy for one in options))


def _of_bot(name: str, policy: Policy, terms: Terms) -> Entry:
    if policy.bot.learns and not terms.budget:
        return Entry(name, error="It has learned nothing. Name its run, or train every entry with --budget.")
    return Entry(name, (policy,) * len(terms.setups))


def _entry_of(source: _Source, terms: Terms) -> Entry:
    path = source.path
    name = f"{path}={source.learned}" if source.learned else str(path)
    try:
        if is_agent_file(path.name):
            return _of_agent(name, source, terms)
        if path.suffix.casefold() == ".toml":
            return _of_bot(name, Policy.untrained(load_bot(name)), terms)
        if path.is_dir() and not _is_run(path):
            raise GladiatorError("This folder holds no run, policy, bot file or agent.")
        policy = load_policy(path).policy
        need_no_code(policy.bot, f"name {{file}}={name} as one entry")
        return Entry(name, (policy,) * len(terms.setups))
    except GladiatorError as error:
        return Entry(name, error=str(error))


def _of_agent(name: str, source: _Source, terms: Terms) -> Entry:
    path = source.path
    if not source.named:
        raise GladiatorError(f"Code runs only from a file that you name. Add {path}, or a pattern with *.py.")
    agent = AgentFile.read(str(path))
    with reading(path.parent):
        beside = (one for one in path.parent.iterdir() if os.fsencode(one.name) in agent.source)
        files = {one.name: one.read_bytes() for one in beside if one.is_file()}
    found = [] if terms.budget else [source.learned] if source.learned else _learned_beside(path)
    if not found:
        return Entry(name, (), agent, files)
    if len(found) > 1:
        raise GladiatorError(f"Both {found[0]} and {found[1]} could be what it learned. Write {path}=RUN.")
    return Entry(name, (load_policy(found[0]).policy,) * len(terms.setups), agent, files, str(found[0]))
