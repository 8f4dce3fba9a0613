"""Sets the experiments' fights beside the studies' and the game's. The structs are what `--json` prints."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from gladiator_engine.fights.results import Results
from gladiator_engine.game.outcomes import DEATH, TIMEOUT
from gladiator_engine.game.rules import TICKS_PER_SECOND
from gladiator_engine.runs.summaries import mean_interval
from gladiator_engine.studies import measured
from gladiator_engine.studies.experiments import ARENA_BOTS, LEARNERS, LONG, LONG_FIGHTS, MOBS, STUDY_FIGHTS
from gladiator_engine.studies.published import ARENA, DUEL_ROUNDS, DUELS

Values = NDArray[np.float64]
Fights = Mapping[str, Results]  # by experiment, with the seed as the first index


class Estimate(Struct, frozen=True):
    mean: float
    low: float
    high: float
    published: float | None = None
    game: float | None = None  # the same script's mean in the game's own logic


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


class AsReported(Struct, frozen=True):
    seeds: int
    answers: list[Answer]
    arena: dict[str, Curves]  # by bot
    duels: dict[str, ByMob]  # by bot, with the means' 95% intervals


class AsRun(Struct, frozen=True):
    seeds: int
    arena: Curves
    dumb: ByMob  # the range holds 95% of ten-fight means
    full_draws: ByMob  # likewise, beside General's figures


def findings_as_reported(fights: Fights) -> AsReported:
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
        {bot: _curves(fights[bot], as_run=False) for bot in ARENA_BOTS},
        {bot: _means_by_mob(bot, played) for bot, played in fights.items() if bot not in ARENA_BOTS},
    )


def findings_as_run(fights: Fights) -> AsRun:
    dumb = {mob: _dumb_against(mob, fights["dumb"][..., index]) for index, mob in enumerate(MOBS)}
    draws = {mob: _draws_against(mob, fights["full draws"][..., index]) for index, mob in enumerate(MOBS)}
    return AsRun(len(fights["dumb"]), _curves(fights["gladiator-2017"], as_run=True), dumb, draws)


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


def _with_spread(means: Values, percent: float, published: float | None, game: float | None) -> Estimate:
    mean, low, high = _rounded(means.mean(), *np.percentile(means, (50 - percent / 2, 50 + percent / 2)))
    return Estimate(mean, low, high, published, game)


def _answer(bot: str, rival: str, fights: int, measure: str, own: Results, other: Results) -> Answer:
    ours, theirs = (_values(one, measure).mean(axis=(1, 2)) for one in (own, other))
    difference = _with_interval(ours - theirs)
    more, less = difference.low > 0, difference.high < 0
    better, worse = (less, more) if measure == "seconds" else (more, less)
    bot_mean, rival_mean = _rounded(ours.mean(), theirs.mean())
    beats: Literal["yes", "no", "unclear"] = "yes" if better else "no" if worse else "unclear"
    return Answer(bot, rival, fights, measure, bot_mean, rival_mean, difference, beats)


def _curves(fights: Results, as_run: bool) -> Curves:
    def figure(source: Mapping[str, Sequence[float]], measure: str, block: int) -> float | None:
        return source[measure][block] if as_run and measure in source else None

    return {
        measure: [
            _with_spread(by_seed, 90, figure(ARENA, measure, block), figure(measured.ARENA, measure, block))
            for block, by_seed in enumerate(_values(fights, measure).mean(axis=2).T)
        ]
        for measure in ARENA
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


def _tens(fights: Results, measure: str, published: float, game: Mapping[str, float]) -> Estimate:
    """The study gives means of ten fights, so it is set beside such means."""
    means = _values(fights, measure).reshape(-1, DUEL_ROUNDS).mean(axis=1)
    return _with_spread(means, 95, published, game.get(measure))


def _dumb_against(mob: str, fights: Results) -> dict[str, Estimate]:
    published = zip(("health", "seconds", "unfinished"), DUELS["dumb"][mob], strict=True)
    return {measure: _tens(fights, measure, figure, measured.DUMB[mob]) for measure, figure in published}


def _draws_against(mob: str, fights: Results) -> dict[str, Estimate]:
    published, game = DUELS["general"][mob], measured.FULL_DRAWS.get(mob, {})
    return {name: _tens(fights, name, getattr(published, name), game) for name in ("health", "seconds")}
