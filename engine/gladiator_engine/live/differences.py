"""What sets each of several runs apart from the others of its bot and mission."""

import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import to_builtins

from gladiator_engine.bots.files import bot_from_data
from gladiator_engine.errors import GladiatorError
from gladiator_engine.runs.folders import CHECKPOINT
from gladiator_engine.runs.headers import PolicyHeader
from gladiator_engine.runs.storage import read_json, reading


def differences(folders: Iterable[Path]) -> dict[Path, str]:
    """For each readable run, its settings that not all such runs share, as in `mob=witch alpha=0.1`."""
    groups: defaultdict[tuple[str, str], dict[Path, list[str]]] = defaultdict(dict)
    for folder in folders:
        with suppress(GladiatorError), reading(folder), zipfile.ZipFile(folder / CHECKPOINT) as archive:
            header = read_json(archive, "policy.json", PolicyHeader)
            groups[str(header.bot.get("name")), header.setup.mission.name][folder] = [*_settings(header)]
    found: dict[Path, str] = {}
    for runs in groups.values():
        shared = set.intersection(*map(set, runs.values()))
        found |= {folder: " ".join(s for s in own if s not in shared) for folder, own in runs.items()}
    return found


def _settings(header: PolicyHeader) -> Iterator[str]:
    bot, setup = bot_from_data(header.bot), header.setup
    given = {"mob": setup.mobs, "count": setup.count, "rules": setup.rules}
    yield from (f"{key}={value}" for key, value in given.items() if value)
    yield from ["armed"] * setup.armed + ["jitter"] * setup.jitter
    yield from (f"{name}[{len(bins.labels)}]" for name, bins in header.bins.items())
    yield from (f"{name}.{action}" for name, table in bot.tables.items() for action in table.actions)
    yield from (f"reward.{part}={weight:g}" for part, weight in bot.reward.items())
    yield from (f"{key}={value}" for key, value in (bot.agent.settings if bot.agent else {}).items())
    for prefix, section in (("", bot.learner), ("timing.", bot.timing), ("aim.", bot.aim)):
        for key in section.__struct_fields__:
            yield f"{prefix}{key}={to_builtins(getattr(section, key))}".lower().removesuffix(".0")
