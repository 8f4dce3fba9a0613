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

from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.results import Result
from gladiator_engine.runs import exporting
from gladiator_engine.runs.folders import CHECKPOINT, LOG, SETTINGS, list_runs
from gladiator_engine.runs.plans import plan_evaluation
from gladiator_engine.runs.policies import load_policy
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.saved import read_run
from gladiator_engine.runs.setup import Options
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
    with suppress(GladiatorError), Run(plan_evaluation(str(folder), Options(seed=1))) as run:
        run.advance(ticks=300)
    with suppress(GladiatorError):
        saved = read_run(folder)
        for write in (exporting.write_fights, exporting.write_aggregates, exporting.write_changes):
            write(saved, io.StringIO())
        sections_of(*read_groups([folder]))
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
        ("policy.json", lambda old: old.replace(b'"version": 2', b'"version": 3'), "later version"),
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
        run.series.agent.policy.cells["value"] = np.nan
        run.advance(fights=12)
    assert read_run(folder).progress.fights == 275


def exported(folder):
    exporting.write_fights(read_run(folder), text := io.StringIO())
    return {int(line.partition(",")[0]): line for line in text.getvalue().splitlines()[1:]}


@settings(max_examples=150)
@given(edits=EDITS)
def test_damage_to_the_log_costs_only_the_rows_that_it_touched(copy, edits):
    folder = copy()
    whole, content = exported(folder), (folder / LOG).read_bytes()
    damaged = edited(content, edits)[: len(content)]
    (folder / LOG).write_bytes(damaged)
    changed = np.frombuffer(content, np.uint8) != np.frombuffer(damaged, np.uint8)
    touched = (np.flatnonzero(changed.reshape(200, -1).any(axis=1)) + 1).tolist()
    assert read_run(folder).log.lost().tolist() == touched
    assert exported(folder) == {fight: line for fight, line in whole.items() if fight not in touched}


@pytest.mark.parametrize(
    ("damage", "lost", "said"),
    [
        ("short", [100], "(number 100)"),
        *((kind, range(1, 101), "1 to 100") for kind in ("gone", "foreign")),
    ],
)
def test_a_run_goes_on_after_damage_to_its_log(train, damage, lost, said):
    folder, whole, other = train("run", 100), train("whole", 110), train("other", 150, seed=2)
    content = {"short": (folder / LOG).read_bytes()[:-10], "foreign": (other / LOG).read_bytes()}.get(damage)
    (folder / LOG).write_bytes(content) if content else (folder / LOG).unlink()
    for _ in range(2):
        with Run.resume(folder) as run:
            run.advance(fights=5)
        assert said in run.notice
    assert exported(folder) == {fight: line for fight, line in exported(whole).items() if fight not in lost}
    assert load_policy(folder).policy.cells.tobytes() == load_policy(whole).policy.cells.tobytes()
    assert (folder / LOG).read_bytes().startswith(content or b"")


def test_the_log_of_a_copy_that_went_its_own_way_is_noticed(train, tmp_path):
    folder = train("run", 10)
    twin = shutil.copytree(folder, tmp_path / "twin")
    for place, alpha in ((folder, 0.1), (twin, 0.9)):
        with Run.resume(place, Options(settings=[f"alpha={alpha}"])) as run:
            run.advance(fights=3)
    shutil.copy(twin / LOG, folder / LOG)
    assert read_run(folder).log.lost().tolist() == [11, 12, 13]


def test_export_and_report_say_what_is_lost(gladiator, train):
    folder = train("run", 20)
    (folder / LOG).write_bytes((folder / LOG).read_bytes()[: -Result.dtype.itemsize - 1])
    export, report = gladiator("export", "run"), gladiator("report", "run")
    assert export.stdout.count("\n") == 1 + 18
    for text in (export.stderr, report.stderr, (gladiator.folder / "report.html").read_text("utf-8")):
        assert "lost 2 of 20 fights (number 19 to 20)" in text
