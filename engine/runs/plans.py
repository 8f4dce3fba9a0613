"""From a user's options to the policy, the mission and the seed of a series of fights."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.bots.builtin import built_in_bots
from engine.bots.definition import Bot
from engine.bots.files import load_bot, with_settings
from engine.bots.layout import check_same_meaning, layout_of
from engine.bots.policy import Policy
from engine.errors import GladiatorError, unknown
from engine.fights.scenario import Scenario
from engine.missions.files import find_mission
from engine.paths import user_path
from engine.runs.folders import CHECKPOINT, POLICY_SUFFIX, list_runs
from engine.runs.options import Options
from engine.runs.policies import SavedPolicy, load_policy
from engine.runs.setup import Setup
from engine.runs.shipped import shipped_policies
from engine.runs.storage import reading

DEFAULT_BOT = "general"
EVALUATION_FIGHTS = 100  # against each mob


@dataclass(frozen=True)
class Plan:
    policy: Policy
    setup: Setup
    seed: int
    learning: bool
    overrides: tuple[str, ...] = ()  # the settings that were applied to the bot
    source: str = ""  # the name or path of a policy that does not learn
    policy_name: str = ""  # which policy that is, as a built-in bot may ship with several
    notes: tuple[str, ...] = ()  # what the user must be told before the first fight


def plan_training(bot: str | Bot | None, options: Options) -> Plan:
    """A bot, by name or file, that starts from nothing."""
    bot = bot if isinstance(bot, Bot) else find_bot(DEFAULT_BOT if bot is None else bot)
    bot = with_settings(bot, options.settings)
    return Plan(Policy.untrained(bot), _setup_for(bot, options), _seed(options), True, (*options.settings,))


def plan_showing(source: str | SavedPolicy, options: Options) -> Plan:
    """A policy that fights without learning, by default as it was trained."""
    saved = source if isinstance(source, SavedPolicy) else find_policy(source, options)
    bot = retuned(saved.policy.bot, options.settings)
    if layout_of(bot).tables != saved.policy.layout.tables:
        raise GladiatorError("The features and actions of a bot cannot change once it has tables.")
    if bot.learns and bot.learner.epsilon not in (0, saved.policy.bot.learner.epsilon):
        raise GladiatorError("A trained policy is shown and scored in greedy fights. Leave out epsilon.")
    setup, name = options.applied_to(saved.setup), source if isinstance(source, str) else ""
    return Plan(Policy(bot, saved.policy.cells), setup, _seed(options), False, (*options.settings,), name)


def retuned(bot: Bot, settings: Sequence[str]) -> Bot:
    """With settings applied to a bot that has a policy. Its mission and rules only chose where it began."""
    changed = with_settings(bot, settings)
    if bot.learns:
        check_same_meaning(bot, changed)
    for key in ("mission", "rules"):
        if getattr(changed, key) != getattr(bot, key):
            raise GladiatorError(
                f"The setting {key} applies only to a new run. To watch or eval, use --{key}."
            )
    return changed


def evaluation_fights(scenario: Scenario) -> int:
    return EVALUATION_FIGHTS * len(scenario.lineups)


def find_bot(name_or_path: str) -> Bot:
    """A built-in bot or a bot file. What is often named in its place gets a remedy."""
    if name_or_path.casefold() in built_in_bots():
        return load_bot(name_or_path)
    path = user_path(name_or_path)
    with reading(path):
        trained = path.suffix.casefold() == POLICY_SUFFIX or (path / CHECKPOINT).exists()
        lacks_suffix = not path.exists() and Path(f"{path}.toml").is_file()
    if trained:
        raise GladiatorError(f"{path} is a policy, not a bot file. To train a run further, use --resume.")
    if lacks_suffix:
        raise unknown("bot", name_or_path, [f"{name_or_path}.toml"])
    return load_bot(name_or_path)


def find_policy(name_or_path: str, options: Options) -> SavedPolicy:
    """A run folder, a policy file, or a bot that needs no training or ships trained."""
    path = user_path(name_or_path)
    with reading(path):
        with suppress(FileNotFoundError, NotADirectoryError):
            path.stat()  # from Python 3.14, `exists` hides every reason that a path cannot be read
        exists, holds_policy = path.exists(), path.is_file() or (path / CHECKPOINT).exists()
    if path.suffix.casefold() == ".toml" or (not holds_policy and name_or_path.casefold() in built_in_bots()):
        return _ready_bot(name_or_path, options)
    if exists or path.suffix == POLICY_SUFFIX:
        return load_policy(path)
    runs = [str(listing.folder) for listing in list_runs(path.parent) + list_runs()]
    raise unknown("policy", name_or_path, [*built_in_bots(), *runs[:50]])


def _ready_bot(name: str, options: Options) -> SavedPolicy:
    bot = find_bot(name)
    setup = _setup_for(bot, options)
    if not bot.learns:
        return SavedPolicy(Policy.untrained(bot), setup)
    shipped = shipped_policies(name.casefold())
    if not shipped:
        raise GladiatorError(
            f"{name} has to be trained first. Run `gladiator train --bot {name}`, then name the run's folder."
        )
    # For a mission that it was not trained on, the policy of its own mission is the best guess.
    nearest = max(
        shipped, key=lambda key: (key[0] == setup.mission.name, key[0] == bot.mission, key[1] == setup.rules)
    )
    saved = load_policy(shipped[nearest])
    return SavedPolicy(saved.policy, setup, saved.fights, saved.epsilon)


def _setup_for(bot: Bot, options: Options) -> Setup:
    mission = find_mission(bot.mission if options.mission is None else options.mission)
    return options.applied_to(Setup(mission, bot.rules))


def _seed(options: Options) -> int:
    return secrets.randbelow(1_000_000_000) if options.seed is None else options.seed
