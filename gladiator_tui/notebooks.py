"""What a notebook shows: a policy's map, a fight as an animation, and results as a pandas table."""

import base64
import io
import os
import warnings
from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.agents.policy import Policy
from gladiator_engine.errors import GladiatorError
from gladiator_engine.live.maps import bins_of, map_of
from gladiator_engine.paths import user_path
from gladiator_engine.pictures.animations import HEIGHT, SECONDS, WIDTH, Format, gif_of, gif_path, next_fight
from gladiator_engine.runs.exporting import write_fights
from gladiator_engine.runs.saved import read_run
from gladiator_engine.runs.storage import write_atomically
from gladiator_tui.api import evaluation_of


@dataclass(frozen=True)
class Animation:
    """It plays in a notebook."""

    gif: bytes = field(repr=False)
    outcome: str | None  # None if the fight was cut off

    def save(self, path: str | os.PathLike[str]) -> None:
        with write_atomically(gif_path(path)) as file:
            file.write(self.gif)

    def _repr_html_(self) -> str:
        return f'<img alt="A fight" src="data:image/gif;base64,{base64.b64encode(self.gif).decode()}">'


def record(
    policy: Any,
    *,
    view: str = "first",
    values: bool = False,
    width: int = WIDTH,
    height: int = HEIGHT,
    seconds: float = SECONDS,
    **options: Any,
) -> Animation:
    """One greedy fight. It takes the policies and the keywords that `evaluate` takes."""
    form = Format(view, width, height, seconds, values)
    with evaluation_of(policy, options, explain=True) as run:
        for note in run.plan.notes:
            warnings.warn(note, stacklevel=2)
        stage, frames = run.series.scenario.stage, form.cut(next_fight(run))
    return Animation(gif_of(stage, frames, run.plan.policy.bot, form), frames[-1].outcome)


def to_pandas(results: NDArray[Any] | str | os.PathLike[str]) -> Any:
    """A DataFrame of the rows that `train` or `evaluate` returned, or of the fights in a run folder."""
    try:
        import pandas  # type: ignore[import-untyped, import-not-found, unused-ignore]
    except ImportError:
        raise GladiatorError("to_pandas needs pandas. Install it with `pip install pandas`.") from None
    if isinstance(results, np.ndarray) and results.dtype.names:
        return pandas.DataFrame(results)
    if not isinstance(results, str | os.PathLike):
        raise GladiatorError(f"to_pandas takes rows of fights or a run folder, not {type(results).__name__}.")
    run, text = read_run(user_path(results)), io.StringIO()
    if len(spans := run.log.spans):
        stretch = f"{spans['first'][0]:,} to {spans['last'][-1]:,}"
        warnings.warn(f"Fights {stretch} are kept only as aggregates, so they have no rows.", stacklevel=2)
    write_fights(run, text)
    text.seek(0)
    return pandas.read_csv(text, keep_default_na=False)


def maps_as_html(policy: Policy) -> str:
    return "".join(_map_as_html(policy, index) for index in range(len(policy.layout.tables)))


def _map_as_html(policy: Policy, index: int) -> str:
    """Along the two features with most bins. The others are held as in the state that was visited most."""
    features, table = policy.layout.features, policy.layout.tables[index]
    by_size: list[int | None] = [*sorted(table.features, key=lambda one: -len(features[one].labels))]
    down, across = [*by_size, None, None][:2]
    busiest = bins_of(policy, index, int(policy.visits(index).sum(axis=1).argmax()))
    cut = map_of(policy, index, across, down, [busiest.get(one, 0) for one in range(len(features))])
    (side, rows), (top, columns) = (
        ("", ("",)) if one is None else (features[one].name, features[one].labels) for one in (down, across)
    )
    held = [
        f"{features[f].name} = {features[f].labels[at]}"
        for f, at in busiest.items()
        if f not in (down, across)
    ]
    caption = f"{table.name}: the best action and its value" + (f", where {', '.join(held)}" if held else "")

    def cell(row: int, column: int) -> str:
        best, value = cut.best[row, column], cut.value[row, column]
        if not (cut.visits[row, column] or value):
            return "<td></td>"
        style = f"background:hsl({best * 137 % 360},70%,82%);color:#000;text-align:center"
        return f'<td style="{style}">{escape(table.actions[best])}<br><small>{value:.3g}</small></td>'

    corner = " ".join(f"{name} {arrow}" for name, arrow in ((side, "↓"), (top, "→")) if name)
    lines = ["".join(f"<th>{escape(label)}</th>" for label in (corner, *columns))]
    for row, label in enumerate(rows):
        lines.append(f"<th>{escape(label)}</th>" + "".join(cell(row, at) for at in range(len(columns))))
    return f"<table><caption>{escape(caption)}</caption><tr>{'</tr><tr>'.join(lines)}</tr></table>"
