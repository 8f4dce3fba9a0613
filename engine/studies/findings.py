"""Sets the experiments' fights beside the published figures. The structs are what `--json` prints."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from engine.fights.results import Results
from engine.game.outcomes import DEATH, TIMEOUT
from engine.game.rules import TICKS_PER_SECOND
from engine.runs.summaries import mean_interval
from engine.studies.experiments import ARENA_BOTS, LEARNERS, LONG, LONG_FIGHTS, MOBS, STUDY_FIGHTS
from engine.studies.published import ARENA, DUEL_ROUNDS, DUELS

TIME_TOLERANCE = 1.5  # seconds, between full draws and General

Values = NDArray[np.float64]
Fights = Mapping[str, Results]  # by experiment, with the seed as the first index


class Estimate(Struct, frozen=True):
    mean: float
    low: float
    high: float
    published: float | None = None
    agrees: bool | None = None  # None where no target compares the two


Curves = dict[str, list[Estimate]]  # by measure, for each block; the range holds 90% of seeds
ByMob = dict[str, dict[str, Estimate]]  # by mob, then measure


class Answer(Struct, frozen=True):
    bot: str
    rival: str
    after_fights: int
    measure: str
    bot_mean: float
    rival_mean: float
    difference: Estimate  # with its 95% interval
    beats: Literal["yes", "no", "unclear"]


class Target(Struct, frozen=True):
    name: str
    agreeing: int
    out_of: int
    needed: int
    met: bool


class AsReported(Struct, frozen=True):
    seeds: int
    answers: list[Answer]
    arena: dict[str, Curves]  # by bot
    duels: dict[str, ByMob]  # by bot, with the means' 95% intervals


class AsRun(Struct, frozen=True):
    seeds: int
    targets: list[Target]
    arena: Curves
    dumb: ByMob  # the range holds 95% of ten-fight means
    full_draws: ByMob  # likewise, beside General's figures


def judge_as_reported(fights: Fights) -> AsReported:
    champion, *rivals = ARENA_BOTS
    arena_fights = fights[champion][0].size
    answers = [
        _answer(champion, rival, arena_fights, "kills", fights[champion][:, -1:], fights[rival][:, -1:])
        for rival in rivals
    ]
    duels = [*((bot, "dumb", "", STUDY_FIGHTS) for bot in LEARNERS), (*LEARNERS, "", STUDY_FIGHTS)]
    duels += [(*LEARNERS, LONG, LONG_FIGHTS)] * (LEARNERS[0] + LONG in fights)
    answers += [
        _answer(bot, rival, count, measure, fights[bot + suffix], fights[rival + suffix])
        for bot, rival, suffix, count in duels
        for measure in ("health", "seconds")
    ]
    return AsReported(
        len(fights[champion]),
        answers,
        {bot: _curves(fights[bot], compared=False) for bot in ARENA_BOTS},
        {bot: _means_by_mob(bot, played) for bot, played in fights.items() if bot not in ARENA_BOTS},
    )


def judge_as_run(fights: Fights) -> AsRun:
    arena = _curves(fights["gladiator-2017"], compared=True)
    dumb = {mob: _dumb_against(mob, fights["dumb"][..., index]) for index, mob in enumerate(MOBS)}
    draws = {mob: _draws_against(mob, fights["full draws"][..., index]) for index, mob in enumerate(MOBS)}
    targets = [
        _target("arena kills", arena["kills"], 8),
        _target("arena decisions", arena["decisions"], 8),
        _target("dumb health", [one["health"] for one in dumb.values()], 9),
        _target("dumb seconds", [one["seconds"] for one in dumb.values()], 6),
        _target("full-draw seconds", [one["seconds"] for one in draws.values()], 9),
    ]
    return AsRun(len(fights["dumb"]), targets, arena, dumb, draws)


def _values(fights: Results, measure: str) -> Values:
    if measure == "unfinished":  # of ten fights
        return DUEL_ROUNDS * np.isin(fights["outcome"], (DEATH, TIMEOUT)).astype(np.float64)
    if measure == "seconds":
        return np.asarray(fights["ticks"] / TICKS_PER_SECOND, np.float64)
    return np.asarray(fights[measure], np.float64)


def _rounded(*numbers: Any) -> tuple[float, ...]:
    """Health is a 32-bit number, whose last digits must not decide a comparison."""
    return tuple(round(float(number), 4) for number in numbers)


def _with_interval(by_seed: Values, published: float | None = None) -> Estimate:
    interval = mean_interval(by_seed)
    assert interval, "one seed has no interval"
    mean, low, high = _rounded(by_seed.mean(), *interval)
    return Estimate(mean, low, high, published)


def _with_spread(means: Values, percent: float, published: float | None, compared: bool) -> Estimate:
    mean, low, high = _rounded(means.mean(), *np.percentile(means, (50 - percent / 2, 50 + percent / 2)))
    agrees = low <= published <= high if compared and published is not None else None
    return Estimate(mean, low, high, published, agrees)


def _answer(bot: str, rival: str, fights: int, measure: str, own: Results, other: Results) -> Answer:
    ours, theirs = (_values(one, measure).mean(axis=(1, 2)) for one in (own, other))
    difference = _with_interval(ours - theirs)
    more, less = difference.low > 0, difference.high < 0
    better, worse = (less, more) if measure == "seconds" else (more, less)
    bot_mean, rival_mean = _rounded(ours.mean(), theirs.mean())
    beats: Literal["yes", "no", "unclear"] = "yes" if better else "no" if worse else "unclear"
    return Answer(bot, rival, fights, measure, bot_mean, rival_mean, difference, beats)


def _curves(fights: Results, compared: bool) -> Curves:
    return {
        measure: [
            _with_spread(by_seed, 90, figure if compared else None, compared and measure != "reward")
            for by_seed, figure in zip(_values(fights, measure).mean(axis=2).T, figures, strict=False)
        ]
        for measure, figures in ARENA.items()
    }


def _means_by_mob(bot: str, fights: Results) -> ByMob:
    return {
        mob: {
            measure: _with_interval(
                _values(fights[..., index], measure).mean(axis=1),
                getattr(DUELS[bot][mob], measure) if bot in DUELS else None,
            )
            for measure in ("health", "seconds")
        }
        for index, mob in enumerate(MOBS)
    }


def _tens(fights: Results, measure: str, published: float, compared: bool = False) -> Estimate:
    """The study gives means of ten fights, so it is compared with such means."""
    return _with_spread(
        _values(fights, measure).reshape(-1, DUEL_ROUNDS).mean(axis=1), 95, published, compared
    )


def _dumb_against(mob: str, fights: Results) -> dict[str, Estimate]:
    published = DUELS["dumb"][mob]
    return {
        "health": _tens(fights, "health", published.health, compared=True),
        "seconds": _tens(fights, "seconds", published.seconds, compared=published.deaths == 0),
        "unfinished": _tens(fights, "unfinished", published.deaths),
    }


def _draws_against(mob: str, fights: Results) -> dict[str, Estimate]:
    published = DUELS["general"][mob]
    time = _tens(fights, "seconds", published.seconds)
    close = abs(time.mean - published.seconds) <= TIME_TOLERANCE
    return {
        "health": _tens(fights, "health", published.health),
        "seconds": Estimate(time.mean, time.low, time.high, published.seconds, close),
    }


def _target(name: str, estimates: list[Estimate], needed: int) -> Target:
    verdicts = [one.agrees for one in estimates if one.agrees is not None]
    return Target(name, sum(verdicts), len(verdicts), needed, sum(verdicts) >= needed)
