"""From a user's options to the policy, the mission and the seed of a series of fights."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product
from pathlib import Path
from typing import Any

from msgspec import structs

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.builtin import built_in_bots
from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.files import load_bot, setting_path, with_settings
from gladiator_engine.bots.layout import check_same_meaning, layout_of
from gladiator_engine.bots.unused import unused_settings
from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.game.species import MOB_KEYS, PLAYER_KIND, study_mob_like
from gladiator_engine.missions.checking import notes_on
from gladiator_engine.missions.files import find_mission
from gladiator_engine.paths import user_path
from gladiator_engine.python_agents.agent import defines
from gladiator_engine.runs.carrying import (
    carry_over,
    is_agent_file,
    need_no_code,
    need_no_network,
    with_code,
    without_exploring,
)
from gladiator_engine.runs.folders import CHECKPOINT, POLICY_SUFFIX, list_runs
from gladiator_engine.runs.policies import SavedPolicy, load_policy
from gladiator_engine.runs.rivals import SELF, Rival
from gladiator_engine.runs.setup import PIT, Options, Setup
from gladiator_engine.runs.shipped import mission_like, shipped_policies
from gladiator_engine.runs.storage import reading
from gladiator_engine.runs.versus import resumed_rivals, rivals_in

DEFAULT_BOT = "general"
DEFAULT_RIVAL = "fencer"  # in the pit, except in training
EVALUATION_FIGHTS = 100  # against each mob

Learned = str | SavedPolicy | None  # as --from names it


@dataclass(frozen=True)
class Plan:
    policy: Policy
    setup: Setup
    seed: int
    learning: bool
    overrides: tuple[str, ...] = ()  # the settings that were applied to the bot
    source: str = ""  # the name or path of the policy that it plays, or starts from
    policy_name: str = ""  # which policy that is, as a built-in bot may ship with several
    warnings: tuple[str, ...] = ()  # notes that do not follow from the bot and the mission
    rivals: tuple[Rival, ...] = ()  # one for all the mission's other agents, or one each; by default, itself

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What the user must be told before the first fight."""
        bot = self.policy.bot
        unused = tuple(f"{bot.name}: {text}" for text in unused_settings(bot, self.learning))
        scenario = self.setup.scenario()
        if self.learning and bot.learns and self.policy.code and not defines(self.policy.code, "state"):
            unused = (*unused, f"{bot.name} has no state and restore, so what it learns is not saved.")
        return *self.warnings, *notes_on(self.setup.mission, scenario), *unused, *_unknown_mobs(bot, scenario)


def plan_training(source: str | Bot | Policy | None, options: Options, start_from: Learned = None) -> Plan:
    """A bot or an agent in Python, which starts from nothing or from what another has learned."""
    if isinstance(source, Bot):
        source = Policy.untrained(source)
    elif not isinstance(source, Policy):
        if source is None and start_from is not None:
            source = Policy.untrained(_saved(start_from, options).policy.bot)
            need_no_code(source.bot, "add --bot {file}")
        else:
            source = untrained_policy(DEFAULT_BOT if source is None else source)
    bot = with_settings(source.bot, options.settings)
    setup, policy = _setup_for(bot, options), Policy.untrained(bot, source.code)
    _check_agreement(bot, setup, options.settings)
    name = start_from if isinstance(start_from, str) else ""
    if start_from is not None:
        carry_over(_saved(start_from, options, setup).policy, policy, name or "That policy")
    return _with_rivals(Plan(policy, setup, _seed(options), True, (*options.settings,), name), options)


