"""Self-play: a learner's earlier selves, which it trains against, and their Elo ratings."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

from msgspec import Meta, Struct

from gladiator_engine.agents.policy import Policy
from gladiator_engine.runs.headers import Count
from gladiator_engine.runs.policies import SavedPolicy
from gladiator_engine.runs.rivals import FOLDER, SELF, Members, Rival, unpack
from gladiator_engine.runs.storage import decode, encode

ROUND = 50  # fights against one of the selves
FIRST_RATING = 1000.0
MOST_SELVES = 12
_MOST_BYTES = 256 << 20  # of all the selves, though there are always two
_LEAST_GAP, _GAP_SHARE = 500, 0.05  # a self joins after that many fights, or that share of all so far
_RATINGS = f"{FOLDER}ratings.json"


class Rating(Struct, frozen=True, array_like=True):
    fights: Count  # that the self had trained for
    elo: Annotated[float, Meta(ge=-1e9, le=1e9)]


class _Stored(Struct, frozen=True):
    ratings: tuple[Rating, ...]  # of every self that there has been
    kept: tuple[Rating, ...]


@dataclass(frozen=True)
class EarlierSelf:
    rating: Rating
    rival: Rival

    @property
    def policy(self) -> Policy:
        assert self.rival.saved
        return self.rival.saved.policy


class SelfPlayPool:
    def __init__(self, members: Members) -> None:
        """As a checkpoint has it, or else empty. Call it within `reading`."""
        stored = _stored(members)
        self.ratings = stored.ratings
        self.selves = [EarlierSelf(one, Rival(SELF, unpack(members[_member(one)]))) for one in stored.kept]

    def members(self) -> dict[str, bytes]:
        if not self.selves:
            return {}
        stored = _Stored(self.ratings, tuple(one.rating for one in self.selves))
        return {_RATINGS: encode(stored)} | {_member(one.rating): one.rival.packed for one in self.selves}

    def is_due(self, fights: int) -> bool:
        """Whether the learner should join it now."""
        if not self.selves:
            return True
        last = self.selves[-1].rating.fights
        return fights % ROUND == 0 and fights - last >= max(_LEAST_GAP, _GAP_SHARE * last)

    def add(self, saved: SavedPolicy, elo: float) -> None:
        """When it is full, the self that is nearest in time to its neighbours leaves."""
        self.ratings += (rating := Rating(saved.fights, elo),)
        self.selves.append(EarlierSelf(rating, Rival(SELF, saved)))
        size = saved.policy.cells.nbytes + sum(array.nbytes for array in saved.policy.arrays.values())
        while len(self.selves) > max(2, min(MOST_SELVES, _MOST_BYTES // size)):
            gaps = [late.rating.fights - early.rating.fights for early, late in pairwise(self.selves)]
            spans = [sum(pair) for pair in pairwise(gaps)]
            del self.selves[spans.index(min(spans)) + 1 if len(spans) > 1 else 0]

    def drawn(self, seed: int, fights: int) -> EarlierSelf:
        """For the round that those fights have reached: the latest half of the time, and else any."""
        chance = random.Random(f"{seed} {fights // ROUND}")
        if chance.random() < 0.5:
            return self.selves[-1]
        return self.selves[int(chance.random() * len(self.selves))]


def stored_ratings(members: Members) -> tuple[Rating, ...]:
    return _stored(members).ratings


def _stored(members: Members) -> _Stored:
    return decode(members[_RATINGS], _Stored) if _RATINGS in members else _Stored((), ())


def elo_from(score: float, fights_each: int, elos: Sequence[float]) -> float:
    """The rating at which that score is expected. One more drawn fight keeps a clean sweep finite."""

    def expected(elo: float) -> float:
        return sum(0.5 + 0.5 * math.tanh((elo - other) * math.log(10) / 800) for other in elos) / len(elos)

    return _solved(
        expected, (score + 0.5) / (fights_each * len(elos) + 1), min(elos) - 2000, max(elos) + 2000
    )


def _solved(rising: Callable[[float], float], wanted: float, low: float, high: float) -> float:
    while high - low > 0.01:
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < wanted else (low, middle)
    return round((low + high) / 2, 1)


def _member(rating: Rating) -> str:
    return f"{FOLDER}self-{rating.fights}.policy"
