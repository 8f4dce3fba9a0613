"""A summary's figures as the cells of a table."""

from collections.abc import Sequence
from typing import Any

_DIGITS = {"mean_kills": 2, "mean_health": 1, "mean_damage_taken": 1}  # so that a table fits 80 columns
HEADINGS = ("fights", "won", "to kill", "died", "kills", "health", "damage")
NOTE = "Means ± 95% intervals: game seconds to kill in wins, health left, damage taken."


def cells_of(figures: dict[str, Any]) -> list[str]:
    fights = figures["fights"]
    won, died = share(figures["wins"], fights), share(figures["deaths"], fights)
    means = (mean_cell(figures, key, digits) for key, digits in _DIGITS.items())
    return [f"{fights:,}", won, mean_cell(figures, "mean_seconds_to_kill"), died, *means]


def mean_cell(figures: dict[str, Any], key: str, digits: int = 2) -> str:
    mean, interval = figures[key], figures["ci95"][key]
    return "–" if mean is None else with_interval(mean, interval, digits).replace(" ", "")


def with_interval(mean: float, interval: Sequence[float] | None, digits: int = 2) -> str:
    return f"{mean:.{digits}f}" + (f" ±{interval[1] - mean:.{digits}f}" if interval else "")


def share(count: int, total: int) -> str:
    """Rounding never turns a few into none, or nearly all into all."""
    return f"{count / total:.0%}" if count in (0, total) else f"{min(0.999, max(0.001, count / total)):.1%}"
