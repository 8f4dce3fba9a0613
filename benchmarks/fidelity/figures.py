"""A scenario's figures, each as one number for each run. The mob is the scenario's first."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import combinations

import numpy as np

from benchmarks.fidelity import series
from benchmarks.fidelity.series import at, between, count, final, first, last, mean, most, ratio, total
from benchmarks.fidelity.setups import FLOOR, NotSimulated
from benchmarks.fidelity.traces import Trace, Values, where

_REACH = 3
_KNOCK_TICKS = 9
_HALL_MIDDLE = 15.5


class Runs:
    """What several figures share."""

    def __init__(self, trace: Trace) -> None:
        self.trace, self.lengths = trace, trace.lengths
        self.mobs = [f"m{number + 1}" for number in range(len(trace.setup.mobs))]

    def __getitem__(self, quantity: str) -> Values:
        return self.trace[quantity]

    @cached_property
    def losses(self) -> Values:
        """The player's, in each tick. One that is no bot starts every tick at full health."""
        setup, health = self.trace.setup, self["A.health"]
        return series.falls(health) if setup.bot else series.only_falls(setup.players[0].health - health)

    @cached_property
    def hurt(self) -> series.Flags:
        return self.losses > 0

    @cached_property
    def gap(self) -> Values:
        return series.gap(self.trace, "m1", "A")

    @cached_property
    def distance(self) -> Values:
        """The mean over the living mobs."""
        gaps, living = 0 * self["A.x"], 0 * self["A.x"]
        for mob in self.mobs:
            alive = self[f"{mob}.health"] > 0
            gaps, living = gaps + np.where(alive, series.gap(self.trace, mob, "A"), 0), living + alive
        return ratio(gaps, living)

    @cached_property
    def blast_tick(self) -> Values:
        """A creeper that blows up leaves no corpse."""
        gone = first(self["m1.gone"] > 0)
        return where(
            (gone == first(self["m1.health"] <= 0)) & (self.trace.setup.mobs[0][0] == "creeper"), gone
        )

    @cached_property
    def mob_losses(self) -> Values:
        losses = series.falls(self["m1.health"])
        blast = series.ticks_of(losses) == self.blast_tick[:, None]
        return losses if self.trace.setup.bot else np.where(blast, 0, losses)

    @cached_property
    def hit_tick(self) -> Values:
        return first(self.mob_losses > 0)

    @cached_property
    def kill_tick(self) -> Values:
        return where(np.isnan(self.blast_tick), first(self["m1.health"] <= 0))

    @cached_property
    def dead(self) -> Values:
        """How many mobs are."""
        return np.asarray(0 * self["A.x"] + sum(self[f"{mob}.health"] <= 0 for mob in self.mobs))

    def flight(self, axis: str) -> Values:
        """Indexed by the ticks for which the first arrow has flown."""
        places = where(self["shot.stuck"] == 0, self[f"shot.{axis}"])
        start = np.nan_to_num(first(~np.isnan(places)), nan=1).astype(int)
        ticks = start[:, None] + np.arange(places.shape[1]) - 1
        return np.take_along_axis(
            np.pad(places, ((0, 0), (0, ticks.max())), constant_values=np.nan), ticks, 1
        )

    def since(self, flags: series.Flags, tick: Values) -> Values:
        """The first tick, from that one on, in which it is true."""
        return first(flags & (series.ticks_of(flags) >= tick[:, None]))


def _closest_pair(runs: Runs) -> Values:
    least = np.nan * runs["A.x"]
    for one, other in combinations(runs.mobs, 2):
        both = (runs[f"{one}.health"] > 0) & (runs[f"{other}.health"] > 0)
        least = np.fmin(least, where(both, series.gap(runs.trace, one, other)))
    return mean(least)


def _knock_peak(runs: Runs) -> Values:
    heights, end = runs["m1.y"] - FLOOR, runs.hit_tick + _KNOCK_TICKS
    return where(~np.isnan(at(heights, end)), most(between(heights, runs.hit_tick, end)))


def _back_in_reach(runs: Runs) -> Values:
    return runs.since(runs.gap <= _REACH, runs.since(runs.gap > _REACH, runs.hit_tick)) - runs.hit_tick + 1


def _left_hall(runs: Runs) -> Values:
    off = np.maximum(abs(runs["m1.x"] - _HALL_MIDDLE), abs(runs["m1.z"] - _HALL_MIDDLE))
    return np.sign(count((off > 15) | (runs["m1.y"] > 12)))


def _ticks_with(effect: str) -> Callable[[Runs], Values]:
    return lambda runs: count(runs[f"A.level:{effect}"] > 0)


