"""What may not differ when a run goes on."""

from pathlib import Path

from msgspec.structs import replace

from engine.bots.definition import Bot
from engine.bots.files import bot_from_data, with_settings
from engine.errors import GladiatorError
from engine.runs.folders import SETTINGS
from engine.runs.options import Options
from engine.runs.plans import find_bot
from engine.runs.saved import SavedRun
from engine.runs.storage import reading


def check_resumable(run: SavedRun, options: Options, bot: str | None) -> None:
    if not run.settings.learning:
        raise GladiatorError(f"{run.folder} holds an evaluation, which cannot be trained further.")
    was, wanted = run.saved.setup, options.applied_to(run.saved.setup)
    if options.seed not in (None, run.settings.seed):
        raise _refusal(run, "seed", str(run.settings.seed))
    if wanted.mission != was.mission:
        raise _refusal(run, "mission", was.mission.name)
    if wanted.rules != was.rules:
        raise _refusal(run, "rules", was.rules)
    if bot is not None:
        with reading(run.folder / SETTINGS):
            first = bot_from_data(run.settings.bot)
        if _wherever(with_settings(find_bot(bot), run.settings.overrides)) != _wherever(first):
            raise _refusal(run, "bot", first.name)


def _wherever(bot: Bot) -> Bot:
    """The path of a bot's mission depends on how the bot's own path was written."""
    return replace(bot, mission=Path(bot.mission).name)


def _refusal(run: SavedRun, option: str, value: str) -> GladiatorError:
    return GladiatorError(
        f"{run.folder} keeps the {option} that it began with ({value}), and --{option} differs from that. "
        f"Leave out --{option}, or start a new run."
    )
