"""Reading the words of a command. Nothing leaves here that could upset compiled code."""

import math


class Rejected(ValueError):
    """Why a command does nothing."""


def number(word: object, largest: float = 1e30) -> float:
    try:
        value = float(str(word))
    except ValueError:
        value = math.nan
    if not abs(value) <= largest:
        raise Rejected(f"{str(word)[:20]!r} is not a usable number")
    return value


def whole(word: object, least: int, most: int) -> int:
    value = number(word)
    if not (value.is_integer() and least <= value <= most):
        raise Rejected(f"{str(word)[:20]!r} is not a whole number from {least} to {most}")
    return int(value)


def game_id(word: object) -> str:
    """Of an item, a mob or an effect."""
    return str(word).lower().removeprefix("minecraft:")