def plan_evaluation(source: str | SavedPolicy | Policy, options: Options, start_from: Learned = None) -> Plan:
    """A policy that fights without learning, by default as it was trained."""
    name = source if isinstance(source, str) else ""
    warnings: tuple[str, ...] = ()
    if isinstance(source, Policy) or is_agent_file(name):
        agent = source if isinstance(source, Policy) else untrained_policy(name)
        saved, policy_name = SavedPolicy(agent, _setup_for(agent.bot, options)), name
        if start_from is not None:
            learned, policy_name = (
                _saved(start_from, options),
                start_from if isinstance(start_from, str) else "",
            )
            saved = replace(learned, policy=with_code(learned.policy, agent, policy_name or "That policy"))
        elif agent.bot.learns and name:
            warnings = (f"{name} has learned nothing yet. To play what it learned in a run, add --from RUN.",)
    elif start_from is not None:
        raise GladiatorError("Here --from is for a .py file. To play a run or a policy, name it by itself.")
    else:
        saved, policy_name = (
            (source, "") if isinstance(source, SavedPolicy) else _named_policy(source, options)
        )
        if not saved.policy.code:
            need_no_code(saved.policy.bot, f"name {{file}} in its place, with --from {name or 'POLICY'}")
    bot = retuned(without_exploring(saved.policy.bot), options.settings)
    if layout_of(bot).tables != saved.policy.layout.tables:
        raise GladiatorError("The features and actions of a bot cannot change once it has tables.")
    _check_used_in_evaluation(saved.policy.bot, bot, options.settings)
    setup = options.applied_to(saved.setup)
    _check_agreement(bot, setup, options.settings)
    policy = replace(saved.policy, bot=bot)
    plan = Plan(policy, setup, _seed(options), False, (*options.settings,), name, policy_name, warnings)
    return _with_rivals(plan, options, start_from if isinstance(start_from, str) else name)


def find_rival(setup: Setup, source: Any, learned: Learned) -> SavedPolicy:
    """As `eval` would play it. Of a built-in bot's policies, the one that suits the setup."""
    if isinstance(source, str) and not is_agent_file(source):
        source = _named_policy(source, Options(), setup)[0]
        need_no_code(source.policy.bot, "use --versus {file} --versus-from RUN")
    elif isinstance(source, str):
        source = untrained_policy(source)
    if isinstance(source, SavedPolicy):
        policy = replace(source.policy.copy(), code=source.policy.code)
        if not policy.code:
            need_no_code(policy.bot, "give {file} as versus")
    else:
        policy = (
            source if learned is None else with_code(_saved(learned, Options()).policy, source, str(learned))
        )
    return SavedPolicy(replace(policy, bot=without_exploring(policy.bot)), setup)


def _with_rivals(plan: Plan, options: Options, run: str = "") -> Plan:
    """`run` is where the policy came from, which may keep those that it was trained against."""
    names, find, stored = plan.setup.versus, partial(find_rival, plan.setup), tuple[Rival, ...]()
    names_its_code = tuple(options.versus) == names and any(map(is_agent_file, names))
    if names and (names_its_code or not options.versus):
        with reading(path := user_path(run)):
            is_file = bool(run) and (path.is_file() or (path / CHECKPOINT).exists())
        stored = rivals_in(path, names) if is_file else ()
        if not stored and all(name == SELF or name in built_in_bots() for name in names):
            stored = tuple(Rival(name, None if name == SELF else find(name, None)) for name in names)
    warnings = plan.warnings
    if not (plan.learning or options.versus or stored) and plan.setup.mission == find_mission(PIT):
        stored = (Rival(DEFAULT_RIVAL, find(DEFAULT_RIVAL, None)),)
        warnings += (f"{DEFAULT_RIVAL} plays the other side. To choose another, use --versus.",)
    rivals = resumed_rivals(plan.setup, options, find, stored)
    if rivals and not (options.versus or stored):
        warnings += (f"{plan.policy.bot.name} plays the other side too. To choose another, use --versus.",)
    for rival in rivals:
        if rival.saved and (other := rival.saved.policy).code and other.bot.learns and not other.arrays:
            if is_agent_file(rival.name):
                warnings += (f"{rival.name} has learned nothing yet. Add --versus-from RUN.",)
    setup = structs.replace(plan.setup, versus=tuple(rival.name for rival in rivals))
    return replace(plan, setup=setup, rivals=rivals, warnings=warnings)


def retuned(bot: Bot, settings: Sequence[str]) -> Bot:
    """With settings applied to a bot that has a policy. Its mission and rules only chose where it began."""
    changed = with_settings(bot, settings)
    if bot.is_network and changed.learner != bot.learner:
        raise GladiatorError(f"A neural network plays {bot.name}, so it has no learner's settings to change.")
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


