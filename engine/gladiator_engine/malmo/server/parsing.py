"""The numbers, ids and data tags of commands. Numbers are bounded before compiled code sees them."""

import math
import re
from collections import deque
from typing import Any

from gladiator_engine.missions.mission import WORLD_EDGE

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[{}\[\],:]|[^{}\[\],:"\s][^{}\[\],:"]*|"')
_NUMBER = re.compile(r"([+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?)[bslfd]?", re.IGNORECASE)
_CLOSERS = {"{": "}", "[": "]"}
Tags = dict[str, Any] | None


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


def coordinate(word: str, base: float) -> float:
    """`~2` counts from the base."""
    return number(base + number(word[1:] or 0) if word.startswith("~") else word, WORLD_EDGE)


def game_id(word: object) -> str:
    """Of an item, a mob or an effect."""
    return str(word).lower().removeprefix("minecraft:")


def compounds(value: Any) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(one, dict) for one in value):
        raise Rejected("a tag that takes a list such as [{...},{...}] has something else")
    return value


def parse_tags(text: str) -> dict[str, Any]:
    """Such as `{Health:10f,HandItems:[{id:bow},{}]}`. Raises Rejected. Chat's length limits the nesting."""
    tokens = deque(token.strip() for token in _TOKEN.findall(text))
    try:
        tags = _value(tokens)
    except IndexError:
        raise Rejected("a bracket in the tags is not closed") from None
    if tokens or not isinstance(tags, dict):
        raise Rejected("tags must be written as {Name:value,...}")
    return tags


def _value(tokens: deque[str]) -> Any:
    token = tokens.popleft()
    if token in _CLOSERS:
        pairs = []
        while tokens[0] != _CLOSERS[token]:
            named = token == "{" or (tokens[0].isdigit() and tokens[1] == ":")  # a list may number its items
            name = tokens.popleft().strip('"') if named else ""
            if named and tokens.popleft() != ":":
                raise Rejected(f"the tag {name} needs a colon and a value")
            pairs.append((name, _value(tokens)))
            if tokens[0] != _CLOSERS[token] and tokens.popleft() != ",":
                raise Rejected("a comma is missing between tags")
        tokens.popleft()
        return dict(pairs) if token == "{" else [value for _, value in pairs]
    if token in ("}", "]", ",", ":", '"'):
        raise Rejected(f"a value is missing before {token}")
    while tokens[0] == ":":  # minecraft:bow needs no quotes
        token += tokens.popleft() + tokens.popleft()
    if (found := _NUMBER.fullmatch(token)) and math.isfinite(float(found[1])):
        return float(found[1])
    return {"true": 1.0, "false": 0.0}.get(token.lower(), token.strip('"'))
