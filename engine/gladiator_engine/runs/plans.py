"""From a user's options to the policy, the mission and the seed of a series of fights."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.builtin import built_in_bots
from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.files import load_bot, setting_path, with_settings
from gladiator_engine.bots.layout import check_same_meaning, layout_of
from gladiator_engine.bots.unused import unused_settings
from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.game.species import MOB_KEYS, study_mob_like
from gladiator_engine.missions.checking import notes_on
from gladiator_engine.missions.files import find_mission
from gladiator_engine.paths import user_path
from gladiator_engine.runs.folders import CHECKPOINT, POLICY_SUFFIX, list_runs
from gladiator_engine.runs.policies import SavedPolicy, load_policy
from gladiator_engine.runs.setup import Options, Setup
from gladiator_engine.runs.shipped import mission_like, shipped_policies
from gladiator_engine.runs.storage import reading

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
    warnings: tuple[str, ...] = ()  # notes that do not follow from the bot and the mission

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What the user must be told before the first fight."""
        bot = self.policy.bot
        unused = (f"{bot.name}: {text}" for text in unused_settings(bot, self.learning))
        scenario = self.setup.scenario()
        return *self.warnings, *notes_on(self.setup.mission, scenario), *unused, *_unknown_mobs(bot, scenario)


def plan_training(bot: str | Bot | None, options: Options) -> Plan:
    """A bot, by name or file, that starts from nothing."""
    bot = bot if isinstance(bot, Bot) else find_bot(DEFAULT_BOT if bot is None else bot)
    bot = with_settings(bot, options.settings)
    setup = _setup_for(bot, options)
    _check_agreement(bot, setup, options.settings)
    return Plan(Policy.untrained(bot), setup, _seed(options), True, (*options.settings,))


def plan_evaluation(source: str | SavedPolicy, options: Options) -> Plan:
    """A policy that fights without learning, by default as it was trained."""
    saved, policy_name = (source, "") if isinstance(source, SavedPolicy) else _named_policy(source, options)
    bot = retuned(saved.policy.bot, options.settings)
    if layout_of(bot).tables != saved.policy.layout.tables:
        raise GladiatorError("The features and actions of a bot cannot change once it has tables.")
    _check_used_in_evaluation(saved.policy.bot, bot, options.settings)
    setup, name = options.applied_to(saved.setup), source if isinstance(source, str) else ""
    _check_agreement(bot, setup, options.settings)
    policy = Policy(bot, saved.policy.cells)
    return Plan(policy, setup, _seed(options), False, (*options.settings,), name, policy_name)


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
    return _named_policy(name_or_path, options)[0]


def _named_policy(name_or_path: str, options: Options) -> tuple[SavedPolicy, str]:
    path = user_path(name_or_path)
    with reading(path):
        with suppress(FileNotFoundError, NotADirectoryError):
            path.stat()  # from Python 3.14, `exists` hides every reason that a path cannot be read
        exists, holds_policy = path.exists(), path.is_file() or (path / CHECKPOINT).exists()
    if path.suffix.casefold() == ".toml" or (not holds_policy and name_or_path.casefold() in built_in_bots()):
        return _ready_bot(name_or_path, options)
    if exists or path.suffix == POLICY_SUFFIX:
        return load_policy(path), name_or_path
    runs = [str(listing.folder) for listing in list_runs(path.parent) + list_runs()]
    raise unknown("policy", name_or_path, [*built_in_bots(), *runs[:50]])


def _ready_bot(name: str, options: Options) -> tuple[SavedPolicy, str]:
    bot = find_bot(name)
    setup = _setup_for(bot, options)
    if not bot.learns:
        return SavedPolicy(Policy.untrained(bot), setup), bot.name
    shipped = shipped_policies(name.casefold())
    if not shipped:
        raise GladiatorError(
            f"{name} has to be trained first. Run `gladiator train --bot {name}`, then name the run's folder."
        )
    like = mission_like(setup.scenario())
    nearest = max(shipped, key=lambda key: (key[0] == like, key[0] == bot.mission, key[1] == setup.rules))
    saved = load_policy(shipped[nearest])
    return SavedPolicy(saved.policy, setup, saved.fights, saved.epsilon), shipped[nearest].stem


def _unknown_mobs(bot: Bot, scenario: Scenario) -> Iterator[str]:
    """A policy's bins for the kinds of mob are those that there were when it was trained."""
    kinds = sorted({opponent.kind for lineup in scenario.lineups for opponent in lineup})
    for feature, kind in product(layout_of(bot).features, kinds):
        known = min(kind, len(feature.up_to)) if feature.measure == "any_mob" else study_mob_like(kind)
        if feature.measure in ("mob", "any_mob") and known != kind:
            yield f"{bot.name} has no bin for a {MOB_KEYS[kind]}, and takes it for a {MOB_KEYS[known]}."


def _check_used_in_evaluation(trained: Bot, bot: Bot, settings: Sequence[str]) -> None:
    for section, *key in _paths(settings):
        if section != "learner" or (key == ["rule"] and bot.learns != trained.learns):
            continue
        if key != ["epsilon"]:
            raise GladiatorError(
                f"Nothing is learned in watch or eval. Leave out {'.'.join(key) or section}."
            )
        if bot.learns and bot.learner.epsilon:
            raise GladiatorError("A trained policy is shown and scored in greedy fights. Leave out epsilon.")


def _check_agreement(bot: Bot, setup: Setup, settings: Sequence[str]) -> None:
    """A setting must not lose to an option, or to the game, without a word."""
    paths = _paths(settings)
    if ["rules"] in paths and bot.rules != setup.rules:
        raise GladiatorError(f"The fights are under {setup.rules} rules. Leave out --set rules={bot.rules}.")
    if ["mission"] in paths and find_mission(bot.mission) != setup.mission:
        raise GladiatorError(
            f"The fights are in {setup.mission.name}. Leave out --set mission={bot.mission}."
        )


def _paths(settings: Sequence[str]) -> list[list[str]]:
    return [setting_path(setting.partition("=")[0]) for setting in settings]


def _setup_for(bot: Bot, options: Options) -> Setup:
    mission = find_mission(bot.mission if options.mission is None else options.mission)
    return options.applied_to(Setup(mission, bot.rules))


def _seed(options: Options) -> int:
    return secrets.randbelow(1_000_000_000) if options.seed is None else options.seed
