"""A summary's figures as the cells of a table."""

from collections.abc import Sequence
from typing import Any

_MEANS = {
    "kills": "mean_kills",
    "health": "mean_health",
    "damage": "mean_damage_taken",
    "seconds": "mean_game_seconds",
}
HEADINGS = ("fights", "won", "died", *_MEANS)
NOTE = "Means of a fight ± their 95% intervals: health left, damage taken, game seconds."


def cells_of(figures: dict[str, Any]) -> list[str]:
    fights = figures["fights"]
    means = (with_interval(figures[key], figures["ci95"][key]).replace(" ", "") for key in _MEANS.values())
    return [f"{fights:,}", _share(figures["wins"], fights), _share(figures["deaths"], fights), *means]


def with_interval(mean: float, interval: Sequence[float] | None, digits: int = 2) -> str:
    return f"{mean:.{digits}f}" + (f" ±{interval[1] - mean:.{digits}f}" if interval else "")


def _share(count: int, total: int) -> str:
    """Rounding never turns a few into none, or nearly all into all."""
    return f"{count / total:.0%}" if count in (0, total) else f"{min(0.999, max(0.001, count / total)):.1%}"
