"""The second format: a script, played once for each row of inputs, and outputs such as `loss(A.health)`."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, field

from benchmarks.fidelity import series
from benchmarks.fidelity.births import is_cleared, of_newborn
from benchmarks.fidelity.comparing import (
    LEAST_CASES,
    Check,
    Verdicts,
    compare_list,
    compare_means,
    compare_number,
    judge,
)
from benchmarks.fidelity.series import at, between, count, final, first, mean, most, total
from benchmarks.fidelity.setups import (
    Action,
    Cuboid,
    Mob,
    NotSimulated,
    Player,
    Setup,
    Spec,
    read_spec,
    room_named,
)
from benchmarks.fidelity.traces import Trace, Values, where

_IDLE_TICKS = 40
_RUNS_FOR_A_MEDIAN = 51
_MOST_TICKS = 720_000  # of all a row's runs, unless the game had more
_LISTS = ("changes(", "curve(", "velocity(", "blast(")
_LEAST_MOVE = 0.01


class _Table(Spec):
    players: Annotated[list[Player], Meta(min_length=1)]
    ticks: Annotated[int, Meta(ge=0)]
    script: list[Annotated[list[Any], Meta(min_length=3)]] = field(default_factory=list)
    room: str = "hall"
    blocks: list[Cuboid] = field(default_factory=list)
    mobs: list[Mob] = field(default_factory=list)
    armed: bool = False
    mob_health: float | None = None
    hurt_timer: int = 1
    difficulty: str = "normal"
    regeneration: bool = False
    drops: bool = False


def judge_row(table: dict[str, Any], row: dict[str, Any], rules: str, runs: int, seed: int) -> Verdicts:
    checks, has_means = {}, False
    for output, game in zip(table["outputs"], row[rules], strict=True):
        measure = partial(_output, output)
        if output.startswith(_LISTS):
            checks[output] = Check(measure, partial(compare_list, game or []))
        elif not isinstance(game, list):
            checks[output] = Check(measure, partial(compare_number, game))
        elif game[0] >= LEAST_CASES:
            checks[output], has_means = Check(measure, partial(compare_means, game)), True
    inputs = {f"${name}": value for name, value in zip(table["inputs"], row["in"], strict=True)}
    runs = min(runs, _MOST_TICKS // max(1, _filled(table["spec"], inputs)["ticks"]))
    runs = max(runs, table["runs"]) if has_means else _RUNS_FOR_A_MEDIAN
    return judge(partial(setup_of, _filled(table["spec"], inputs)), rules, checks, runs, seed)


def _filled(spec: Any, inputs: dict[str, Any]) -> Any:
    if isinstance(spec, dict):
        return {key: _filled(value, inputs) for key, value in spec.items()}
    if isinstance(spec, list):
        return [_filled(value, inputs) for value in spec]
    return inputs.get(spec, spec)


def setup_of(spec: Any) -> Setup:
    table = read_spec(spec, _Table)
    time_of_day, walls = room_named(table.room)
    alike = ("players", "mobs", "ticks", "armed", "mob_health", "hurt_timer", "difficulty", "regeneration")
    script = list(_script_of(table))
    placed = [action for action in script if action[:3] == (1, "world", "spawner")]
    return Setup(
        time_of_day=time_of_day,
        blocks=walls + table.blocks + [("mob_spawner", x, y, z, x, y, z) for *_, (x, y, z) in placed],
        script=[action for action in script if action not in placed],
        idle_ticks=_IDLE_TICKS,
        drops=table.drops,
        **{name: getattr(table, name) for name in alike},
    )


def _script_of(table: _Table) -> Iterator[Action]:
    actions = [
        Action(tick, who, verb, tuple(values))
        for when, who, verb, *values in table.script
        for tick in (range(when[0], when[1] + 1, when[2]) if isinstance(when, list) else [when])
        if tick <= table.ticks
    ]
    for action in sorted(actions, key=lambda action: action.tick):
        last_tick = table.ticks if action.verb == "aim" else action.tick  # a later aim overrides it
        yield from (action._replace(tick=tick) for tick in range(action.tick, last_tick + 1))


def _output(output: str, trace: Trace) -> Any:
    """A number for each run or case, or a list for each run."""
    if moment := re.fullmatch(r"(.+)@(\d+)", output):
        return at(_quantity(moment[1], trace), int(moment[2]))
    if output in ("item_stacks", "first_item"):
        return final(trace["world.stacks"]) if output == "item_stacks" else first(trace["world.stacks"] > 0)
    if dropped := re.fullmatch(r"dropped\((\w+)\)", output):
        return final(trace[f"world.dropped:{dropped[1]}"])
    if new := re.fullmatch(r"each\(item_(\w+)\)", output):  # each run's first stands for them all
        return final(trace[f"item.new_{new[1]}"])
    if message := re.fullmatch(r"message1\((\w+)\)\.(v[xyz])", output):
        velocity = trace[f"{message[1]}.knock_{message[2]}"]
        return at(velocity, first(~np.isnan(velocity)))
    if call := re.fullmatch(r"(\w+)\(([^,]+)(?:,(\d+),(\d+))?\)", output):
        start, end = int(call[3] or 1), int(call[4] or trace.setup.ticks)
        if call[1] in ("travel", "top_speed", "moving", "first_move"):
            return _of_steps(call[1], between(series.steps(trace, call[2]), start + 1, end))
        if call[1] == "mean":
            return mean(between(_quantity(call[2], trace), start, end))
        if not call[3]:
            return _of_births(output, trace) if call[1] == "each" else _of_quantity(call[1], call[2], trace)
    return _of_births(output, trace)


def _quantity(name: str, trace: Trace) -> Values:
    quantity, _, wanted = name.partition("=")
    pair = re.fullmatch(r"gap\((\w+),(\w+)\)", quantity)
    values = series.gap(trace, pair[1], pair[2]) if pair else trace[quantity]
    return where(~np.isnan(values), values == float(wanted)) if wanted else values


def _of_quantity(function: str, name: str, trace: Trace) -> Any:
    if function in ("velocity", "messages", "blast"):
        kind = "blast" if function == "blast" else "knock"
        knocks = np.stack([trace[f"{name}.{kind}_v{axis}"] for axis in "xyz"], axis=2)
        sent = ~np.isnan(knocks[..., 0])
        return count(sent) if function == "messages" else _rows(sent, knocks)
    if "." not in name:
        raise NotSimulated(f"the output {function}")
    values = _quantity(name, trace)
    match function:
        case "curve":
            return values[:, 1:].tolist()
        case "changes":
            known = ~np.isnan(values)
            return _rows(known & ~(abs(series.rises(values)) < 1e-6), values[..., None])
        case "loss":
            return total(series.falls(values))
        case "drops":
            return count(series.falls(values) > 0)
        case "first_drop":
            return first(series.falls(values) > 0)
        case "max":
            return most(values)
        case "min":
            return -most(-values)
        case "last":
            return final(values)
        case "first":
            return first(abs(values) > 0)
        case "ticks":
            return count(abs(values) > 0)
        case "share":
            return mean(np.sign(abs(values)))
        case "first_value":
            return at(values, first(abs(values) > 0))
    raise NotSimulated(f"the output {function}")


def _rows(chosen: series.Flags, values: Values) -> list[list[list[float]]]:
    """For each run, each chosen tick with its values."""
    return [
        [[int(tick), *run[tick].tolist()] for tick in np.flatnonzero(ticks)]
        for ticks, run in zip(chosen, values, strict=True)
    ]


def _of_steps(function: str, steps: Values) -> Values:
    match function:
        case "travel":
            return total(steps)
        case "top_speed":
            return most(steps)
        case "moving":
            return mean(where(~np.isnan(steps), steps > _LEAST_MOVE))
    return first(steps > _LEAST_MOVE)


def _of_births(output: str, trace: Trace) -> Values:
    born = series.rises(trace["world.born"])
    match output:
        case "born":
            return total(born)
        case "waves":
            return count(born > 0)
        case "first_wave":
            return first(born > 0)
        case "each(wave_size)":
            return born[born > 0]
        case "each(wave_gap)":
            return np.concatenate([np.diff(np.flatnonzero(run > 0)) for run in born]).astype(float)
    if (newborn := re.fullmatch(r"each\(born_(dx|reach|y|child)\)", output)) and is_cleared(trace.setup):
        return of_newborn(newborn[1], trace)
    raise NotSimulated(f"the output {output}")
