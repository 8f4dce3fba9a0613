"""Whatever a policy or a run holds, it is either usable or refused with a message."""

import io
import json
import shutil
import tracemalloc
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import GladiatorError
from engine.runs import exporting
from engine.runs.folders import CHECKPOINT, LOG, SETTINGS, list_runs
from engine.runs.options import Options
from engine.runs.plans import plan_showing
from engine.runs.policies import load_policy
from engine.runs.run import Run
from engine.runs.saved import read_run
from gladiator_tui.reports.groups import read_groups
from gladiator_tui.reports.runs import sections_of

ODD_VALUES = st.recursive(
    st.sampled_from(
        [None, True, -1, 0, 1, 241, 2**31, 2**63, 10**30, 1e308, -0.5, "", "x", "zombie", "\x1b"]
    ),
    lambda values: st.lists(values, max_size=2) | st.dictionaries(st.sampled_from(["", "name"]), values),
    max_leaves=3,
)
EDITS = st.lists(st.tuples(st.floats(0, 1, exclude_max=True), st.binary(min_size=1, max_size=8)), max_size=3)


@pytest.fixture
def copy(train, small_log, tmp_path):
    original = train("original", 275)

    def copy():
        shutil.rmtree(tmp_path / "copy", ignore_errors=True)
        return shutil.copytree(original, tmp_path / "copy")

    return copy


def member(folder, name):
    with zipfile.ZipFile(folder / CHECKPOINT) as archive:
        return archive.read(name)


def replace_member(folder, name, content):
    with zipfile.ZipFile(folder / CHECKPOINT) as archive:
        members = {other: archive.read(other) for other in archive.namelist()} | {name: content}
    with zipfile.ZipFile(folder / CHECKPOINT, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for other, data in members.items():
            archive.writestr(other, data)


def edited(content, edits):
    content = bytearray(content)
    for place, patch in edits:
        start = int(place * len(content))
        content[start : start + len(patch)] = patch
    return bytes(content)


def use(folder):
    list_runs(folder.parent)
    with suppress(GladiatorError), Run(plan_showing(str(folder), Options(seed=1))) as run:
        run.advance(ticks=300)
    with suppress(GladiatorError):
        saved = read_run(folder)
        for write in (exporting.write_fights, exporting.write_aggregates, exporting.write_changes):
            write(saved, io.StringIO())
        sections_of(read_groups([folder]))
    with suppress(GladiatorError), Run.resume(folder) as run:
        run.advance(ticks=300)
        json.dumps(run.summary(), allow_nan=False)


@settings(max_examples=60)
@given(name=st.sampled_from([CHECKPOINT, LOG, SETTINGS]), edits=EDITS, kept=st.just(1) | st.floats(0, 1))
def test_damaged_bytes(copy, name, edits, kept):
    folder = copy()
    content = edited((folder / name).read_bytes(), edits)
    (folder / name).write_bytes(content[: int(kept * len(content))])
    use(folder)


@settings(max_examples=40)
@given(name=st.sampled_from(["values.f32", "visits.u32", "latest.rows", "spans.rows"]), edits=EDITS)
def test_forged_numbers(copy, name, edits):
    folder = copy()
    replace_member(folder, name, edited(member(folder, name), edits))
    use(folder)


@settings(max_examples=80)
@given(name=st.sampled_from(["policy.json", "progress.json", SETTINGS]), value=ODD_VALUES, data=st.data())
def test_forged_settings(copy, name, value, data):
    folder = copy()
    place = whole = json.loads((folder / name).read_bytes() if name == SETTINGS else member(folder, name))
    while True:
        key = data.draw(st.sampled_from(list(place) if isinstance(place, dict) else range(len(place))))
        if not (isinstance(place[key], dict | list) and place[key] and data.draw(st.integers(0, 4))):
            break
        place = place[key]
    place[key] = value
    if name == SETTINGS:
        (folder / name).write_text(json.dumps(whole))
    else:
        replace_member(folder, name, json.dumps(whole))
    use(folder)


@pytest.mark.parametrize(
    ("name", "change", "reason"),
    [
        ("values.f32", lambda old: np.float32("nan").tobytes() + old[4:], "not numbers"),
        ("values.f32", lambda old: old[:-4] + np.float32("-inf").tobytes(), "not numbers"),
        ("visits.u32", lambda old: old[:-4], "do not fit"),
        ("values.f32", lambda old: bytes(50 << 20), "too large"),
        ("policy.json", lambda old: b" " * (50 << 20), "too large"),
        ("policy.json", lambda old: b'{"version":1,"bot":{"a":[' + b"[]," * 2_000_000, "too much"),
        ("policy.json", lambda old: b'{"version":1,"bot":{"a":' + b"[" * 100_000, "damaged"),
        ("policy.json", lambda old: old.replace(b'"version": 1', b'"version": 2'), "later version"),
    ],
)
def test_hostile_policies_are_refused_in_little_memory(copy, name, change, reason):
    folder = copy()
    replace_member(folder, name, change(member(folder, name)))
    tracemalloc.start()
    with pytest.raises(GladiatorError, match=f"{CHECKPOINT}.*{reason}"):
        load_policy(folder)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 30e6


def test_values_that_overflow_never_replace_the_checkpoint(copy):
    folder = copy()
    with pytest.raises(GladiatorError, match="overflowed"), Run.resume(folder) as run:
        run.series.policy.cells["value"] = np.nan
        run.advance(fights=12)
    assert read_run(folder).progress.fights == 275


def test_a_shortened_log_is_refused(copy):
    folder = copy()
    (folder / LOG).write_bytes((folder / LOG).read_bytes()[:-100])
    with pytest.raises(GladiatorError, match="fewer fights"):
        Run.resume(folder)
    with pytest.raises(GladiatorError, match="missing"):
        list(read_run(folder).log.parts())
