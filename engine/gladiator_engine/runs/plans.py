"""From a user's options to the policy, the mission and the seed of a series of fights."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from msgspec import structs

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.builtin import built_in_bots
from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.files import setting_path, with_settings
from gladiator_engine.bots.layout import check_same_meaning, layout_of
from gladiator_engine.bots.unused import unused_settings
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.game.species import MOB_KEYS, PLAYER_KIND, study_mob_like
from gladiator_engine.missions.checking import notes_on
from gladiator_engine.missions.files import find_mission
from gladiator_engine.missions.opponents import read_opponents
from gladiator_engine.paths import user_path
from gladiator_engine.python_agents.agent import defines
from gladiator_engine.runs.carrying import (
    carry_over,
    is_agent_file,
    need_no_code,
    with_code,
    without_exploring,
)
from gladiator_engine.runs.finding import Learned, find_learned, named_policy, setup_for, untrained_policy
from gladiator_engine.runs.folders import CHECKPOINT
from gladiator_engine.runs.policies import SavedPolicy
from gladiator_engine.runs.rivals import SELF, Rival, choose_rivals, rival_from, rivals_in
from gladiator_engine.runs.setup import PIT, Options, Setup
from gladiator_engine.runs.storage import reading

DEFAULT_BOT = "general"
DEFAULT_RIVAL = "fencer"  # in the pit, except in training
EVALUATION_FIGHTS = 100  # against each mob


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
            source = Policy.untrained(find_learned(start_from, options).policy.bot)
            need_no_code(source.bot, "add --bot {file}")
        else:
            source = untrained_policy(DEFAULT_BOT if source is None else source)
    bot = with_settings(source.bot, options.settings)
    setup, policy = setup_for(bot, options), Policy.untrained(bot, source.code)
    _check_agreement(bot, setup, options.settings)
    name = start_from if isinstance(start_from, str) else ""
    if start_from is not None:
        carry_over(find_learned(start_from, options, setup).policy, policy, name or "That policy")
    return _with_rivals(Plan(policy, setup, _seed(options), True, (*options.settings,), name), options)


def plan_evaluation(source: str | SavedPolicy | Policy, options: Options, start_from: Learned = None) -> Plan:
    """A policy that fights without learning, by default as it was trained."""
    name = source if isinstance(source, str) else ""
    warnings: tuple[str, ...] = ()
    if isinstance(source, Policy) or is_agent_file(name):
        agent = source if isinstance(source, Policy) else untrained_policy(name)
        saved, policy_name = SavedPolicy(agent, setup_for(agent.bot, options)), name
        if start_from is not None:
            learned, policy_name = (
                find_learned(start_from, options),
                start_from if isinstance(start_from, str) else "",
            )
            saved = replace(learned, policy=with_code(learned.policy, agent, policy_name or "That policy"))
        elif agent.bot.learns and name:
            warnings = (f"{name} has learned nothing yet. To play what it learned in a run, add --from RUN.",)
    elif start_from is not None:
        raise GladiatorError("Here --from is for a .py file. To play a run or a policy, name it by itself.")
    else:
        saved, policy_name = (
            (source, "") if isinstance(source, SavedPolicy) else named_policy(source, options)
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


def _with_rivals(plan: Plan, options: Options, run: str = "") -> Plan:
    """`run` is where the policy came from, which may keep those that it was trained against."""
    names, stored = plan.setup.versus, tuple[Rival, ...]()
    names_its_code = tuple(options.versus) == names and any(map(is_agent_file, names))
    if names and (names_its_code or not options.versus):
        with reading(path := user_path(run)):
            is_file = bool(run) and (path.is_file() or (path / CHECKPOINT).exists())
        stored = rivals_in(path, names) if is_file else ()
        if not stored and all(name == SELF or name in built_in_bots() for name in names):
            stored = tuple(rival_from(plan.setup, name) for name in names)
    warnings = plan.warnings
    if not (options.versus or stored) and (own := read_opponents(plan.setup.mission).versus):
        stored = (rival_from(plan.setup, own),)
    if not (plan.learning or options.versus or stored) and plan.setup.mission == find_mission(PIT):
        stored = (rival_from(plan.setup, DEFAULT_RIVAL),)
        warnings += (f"{DEFAULT_RIVAL} plays the other side. To choose another, use --versus.",)
    rivals = choose_rivals(plan.setup, options, stored)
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
    if changed.is_network and not bot.is_network:
        raise GladiatorError(f"{bot.name} holds no neural network. Choose another rule.")
    if bot.learns or bot.is_network:
        check_same_meaning(bot, changed)
    for key in ("mission", "rules"):
        if getattr(changed, key) != getattr(bot, key):
            raise GladiatorError(
                f"The setting {key} applies only to a new run. To watch or eval, use --{key}."
            )
    return changed


def evaluation_fights(scenario: Scenario) -> int:
    return EVALUATION_FIGHTS * len(scenario.lineups)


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


def _seed(options: Options) -> int:
    return secrets.randbelow(1_000_000_000) if options.seed is None else options.seed