_FIGURES: dict[str, Callable[[Runs], Values]] = {
    "damage": lambda runs: total(runs.losses),
    "hurt_ticks": lambda runs: count(runs.hurt),
    "first_damage_tick": lambda runs: first(runs.hurt),
    "damage_per_hurt_tick": lambda runs: ratio(total(runs.losses), count(runs.hurt)),
    "hurt_interval": lambda runs: ratio(last(runs.hurt) - first(runs.hurt), count(runs.hurt) - 1),
    "hits_per_1000_ticks": lambda runs: ratio(1000 * count(runs.hurt), runs.lengths),
    "burning_ticks": lambda runs: count(runs["A.burning"] > 0),
    "poisoned_ticks": _ticks_with("poison"),
    "slowed_ticks": _ticks_with("slowness"),
    "weakened_ticks": _ticks_with("weakness"),
    "withered_ticks": _ticks_with("wither"),
    "hungry_ticks": _ticks_with("hunger"),
    # Noticing and moving
    "notice_tick": lambda runs: first(runs["m1.target"] == 1),
    "notice_to_damage": lambda runs: first(runs.hurt) - first(runs["m1.target"] == 1),
    "target_share": lambda runs: mean(where(runs["m1.health"] > 0, runs["m1.target"] == 1)),
    "mean_distance": lambda runs: mean(runs.distance),
    "closest_pair": _closest_pair,
    "mob_travel": lambda runs: total(series.steps(runs.trace, "m1")[:, 1:]),
    "player_travel": lambda runs: total(series.steps(runs.trace, "A")[:, 1:]),
    "mob_height": lambda runs: mean(runs["m1.y"]) - FLOOR,
    "player_peak": lambda runs: most(runs["A.y"]) - FLOOR,
    "teleports": lambda runs: count(series.steps(runs.trace, "m1") > 2),
    "first_teleport_tick": lambda runs: first(series.steps(runs.trace, "m1") > 2),
    "left_hall": _left_hall,
    # Shots and blasts
    "shots": lambda runs: final(runs["world.shots"]),
    "first_shot_tick": lambda runs: first(runs["world.shots"] > 0),
    "hits_per_shot": lambda runs: ratio(count(runs.losses > 1.5), final(runs["world.shots"])),
    "flight_ticks": lambda runs: count(runs["shot.stuck"] == 0),
    "exploded": lambda runs: 1.0 * (runs.blast_tick > 0),
    "blast_tick": lambda runs: runs.blast_tick,
    "blast_damage": lambda runs: at(runs.losses, runs.blast_tick),
    "blast_distance": lambda runs: at(runs.gap, runs.blast_tick - 1),
    # Hits on the mob
    "mob_hits": lambda runs: count(runs.mob_losses > 0),
    "first_mob_hit_tick": lambda runs: runs.hit_tick,
    "first_mob_hit_damage": lambda runs: at(runs.mob_losses, runs.hit_tick),
    "killed": lambda runs: 1.0 * (runs.kill_tick > 0),
    "kill_tick": lambda runs: runs.kill_tick,
    "corpse_ticks": lambda runs: first(runs["m1.gone"] > 0) - runs.kill_tick,
    "knock_gain": lambda runs: at(runs.gap, runs.hit_tick + _KNOCK_TICKS) - at(runs.gap, runs.hit_tick - 1),
    "knock_peak": _knock_peak,
    "back_in_reach": _back_in_reach,
    "hit_to_damage": lambda runs: runs.since(runs.hurt, runs.hit_tick) - runs.hit_tick + 1,
    "kills": lambda runs: final(
        runs["world.kills"] if "arena" in (runs.trace.setup.bot or "") else runs.dead
    ),
    "all_dead_tick": lambda runs: first(runs.dead == len(runs.mobs)),
    # A bot's run
    "ticks": lambda runs: 1.0 * runs.lengths,
    "health": lambda runs: final(runs["A.health"]),
    "died": lambda runs: 1.0 * (final(runs["A.health"]) <= 0),
    "mob_dead": lambda runs: 1.0 * (final(runs["m1.health"]) <= 0),
    "view_lag": lambda runs: mean(
        np.hypot(runs["m1.x"] - runs["client.m1_x"], runs["m1.z"] - runs["client.m1_z"])
    ),
}
ARROW_PLACE = re.compile(r"([xyz])_(\d+)")


def figure(name: str, runs: Runs) -> Values:
    if place := ARROW_PLACE.fullmatch(name):
        return at(runs.flight(place[1]), int(place[2]))
    if tick := re.fullmatch(r"distance_(\d+)", name):
        return at(runs.distance, int(tick[1]))
    if name not in _FIGURES:
        raise NotSimulated(f"the figure {name}")
    return _FIGURES[name](runs)
