"""Checking a mission against the grammar, while filling in its defaults and tidying its values."""

import difflib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from gladiator_engine.missions.document import Node
from gladiator_engine.missions.findings import Finding
from gladiator_engine.missions.grammar import CHOICES, RULES, UNCHECKED, Rule

MAX_ERRORS = 50
_LARGEST = {"int": 2**31 - 1, "number": 1e15}
_PATTERNS = {
    "int": (r"[+-]?[0-9]{1,40}", "a whole number"),
    "number": (r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)", "a number such as 2 or -0.5"),
    "bool": (r"true|false|1|0", "true or false"),
    "hex": (r"[0-9A-Fa-f]{6}", "a colour such as ff8000"),
    "name": (r"(?![0-9])[\w:][\w:.-]*", "a name without spaces"),
}


def validate(root: Node) -> list[Finding]:
    if root.tag != "Mission":
        return [root.finding("error", f"The outermost element must be <Mission>, not <{root.tag}>.")]
    return list(islice(_check(root, RULES["Mission"]), MAX_ERRORS))


def _check(node: Node, rule: Rule) -> Iterator[Finding]:
    yield from _check_attributes(node, rule)
    if rule.text:
        kind, has_default, default = rule.text.partition("=")
        try:
            node.text = _tidy(node.text or (default if has_default else ""), kind)
        except ValueError as error:
            yield node.finding("error", f"<{node.tag}>: {error}")
    elif stray := "".join([node.text or "", *(child.tail or "" for child in node)]).strip():
        yield node.finding("error", f"<{node.tag}> cannot hold the text {stray[:40]!r}.")
    if rule.children or len(node):
        yield from _check_children(node, rule)


def _check_attributes(node: Node, rule: Rule) -> Iterator[Finding]:
    known = _attributes(rule.attributes)
    for name in node.attrib:
        if name not in known:
            yield node.finding("error", f"<{node.tag}> has no attribute {name!r}.{_hint(name, known)}")
    for name, (kind, optional, default) in known.items():
        if (value := node.get(name)) is not None:
            try:
                node.set(name, _tidy(value, kind))
            except ValueError as error:
                yield node.finding("error", f"{name} of <{node.tag}>: {error}")
        elif default is not None:
            node.set(name, default)
        elif not optional:
            yield node.finding("error", f"<{node.tag}> needs the attribute {name!r}.")


def _check_children(node: Node, rule: Rule) -> Iterator[Finding]:
    groups = _groups(rule.children)
    group_of = {name: index for index, (choices, _) in enumerate(groups) for name in choices}
    counts, latest, latest_tag = [0] * len(groups), 0, ""
    for child in node.every("*"):
        if (index := group_of.get(child.tag)) is None:
            yield child.finding(
                "error", f"<{child.tag}> does not belong in <{node.tag}>.{_hint(child.tag, group_of)}"
            )
            continue
        counts[index] += 1
        if counts[index] > 1 and groups[index][1] in ("", "?"):
            yield child.finding("error", f"<{node.tag}> already has a <{'> or <'.join(groups[index][0])}>.")
        elif rule.ordered and index < latest:
            yield child.finding("error", f"<{child.tag}> must come before <{latest_tag}>.")
        else:
            latest, latest_tag = index, child.tag
        if child.tag not in UNCHECKED:
            yield from _check(child, RULES.get(f"{node.tag}/{child.tag}") or RULES[child.tag])
    for (choices, repeat), count in zip(groups, counts, strict=True):
        if not count and repeat in ("", "+"):
            yield node.finding("error", f"<{node.tag}> needs a <{choices[0]}>.")


def _tidy(value: str, kind: str) -> str:
    if kind == "text":
        return value
    value = value.strip()
    if kind in CHOICES:
        if value not in CHOICES[kind]:
            raise ValueError(f"Malmo has no {kind} {value[:40]!r}.{_hint(value, CHOICES[kind])}")
        return value
    if kind.endswith("s"):
        return " ".join(_tidy(word, kind[:-1]) for word in value.split())
    kind, _, limits = kind.rstrip("]").partition("[")
    pattern, wanted = _PATTERNS[kind]
    if not re.fullmatch(pattern, value):
        raise ValueError(f"{value[:40]!r} is not {wanted}.")
    if kind in _LARGEST:
        least, _, most = limits.partition(",")
        low, high = float(least or -_LARGEST[kind]), float(most or _LARGEST[kind])
        if not low <= float(value) <= high:
            raise ValueError(f"{value[:40]} is not between {low:.0f} and {high:.0f}.")
    return {"1": "true", "0": "false"}.get(value, value) if kind == "bool" else value


def _hint(name: str, choices: Iterable[str]) -> str:
    spelled = {choice.casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(name[:80].casefold(), spelled, n=1)
    return f" Did you mean {spelled[nearest[0]]!r}?" if nearest else ""


@cache
def _attributes(text: str) -> dict[str, tuple[str, bool, str | None]]:
    found = re.finditer(r"(\w+):([^\s?=]+)(\?)?(?:=(\S*))?", text)
    return {one[1]: (one[2], bool(one[3]), one[4]) for one in found}


@cache
def _groups(text: str) -> list[tuple[list[str], str]]:
    return [(choices.split("|"), repeat) for choices, repeat in re.findall(r"([\w|]+)([?*+]?)", text)]
