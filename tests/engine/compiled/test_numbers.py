import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gladiator_engine.compiled.angles import arctangent, quarter_of, sin_cos, wrapped
from gladiator_engine.compiled.chance import Chance, below, normal, reseed, uniform

pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered")  # the generator means to wrap round
quick = settings(max_examples=300, derandomize=True, deadline=None)


@quick
@given(st.floats(-1e5, 1e5))
def test_sine_and_cosine_are_those_of_the_games_table(degrees):
    angle = int(degrees * (65536 / 360)) * math.tau / 65536
    assert sin_cos(degrees) == pytest.approx((math.sin(angle), math.cos(angle)), abs=1e-8)


@quick
@given(st.floats(-100, 100), st.floats(-100, 100).filter(lambda x: abs(x) > 1e-9))
def test_arctangent_is_within_a_thousandth_of_a_degree(y, x):
    assert arctangent(y, x) == pytest.approx(math.degrees(math.atan2(y, x)), abs=1e-3)


def test_angles_wrap_and_fall_into_quarters():
    assert [wrapped(angle) for angle in (190, -190, 725)] == [-170, 170, 5]
    assert [quarter_of(yaw) for yaw in (44, 46, -180, -91, 359)] == [0, 1, 2, 3, 0]


def test_the_generator_gives_splitmix64s_published_numbers():
    chance = Chance.new(state=1234567)
    wanted = (6457827717110365317, 3203168211198807973, 9817491932198370423)
    assert [uniform(chance) for _ in wanted] == [(bits >> 11) / 2**53 for bits in wanted]


def test_neighbouring_seeds_fights_and_streams_are_unrelated():
    chance, firsts = Chance.new(), []
    for seed, fight, stream in np.ndindex(20, 20, 5):
        reseed(chance, seed, fight, stream)
        firsts.append(uniform(chance))
    assert len(set(firsts)) == len(firsts)
    assert np.mean(firsts) == pytest.approx(0.5, abs=0.02)


def test_draws_have_the_right_spread():
    chance = Chance.new()
    assert np.bincount([below(chance, 3) for _ in range(3000)]) == pytest.approx([1000] * 3, abs=80)
    draws = [normal(chance) for _ in range(3000)]
    assert (np.mean(draws), np.std(draws)) == pytest.approx((0, 1), abs=0.05)
