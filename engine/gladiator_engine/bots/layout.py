"""The shape of a bot's tables: which bins make a state, and where each table's values lie."""

import math
from dataclasses import dataclass
from itertools import pairwise

from gladiator_engine.bots.definition import MAX_VALUES, Bot, Feature, Table
from gladiator_engine.bots.features import MEASURES
from gladiator_engine.bots.rewards import REWARDS
from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.game.species import mob_kind
from gladiator_engine.plugins.registry import unknown_function


@dataclass(frozen=True)
class FeatureLayout:
    name: str
    measure: str
    table: int  # whose action `last_action` measures
    up_to: tuple[float, ...]
    labels: tuple[str, ...]  # one for each bin


@dataclass(frozen=True)
class TableLayout:
    name: str
    actions: tuple[str, ...]
    features: tuple[int, ...]  # indexes of `Layout.features`
    bin_counts: tuple[int, ...]  # of those features; in a state's number, the last varies fastest
    offset: int  # of its first value

    @property
    def states(self) -> int:
        return math.prod(self.bin_counts)

    @property
    def end(self) -> int:
        return self.offset + self.states * len(self.actions)


@dataclass(frozen=True)
class Layout:
    features: tuple[FeatureLayout, ...]
    tables: tuple[TableLayout, ...]

    @property
    def size(self) -> int:
        return self.tables[-1].end


def layout_of(bot: Bot) -> Layout:
    """Also checks all that a bot's parts say of each other."""
    for part in bot.reward.keys() - REWARDS - bot.plugins.rewards.keys():
        raise unknown_function("reward", part)
    for mob in bot.aim.heights:
        mob_kind(mob)
    features = tuple(_feature_layout(bot, name, feature) for name, feature in bot.features.items())
    tables: list[TableLayout] = []
    for name, table in bot.tables.items():
        _check_actions(bot, name, table)
        _check_rewards(bot, name, table)
        used = _features_of(bot, name, table)
        _check_conditions(bot, name, table, [features[index] for index in used])
        counts = tuple(len(features[index].labels) for index in used)
        tables.append(TableLayout(name, tuple(table.actions), used, counts, tables[-1].end if tables else 0))
    if (size := tables[-1].end) > MAX_VALUES:
        raise GladiatorError(f"The tables need {size:,} values, and {MAX_VALUES:,} fit. Use fewer bins.")
    return Layout(features, tuple(tables))


def check_same_meaning(old_bot: Bot, new_bot: Bot) -> None:
    """Refuse a bot for which the old one's learned values would stand for other states or actions."""
    if key := changed_meaning(old_bot, new_bot):
        raise GladiatorError(
            f"{key} cannot change once a bot is trained: what it has learned would mean "
            "something else. Train a new run with that setting."
        )


def changed_meaning(old_bot: Bot, new_bot: Bot) -> str | None:
    """The first setting that would make them so."""
    old, new = _meaning_of(old_bot), _meaning_of(new_bot)
    return next((key for key in old | new if old.get(key) != new.get(key)), None)


def _meaning_of(bot: Bot) -> dict[str, object]:
    """The settings that say what a value in a table stands for, by their keys."""
    layout = layout_of(bot)
    meaning: dict[str, object] = {}
    for feature in layout.features:
        parts: dict[str, object] = {
            "measure": feature.measure,
            "table": feature.table,
            "up_to": feature.up_to,
        }
        meaning |= {f"features.{feature.name}.{key}": value for key, value in parts.items()}
    for shape, table in zip(layout.tables, bot.tables.values(), strict=True):
        parts = {f"actions.{name}": action for name, action in table.actions.items()}
        parts |= {"actions": shape.actions, "features": shape.features, "sticky": table.sticky}
        meaning |= {f"tables.{shape.name}.{key}": value for key, value in parts.items()}
    return meaning | {
        "features": list(bot.features),
        "tables": list(bot.tables),
        "shared": bot.learner.shared,
        "observation": bot.agent and bot.agent.observation,
        "actions": bot.agent and bot.agent.actions,
    }


def _feature_layout(bot: Bot, name: str, feature: Feature) -> FeatureLayout:
    measure = feature.measure or name
    if not (usual := bot.plugins.measures.get(measure) or MEASURES.get(measure)):
        raise unknown_function("measure", measure, f" for features.{name}:")
    up_to, labels, table = usual.up_to, usual.labels, 0
    if measure == "last_action":
        if feature.table and feature.table not in bot.tables:
            raise unknown(f"table for features.{name}:", feature.table, bot.tables)
        table = list(bot.tables).index(feature.table) if feature.table else 0
        labels = tuple(list(bot.tables.values())[table].actions)
        up_to = tuple(range(len(labels) - 1))
    if feature.up_to:
        up_to, labels = feature.up_to, ()
    if any(low >= high for low, high in pairwise(up_to)):
        raise GladiatorError(f"features.{name}.up_to must rise from each number to the next.")
    labels = feature.labels or labels or (*(f"≤{top:g}" for top in up_to), f">{up_to[-1]:g}")
    if len(labels) != len(up_to) + 1:
        raise GladiatorError(f"features.{name} has {len(up_to) + 1} bins but {len(labels)} labels.")
    return FeatureLayout(name, measure, table, up_to, labels)


def _features_of(bot: Bot, name: str, table: Table) -> tuple[int, ...]:
    names = list(bot.features)
    used = names if table.features is None else table.features
    for feature in set(used) - set(names):
        raise unknown(f"feature in tables.{name}:", feature, names)
    if len(set(used)) < len(used):
        raise GladiatorError(f"tables.{name}.features names a feature twice.")
    return tuple(names.index(feature) for feature in used)


def _check_rewards(bot: Bot, name: str, table: Table) -> None:
    if table.rewards is not None and bot.learner.shared:
        raise GladiatorError(f"tables.{name}.rewards: shared tables learn from the whole reward. Remove it.")
    for part in set(table.rewards or ()) - bot.reward.keys():
        raise unknown(f"part of [reward] in tables.{name}.rewards:", part, bot.reward)


def _check_conditions(bot: Bot, name: str, table: Table, features: list[FeatureLayout]) -> None:
    known = {feature.name: [label.casefold() for label in feature.labels] for feature in features}
    for action_name, action in table.actions.items():
        place = f"tables.{name}.actions.{action_name}.when"
        if action.when is not None and bot.learner.rule != "none":
            raise GladiatorError(f'{place} is for a scripted bot. Set learner.rule = "none".')
        for feature, wanted in (action.when or {}).items():
            if feature not in known:
                raise unknown(f"feature of this table in {place}:", feature, known)
            for label in {wanted} if isinstance(wanted, str) else wanted:
                if label not in known[feature]:
                    raise unknown(f"bin of {feature} in {place}:", label, known[feature])


def _check_actions(bot: Bot, name: str, table: Table) -> None:
    for action_name, action in table.actions.items():
        place = f"tables.{name}.actions.{action_name}"
        for earlier in set(action.after) - table.actions.keys():
            raise unknown(f"action in {place}.after:", earlier, table.actions)
        if not any(not other.after or action_name in other.after for other in table.actions.values()):
            raise GladiatorError(f"{place}: no action may follow it. Name it in another's `after`.")
        if action.sprint and action.move not in (None, 1):
            raise GladiatorError(f"{place}: a sprint is always at full speed. Leave out move.")
        for turns, axis in ((action.turn, "yaw"), (action.pitch, "pitch")):
            if turns is not None and getattr(bot.aim, axis):
                raise GladiatorError(f"{place} turns the view, as the aim does. Set aim.{axis} = false.")
