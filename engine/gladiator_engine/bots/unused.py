"""Settings that do nothing beside a bot's other settings."""

from collections.abc import Iterator
from itertools import combinations

from gladiator_engine.bots.definition import Aim, Bot, Learner, Table
from gladiator_engine.plugins.loading import unused_plugins

_INPUTS = ("move", "strafe", "turn", "pitch", "jump", "crouch")


def unused_settings(bot: Bot, learning: bool) -> Iterator[str]:
    """They are not refused, since a sweep or a change during the run may bring them into use."""
    learner, aim = bot.learner, bot.aim
    reasons = {
        "aim.sight_delay": not aim.predict and "aim.predict is false",
        "aim.full_turn_at": not (aim.yaw or aim.pitch) and "aim.yaw and aim.pitch are false",
        "aim.predict": not (aim.yaw or aim.pitch) and "aim.yaw and aim.pitch are false",
    }
    if learning:
        reasons |= {
            "epsilon_floor": learner.epsilon_decay == 1 and "epsilon_decay is 1",
            "alpha_floor": learner.alpha_decay == 1 and "alpha_decay is 1",
            "temperature": learner.epsilon == learner.epsilon_decay == 1 and "epsilon is 1",
            "temperature_decay": learner.temperature == 0 and "temperature is 0",
            "temperature_floor": (learner.temperature == 0 and "temperature is 0")
            or (learner.temperature_decay == 1 and "temperature_decay is 1"),
            "trace_decay": learner.n == 1 and "n is 1",
        }
    if not (bot.learns or bot.agent):
        steps = ("alpha", "alpha_decay", "alpha_floor", "gamma", "n", "trace_decay", "visit_boost")
        reasons |= dict.fromkeys((*steps, "initial_value", "temperature"), f'rule is "{learner.rule}"')
    for key, reason in reasons.items():
        given, usual = (aim, Aim()) if key.startswith("aim.") else (learner, Learner())
        if reason and getattr(given, name := key.removeprefix("aim.")) != getattr(usual, name):
            yield f"{key} does nothing while {reason}."
    for file, names in unused_plugins(bot).items():
        yield f"{file} does nothing: the bot names none of {', '.join(names)}."
    for name, feature in bot.features.items():
        if feature.table and (feature.measure or name) != "last_action":
            yield f"features.{name}.table does nothing: it is for the measure last_action."
    for name, table in bot.tables.items():
        for key, action in table.actions.items():
            if action.side and action.step:
                yield f"tables.{name}.actions.{key}.side does nothing beside step."
            if action.slot is not None and action.item:
                yield f"tables.{name}.actions.{key}.slot counts only if the hotbar has no {action.item}."
            if action.look is not None and not aim.pitch:
                yield f"tables.{name}.actions.{key}.look does nothing while aim.pitch is false."
    for (first, one), (second, other) in combinations(bot.tables.items(), 2):
        for key in _INPUTS:
            if _sets(one, key) and _sets(other, key) and not other.sticky:
                yield f"{key} in tables.{first} does nothing: every action of tables.{second} sets it again."


def _sets(table: Table, key: str) -> bool:
    return any(getattr(action, key) is not None for action in table.actions.values())
