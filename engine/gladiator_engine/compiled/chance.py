"""Random numbers (SplitMix64) whose whole state is one field, so that a record can carry its own."""

import math

import numpy as np

from gladiator_engine.compiled.jit import inlined, kernel
from gladiator_engine.compiled.records import Record

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIX = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIX = np.uint64(0x94D049BB133111EB)

# The streams of one fight. What one of them is asked for never shifts another.
WORLD_STREAM, CHOICE_STREAM, CLOCK_STREAM, REFEREE_STREAM, JITTER_STREAM, LAYOUT_STREAM = range(6)


class Chance(Record):
    state: np.uint64


@inlined
def _next_bits(chance: Chance) -> np.uint64:
    chance.state += _STEP
    bits = chance.state
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_MIX
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_MIX
    return bits ^ (bits >> np.uint64(31))


@kernel
def reseed(chance: Chance, seed: int, fight: int, stream: int) -> None:
    chance.state = np.uint64(seed)
    chance.state = _next_bits(chance) + np.uint64(fight * 8 + stream)
    chance.state = _next_bits(chance)


@inlined
def uniform(chance: Chance) -> float:
    """From 0 up to, but not including, 1."""
    return float(np.int64(_next_bits(chance) >> np.uint64(11))) * 2.0**-53


@inlined
def below(chance: Chance, limit: int) -> int:
    """A whole number from 0 to limit - 1."""
    return int(uniform(chance) * limit)


@kernel
def normal(chance: Chance) -> float:
    return math.sqrt(-2.0 * math.log(1.0 - uniform(chance))) * math.cos(math.tau * uniform(chance))
