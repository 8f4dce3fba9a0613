"""Trains the policies that ship, after the recipes in engine/gladiator_engine/bots/trained/recipes.toml."""

import tomllib
from collections.abc import Callable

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
from gladiator_engine.game.rules import RULE_SETS
from gladiator_engine.missions.files import find_mission
from gladiator_engine.runs.folders import POLICY_SUFFIX
from gladiator_engine.runs.policies import SavedPolicy
from gladiator_engine.runs.setup import Setup
from gladiator_engine.runs.shipped import FOLDER

_STAGES = 200  # of the schedule
EARLIER = "earlier"  # as an opponent: the network as it was at some time before
EXPLOITER = "exploiter"  # as an opponent: another network, which learns only to beat it


class Lesson(Struct, frozen=True, forbid_unknown_fields=True):
    count: int | None = None
    armed: bool = False
    # The rest is for networks, which take all their lessons at once.
    worlds: int = 1
    mission: str | None = None
    rules: str | None = None
    mob: str | None = None
    versus: str | None = None  # as for --versus, EARLIER or EXPLOITER
    jitter: bool = False


class Ppo(Struct, frozen=True, forbid_unknown_fields=True):
    hidden: tuple[int, ...]  # the width of each layer
    entropy_bonus: tuple[float, float]  # at the start and at the end
    ignores: tuple[str, ...] = ()  # patterns of inputs that it does without, which saves most of the time
    scales_inputs: bool = False  # by their means and spreads so far
    sample: bool = False  # whether the finished network draws its actions, or takes the likeliest
    rate: float = 0.01  # of learning, at the start. It falls to 0.
    weight_decay: float = 0.01
    batch: int = 4096
    gamma: float = 0.99
    trace_decay: float = 0.9


class Recipe(Struct, frozen=True, forbid_unknown_fields=True):
    bot: str
    ticks: int
    rules: str = ""  # without them, the recipe stands for one under each rule set
    settings: tuple[str, ...] = ()  # as for --set
    lessons: tuple[Lesson, ...] = (Lesson(),)  # tables take them in turn, a stage each
    network: Ppo | None = None
    anywhere: bool = False  # whether this one policy is for every mission and rule set

    @property
    def mission(self) -> str:
        return load_bot(self.bot).mission

    def file_name(self, name: str) -> str:
        return (name if self.anywhere else f"{name}-{self.mission}-{self.rules}") + POLICY_SUFFIX


def recipes_of(name: str) -> list[Recipe]:
    book = tomllib.loads((FOLDER / "recipes.toml").read_text("utf-8"))
    if name not in book:
        raise unknown("bot that ships trained:", name, book)
    return [
        replace(recipe, rules=rules)
        for recipe in msgspec.convert(book[name], list[Recipe])
        for rules in ([recipe.rules] if recipe.rules else RULE_SETS)
    ]


def follow(recipe: Recipe, seed: int, on_ticks: Callable[[int], None] = lambda ticks: None) -> SavedPolicy:
    """Train tables from nothing, with jitter. `on_ticks` is told of each stretch played."""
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
