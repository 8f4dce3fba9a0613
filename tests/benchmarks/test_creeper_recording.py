"""One creeper's attack, as a real 1.11.2 client saw it.

The positions are from a capture by the authors of Netherite (github.com/Yeyito777/netherite-multiplayer).
They state no licence for it, so it is read where it lies.
"""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from benchmarks.fidelity.setups import Action, Player, Setup
from benchmarks.fidelity.traces import Trace

RECORDING = Path(__file__).parents[3] / "shared" / "measured" / "creeper-recording.csv"
QUANTITIES = ("client.x", "client.y", "client.z", "client.m1_x", "client.m1_y", "client.m1_z")

pytestmark = pytest.mark.skipif(not RECORDING.exists(), reason="the recording, in ../shared, is absent")


def summary(places):
    """Of places by [tick, quantity]. The recording slips by a tick now and then, so times are left out."""
    _, y, z, creeper_x, _, creeper_z = places.T
    there, thrown = ~np.isnan(creeper_z), np.argmax(y > 4)
    steps = -np.diff(creeper_z[there])
    return {
        "pace": np.median(steps[steps > 0]),
        "drift": abs(creeper_x[there] - 0.5).max(),  # it turns round by half a circle, to either side
        "stop": creeper_z[there][-1],
        "heights": y[thrown : thrown + 9],
        "flight": z[thrown : thrown + 20],
    }


def test_the_creeper_comes_stops_and_throws_the_player_as_recorded():
    setup = Setup(
        time_of_day=6000,
        blocks=[("dirt", 2, 4, 0, 2, 6, 7)],
        players=[Player(x=0.5, z=0.5, health=200, free=True)],
        mobs=[("creeper", 0.5, 4, 10.5, 0)],
        # The recorded player, under Resistance V, got the blast's push and no hit. An earlier, bigger hit
        # and a long hurt timer spare ours in the same way.
        script=[Action(1, "A", "hurt", ("magic", 100))],
        hurt_timer=10_000,
        idle_ticks=20,
        ticks=500,
    )
    trace = Trace(setup, "1.11.2")
    for name in QUANTITIES:
        trace[name]
    trace.run(51, 0)
    runs = [summary(run[1:]) for run in np.stack([trace[name] for name in QUANTITIES], axis=2)]
    recorded = summary(np.genfromtxt(RECORDING, delimiter=",", skip_header=1)[:, 1:])
    for name, value in recorded.items():  # now and then a creeper wanders off first
        assert np.median([run[name] for run in runs], axis=0) == approx(value, abs=0.002), name
