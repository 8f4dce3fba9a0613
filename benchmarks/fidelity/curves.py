"""A scenario's curves. The files give no spread for them, so ours stands in for the game's."""

import math
from typing import Any

import numpy as np

from benchmarks.fidelity.comparing import (
    LEAST_SLACK,
    SHARE,
    Verdict,
    compare_list,
    compare_means,
    compare_medians,
    compare_points,
    defined,
)
from benchmarks.fidelity.figures import Runs
from benchmarks.fidelity.series import at
from benchmarks.fidelity.setups import NotSimulated
from benchmarks.fidelity.traces import Values, where

_ROUNDING = 0.005  # the game's distances are given to two decimals


def curve(name: str, runs: Runs) -> Values:
    """Indexed [run, point], from point 1."""
    match name:
        case "median_distance_every_10":
            return runs.distance[:, ::10]
        case "arrow_x" | "arrow_y" | "arrow_z" | "arrow_x_sd":
            return runs.flight(name.split("_")[1])
        case "mob_x" | "mob_y" | "mob_z":
            return where(at(runs["m1.target"], 2)[:, None] == 0, runs[f"m1.{name[-1]}"])
        case "hurt_on":
            return runs.losses
    raise NotSimulated(f"the curve {name}")


def compare_curve(name: str, curves: dict[str, list[Any]], game_runs: int, ours: Values) -> Verdict:
    if name == "hurt_on":  # for as long as the mob's own curve lasts
        ticks = len(curves["mob_z"]) if "mob_z" in curves else ours.shape[1]
        return compare_list(curves[name], [np.flatnonzero(run[: ticks + 1]).tolist() for run in ours])
    points = enumerate(curves[name], 1)
    return compare_points([_compare_point(name, game, game_runs, at(ours, place)) for place, game in points])


def _compare_point(name: str, game: float | None, game_runs: int, values: Values) -> Verdict:
    ours = defined(values)
    if game is None or len(ours) == 0 or not name.startswith("arrow"):
        slack = max(LEAST_SLACK, SHARE * (game or 0)) + _ROUNDING if "distance" in name else LEAST_SLACK
        return compare_medians(game, values, game_runs, slack)
    cases = game_runs * len(ours) / len(values)
    if name.endswith("_sd"):  # values with our spread as their mean, and the standard error of a spread
        ours = ours.std() + (ours - ours.mean()) / math.sqrt(2)
    return compare_means((cases, game, 0), ours, share=0)
