import itertools
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gladiator_engine.fights.results import UNKNOWN_CAUSE, Result
from gladiator_engine.runs.log import FightLog
from gladiator_engine.runs.spans import MEASURES, FightSpan, joined


def fights(after, count):
    rows = np.zeros(count, Result.dtype)
    rows["fight"] = numbers = np.arange(after + 1, after + count + 1)
    rows["mob"], rows["outcome"], rows["killed_by"] = numbers % 3, numbers % 4, UNKNOWN_CAUSE
    rows["kills"] = numbers % 17
    return rows


@settings(max_examples=40)
@given(batches=st.lists(st.integers(0, 400), min_size=1, max_size=12), after=st.integers(0, 1500))
def test_every_fight_is_a_row_or_in_one_span(small_log, tmp_path_factory, batches, after):
    log = FightLog(tmp_path_factory.mktemp("log") / "rows")
    log.start_writing()
    for batch in batches:
        log.add(fights(log.fights, batch))
    assert log.holds(sum(batches))
    rows = joined([fights(0, 0), *(part for part in log.parts() if part.dtype == Result.dtype)])
    everything = fights(0, log.fights)
    assert np.array_equal(rows[:200], everything[:200]) and np.array_equal(rows[-40:], everything[-40:])
    assert len(rows) < 250
    assert len(rows) + log.spans["fights"].sum() == log.fights
    for span in log.spans:
        inside = everything[span["first"] - 1 : span["last"]]
        kills, column = inside["kills"][inside["mob"] == span["mob"]], MEASURES.index("kills")
        found = span["fights"], *(span[field][column] for field in ("totals", "least", "most"))
        assert found == (len(kills), kills.sum(), kills.min(), kills.max())
    later = joined([fights(0, 0), *(part for part in log.parts(after) if part.dtype == Result.dtype)])
    assert np.array_equal(later, rows[rows["fight"] > after])


def test_a_long_log_stays_small(tmp_path):
    log, memory = FightLog(tmp_path / "rows"), {}
    log.start_writing()
    tracemalloc.start()
    while log.fights < 4_100_000:
        log.add(fights(log.fights, 4000))
        memory[log.fights] = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert memory[4_000_000] == pytest.approx(memory[2_000_000], rel=0.05)
    assert log.path.stat().st_size == pytest.approx(1_000_000 * Result.dtype.itemsize, rel=0.1)
    kinds = [kind for kind, _ in itertools.groupby(part.dtype for part in log.parts())]
    assert kinds == [Result.dtype, FightSpan.dtype, Result.dtype]
    assert (log.spans["first"][0], log.spans["last"][-1]) == (1_000_001, 4_000_000)
    assert len(np.unique(log.spans["first"])) == 200  # a hundred for each doubling
    log.close()
    log.path.unlink()