def untrained_policy(name_or_path: str) -> Policy:
    """Of a built-in bot, a bot file or an agent's .py file, which this runs."""
    if not is_agent_file(name_or_path):
        return Policy.untrained(find_bot(name_or_path))
    from gladiator_engine.python_agents.loading import AgentFile

    return AgentFile.read(name_or_path).policy()


def _saved(source: str | SavedPolicy, options: Options, setup: Setup | None = None) -> SavedPolicy:
    """Among a built-in bot's policies, the one for those options."""
    if isinstance(source, SavedPolicy):
        return source
    return find_policy(source, replace(options, rules=setup.rules) if setup else options)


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


def _named_policy(name_or_path: str, options: Options, setup: Setup | None = None) -> tuple[SavedPolicy, str]:
    path = user_path(name_or_path)
    with reading(path):
        with suppress(FileNotFoundError, NotADirectoryError):
            path.stat()  # from Python 3.14, `exists` hides every reason that a path cannot be read
        exists, holds_policy = path.exists(), path.is_file() or (path / CHECKPOINT).exists()
    if is_agent_file(name_or_path):
        raise GladiatorError(f"{path} is code, not what it has learned. Name a run or a policy file here.")
    if path.suffix.casefold() == ".toml" or (not holds_policy and name_or_path.casefold() in built_in_bots()):
        return _ready_bot(name_or_path, options, setup)
    if exists or path.suffix == POLICY_SUFFIX:
        return load_policy(path), name_or_path
    runs = [str(listing.folder) for listing in list_runs(path.parent) + list_runs()]
    raise unknown("policy", name_or_path, [*built_in_bots(), *runs[:50]])


def _ready_bot(name: str, options: Options, setup: Setup | None) -> tuple[SavedPolicy, str]:
    bot = find_bot(name)
    setup = setup or _setup_for(bot, options)
    if not (shipped := shipped_policies(name.casefold())):
        need_no_network(bot)
        if not bot.learns:
            return SavedPolicy(Policy.untrained(bot), setup), bot.name
        raise GladiatorError(
            f"{name} has to be trained first. Run `gladiator train --bot {name}`, then name the run's folder."
        )
    scenario = setup.scenario()
    wanted = [PIT] * scenario.against_players + [mission_like(scenario), bot.mission]
    nearest = max(shipped, key=lambda key: (*(key[0] == name for name in wanted), key[1] == setup.rules))
    saved = load_policy(shipped[nearest])
    return SavedPolicy(saved.policy, setup, saved.fights, saved.epsilon), shipped[nearest].stem


def _unknown_mobs(bot: Bot, scenario: Scenario) -> Iterator[str]:
    """A policy's bins for the kinds of mob are those that there were when it was trained."""
    kinds = sorted({opponent.kind for lineup in scenario.lineups for opponent in lineup})
    for feature, kind in product(layout_of(bot).features, kinds + [PLAYER_KIND] * scenario.against_players):
        known = min(kind, len(feature.up_to)) if feature.measure == "any_mob" else study_mob_like(kind)
        if feature.measure in ("mob", "any_mob") and known != kind:
            yield f"{bot.name} has no bin for a {MOB_KEYS[kind]}, and takes it for a {MOB_KEYS[known]}."


def _check_used_in_evaluation(trained: Bot, bot: Bot, settings: Sequence[str]) -> None:
    for section, *key in _paths(bot, settings):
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
    paths = _paths(bot, settings)
    if ["rules"] in paths and bot.rules != setup.rules:
        raise GladiatorError(f"The fights are under {setup.rules} rules. Leave out --set rules={bot.rules}.")
    if ["mission"] in paths and find_mission(bot.mission) != setup.mission:
        raise GladiatorError(
            f"The fights are in {setup.mission.name}. Leave out --set mission={bot.mission}."
        )


def _paths(bot: Bot, settings: Sequence[str]) -> list[list[str]]:
    return [setting_path(setting.partition("=")[0], bot) for setting in settings]


def _setup_for(bot: Bot, options: Options) -> Setup:
    mission = find_mission(bot.mission if options.mission is None else options.mission)
    return options.applied_to(Setup(mission, bot.rules))


def _seed(options: Options) -> int:
    return secrets.randbelow(1_000_000_000) if options.seed is None else options.seed
