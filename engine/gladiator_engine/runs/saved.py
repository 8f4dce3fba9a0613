"""A run as it stood at its last checkpoint. Reading takes no lock, so another process may be training it."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.files import bot_from_data, with_settings
from gladiator_engine.errors import GladiatorError
from gladiator_engine.runs.carrying import need_no_code, with_code
from gladiator_engine.runs.finding import untrained_policy
from gladiator_engine.runs.folders import LOG, SETTINGS, checkpoint_in
from gladiator_engine.runs.headers import Progress, RunSettings
from gladiator_engine.runs.log import FightLog
from gladiator_engine.runs.policies import SavedPolicy, read_policy
from gladiator_engine.runs.rivals import Members, versus_members
from gladiator_engine.runs.setup import Options
from gladiator_engine.runs.storage import load_json, read_json, reading


@dataclass(frozen=True)
class SavedRun:
    folder: Path
    settings: RunSettings
    progress: Progress
    saved: SavedPolicy
    log: FightLog
    versus: Members  # its rivals and its pool, still packed


def read_run(folder: Path) -> SavedRun:
    checkpoint = checkpoint_in(folder)
    settings = load_json(folder / SETTINGS, RunSettings)
    with reading(checkpoint), zipfile.ZipFile(checkpoint) as archive:
        progress = read_json(archive, "progress.json", Progress)
        log = FightLog.read(folder / LOG, archive, progress)
        return SavedRun(folder, settings, progress, read_policy(archive), log, versus_members(archive))


def resumed_policy(run: SavedRun, options: Options, bot: str | None, *, in_minecraft: bool) -> Policy:
    """Refuses what may not differ when a run goes on. Minecraft brings its own rules."""
    if not run.settings.learning:
        raise GladiatorError(f"{run.folder} holds an evaluation, which cannot be trained further.")
    was, wanted = run.saved.setup, options.applied_to(run.saved.setup)
    if options.seed not in (None, run.settings.seed):
        raise _refusal(run, "seed", str(run.settings.seed))
    if wanted.mission != was.mission:
        if options.mission is None:
            raise GladiatorError(f"{run.folder} has one agent. For --versus, start a new run with --from.")
        raise _refusal(run, "mission", was.mission.name)
    if wanted.rules != was.rules and not in_minecraft:
        raise _refusal(run, "rules", was.rules)
    policy = run.saved.policy
    if bot is None:
        need_no_code(policy.bot, "add --bot {file}")
        return policy
    with reading(run.folder / SETTINGS):
        first = bot_from_data(run.settings.bot)
    named = untrained_policy(bot)
    if _comparable(with_settings(named.bot, run.settings.overrides), first) != _comparable(first, named.bot):
        raise _refusal(run, "bot", first.name)
    return with_code(policy, named, str(run.folder)) if named.code else policy


def _comparable(bot: Bot, other: Bot) -> Bot:
    """The path of a bot's mission depends on how the bot's own path was written, and code may be edited."""
    if bot.agent and other.agent:
        shared = {key: value for key, value in bot.agent.settings.items() if key in other.agent.settings}
        about = replace(bot.agent, file="", checksum=0, has_values=False, settings=shared)
        bot = replace(bot, name="", agent=about)
    return replace(bot, mission=Path(bot.mission).name)


def _refusal(run: SavedRun, option: str, value: str) -> GladiatorError:
    return GladiatorError(
        f"{run.folder} keeps the {option} that it began with ({value}), and --{option} differs from that. "
        f"Leave out --{option}, or start a new run."
    )
