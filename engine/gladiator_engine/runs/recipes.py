"""Trains the policies that ship, after the recipes in engine/gladiator_engine/bots/trained/recipes.toml."""

import random
import tomllib
from collections.abc import Callable, Mapping
from itertools import cycle

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.files import load_bot, with_settings
from gladiator_engine.errors import unknown
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.missions.files import find_mission
from gladiator_engine.runs.folders import POLICY_SUFFIX
from gladiator_engine.runs.policies import SavedPolicy
from gladiator_engine.runs.rivals import SELF
from gladiator_engine.runs.setup import Setup
from gladiator_engine.runs.shipped import FOLDER

_STAGES = 200  # of the schedule
EARLIER = "earlier"  # as a rival: the learner as it was at some stage before
CHALLENGER = "challenger"  # as a rival: the same bot with tables of its own, which learns to beat the learner
_KEPT_EVERY = 5  # stages, as an earlier self
_TURN_TICKS = 20_000  # against one rival. In longer turns it would forget the others.


class Lesson(Struct, frozen=True, forbid_unknown_fields=True):
    count: int | None = None
    armed: bool = False


class Recipe(Struct, frozen=True, forbid_unknown_fields=True):
    bot: str
    rules: str
    ticks: int
    settings: tuple[str, ...] = ()  # as for --set
    lessons: tuple[Lesson, ...] = (Lesson(),)  # taken in turn, a stage each
    versus: tuple[str, ...] = ()  # in a mission for two: those above, SELF or scripted bots, taken in turn

    @property
    def mission(self) -> str:
        return load_bot(self.bot).mission

    def file_name(self, name: str) -> str:
        return f"{name}-{self.mission}-{self.rules}{POLICY_SUFFIX}"


def recipes_of(name: str) -> list[Recipe]:
    book = tomllib.loads((FOLDER / "recipes.toml").read_text("utf-8"))
    if name not in book:
        raise unknown("bot that ships trained:", name, book)
    return msgspec.convert(book[name], list[Recipe])


def follow(recipe: Recipe, seed: int, on_ticks: Callable[[int], None] = lambda ticks: None) -> SavedPolicy:
    """Train from nothing, with jitter. `on_ticks` is told of each stretch played."""
    if recipe.versus:
        rivals = {
            name: Policy.untrained(load_bot(name))
            for name in set(recipe.versus) - {SELF, EARLIER, CHALLENGER}
        }
        return spar(recipe, rivals, seed, on_ticks)
    bot = with_settings(load_bot(recipe.bot), recipe.settings)
    setup = Setup(find_mission(bot.mission), recipe.rules)
    scenarios = [
        replace(setup, count=lesson.count, armed=lesson.armed, jitter=True).scenario()
        for lesson in recipe.lessons
    ]
    series = Series(SimulatedGame(scenarios[0]), TabularAgent(Policy.untrained(bot), learning=True), seed)
    for stage in range(_STAGES):
        series.set_opponents(scenarios[stage % len(scenarios)])
        series.retune(_part_way(bot, stage / (_STAGES - 1)))
        series.agent.epsilon = series.agent.bot.learner.epsilon
        _play(series, recipe.ticks // _STAGES)
        on_ticks(recipe.ticks // _STAGES)
    return SavedPolicy(
        Policy(bot, series.agent.policy.cells), setup, series.fights_done, series.agent.epsilon
    )


def spar(
    recipe: Recipe,
    rivals: Mapping[str, Policy],
    seed: int,
    on_ticks: Callable[[int], None] = lambda ticks: None,
) -> SavedPolicy:
    """One policy learns against each of the recipe's rivals. Against SELF it learns from both sides."""
    bot = with_settings(load_bot(recipe.bot), recipe.settings)
    setup = Setup(find_mission(bot.mission), recipe.rules)
    policy, chance = Policy.untrained(bot), random.Random(seed)
    scenario, selves = replace(setup, jitter=True).scenario(), [policy.copy()]
    others = {SELF: policy, EARLIER: policy.copy(), CHALLENGER: policy.copy(), **rivals}
    series = {
        name: Series(
            SimulatedGame(scenario),
            TabularAgent(policy, learning=True),
            chance.getrandbits(62),
            others=[TabularAgent(others[name], learning=name in (SELF, CHALLENGER))],
        )
        for name in dict.fromkeys(recipe.versus)
    }
    learners = [side for one in series.values() for side in (one, *one.others) if side.agent.learning]
    turns, ticks = cycle(recipe.versus), recipe.ticks // _STAGES
    for stage in range(_STAGES):
        now = _part_way(bot, stage / (_STAGES - 1))
        for side in learners:
            side.retune(now)
            side.agent.epsilon = now.learner.epsilon
        if stage % _KEPT_EVERY == _KEPT_EVERY - 1:
            selves.append(policy.copy())
        for done, name in zip(range(0, ticks, _TURN_TICKS), turns, strict=False):
            if name == EARLIER:
                series[name].others[0].agent.take_on(chance.choice(selves))
            series[name].advance(ticks=min(_TURN_TICKS, ticks - done))
        on_ticks(ticks)
    fights = sum(one.fights_done for one in series.values())
    return SavedPolicy(Policy(bot, policy.cells), setup, fights, now.learner.epsilon)


def _part_way(bot: Bot, share: float) -> Bot:
    """Alpha and epsilon fall to their floors by ticks instead of by fights, whose lengths vary widely."""
    learner = bot.learner
    alpha = learner.alpha ** (1 - share) * learner.alpha_floor**share
    epsilon = learner.epsilon ** (1 - share) * learner.epsilon_floor**share
    return replace(
        bot, learner=replace(learner, alpha=alpha, epsilon=epsilon, alpha_decay=1, epsilon_decay=1)
    )


def _play(series: Series, ticks: int) -> None:
    """In slices too short for `advance` to stop early with all the fights that it can return."""
    for done in range(0, ticks, 50_000):
        series.advance(ticks=min(50_000, ticks - done))
