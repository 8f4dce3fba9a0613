"""The settings that a sweep varies, as the command line writes them."""

import math
import re
from collections.abc import Sequence
from functools import reduce
from operator import getitem
from typing import Any

from msgspec import Struct

from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.files import bot_to_data, setting_name, setting_path, with_settings
from gladiator_engine.errors import GladiatorError

MAX_AXES, MAX_CHOICES = 32, 1000
_FIXED = ("name", "description", "mission", "rules")
_RANGE = re.compile(r"([^,:]+?)\.\.([^,:]+?)\s*(:\s*log)?", re.IGNORECASE)
_EXAMPLE = "Write a list such as n=1,4,10, or a range such as gamma=0.8..0.99 or alpha=0.01..0.5:log."


class Choices(Struct, frozen=True, tag="choices"):
    key: str
    values: tuple[str, ...]  # as for --set


class Range(Struct, frozen=True, tag="range"):
    key: str
    low: float
    high: float
    whole: bool
    log: bool


Axis = Choices | Range


def parse_space(bot: Bot, texts: Sequence[str]) -> tuple[Axis, ...]:
    """Each value, and each end of a range, is tried on the bot, so that a mistake shows before the search."""
    if not 1 <= len(texts) <= MAX_AXES:
        raise GladiatorError(f"Name from 1 to {MAX_AXES} settings to search. {_EXAMPLE}")
    axes = tuple(_parse_axis(bot, text) for text in texts)
    keys = [axis.key for axis in axes]
    for key in keys:
        if keys.count(key) > 1:
            raise GladiatorError(f"{key} is named twice. Give all its values in one list.")
    return axes


def grid_size(axes: Sequence[Axis]) -> int | None:
    """How many different trials there are, unless there is no end to them."""
    if any(isinstance(axis, Range) and not axis.whole for axis in axes):
        return None
    return math.prod(len(values_of(axis)) for axis in axes)


def values_of(axis: Axis) -> Sequence[str | int]:
    return axis.values if isinstance(axis, Choices) else range(int(axis.low), int(axis.high) + 1)


def _parse_axis(bot: Bot, text: str) -> Axis:
    name, _, values = (part.strip() for part in text.partition("="))
    if not values:
        raise GladiatorError(f"{text!r} gives no values. {_EXAMPLE}")
    path = setting_path(name, bot)
    key = setting_name(path)
    if key in _FIXED:
        raise GladiatorError(f"The {key} is the same for all trials of a sweep, so it cannot be searched.")
    if not (found := _RANGE.fullmatch(values)):
        choices = _split(values)
        if len(choices) > MAX_CHOICES:
            raise GladiatorError(f"{key} lists more than {MAX_CHOICES} values. Give a range instead.")
        bots = [with_settings(bot, [f"{key}={choice}"]) for choice in choices]
        return Choices(key, tuple(one for i, one in enumerate(choices) if bots[i] not in bots[:i]))
    ends: list[Any] = [
        reduce(getitem, path, bot_to_data(with_settings(bot, [f"{key}={end}"]))) for end in found.group(1, 2)
    ]
    low, high = ends
    if not all(type(end) in (int, float) for end in ends):
        raise GladiatorError(f"{key} is not a number, so it takes a list, with commas between the values.")
    if low >= high or "..." in values:
        raise GladiatorError(f"{text}: a range is a lower number, two dots, and a higher number.")
    if found[3] and low <= 0:
        raise GladiatorError(f"{text}: a range with :log must start above 0.")
    return Range(key, low, high, whole=isinstance(low, int), log=bool(found[3]))


def _split(text: str) -> list[str]:
    """At the commas that are outside brackets."""
    parts, depth = [""], 0
    for letter in text:
        depth += (letter in "[{") - (letter in "]}")
        if letter == "," and not depth:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts if part.strip()] or [text]
