import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from lxml import etree, html
from matplotlib.image import imread

from gladiator_engine.bots.builtin import built_in_bots
from gladiator_engine.errors import GladiatorError
from gladiator_engine.game.outcomes import WIN
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.saved import read_run
from gladiator_engine.runs.setup import Options
from gladiator_tui.reports.charts import Band, Chart, Dots, Level, Line, Subplot, UprightLines
from gladiator_tui.reports.drawing import image_of
from gladiator_tui.reports.groups import read_groups
from gladiator_tui.reports.runs import sections_of


def charts_of(*folders):
    sections = sections_of(*read_groups(folders))
    return {s.heading: block for s in sections for block in s.blocks if isinstance(block, Chart)}


def marks(panel, kind):
    return [mark for mark in panel.marks if isinstance(mark, kind)]


def rows_of(folder):
    return np.concatenate(list(read_run(folder).log.parts()))


def test_the_lines_are_the_means_of_the_log(train):
    folder = train("run", 240, settings=["epsilon=1"])  # so that it loses some
    charts, rows = charts_of(folder), rows_of(folder)
    moving, overall = marks(charts["Fight by fight: general"].panels[1], Line)
    actions = rows["decisions"]
    assert moving.y == pytest.approx([actions[max(0, end - 50) : end].mean() for end in range(1, 241)])
    assert overall.y == pytest.approx(np.cumsum(actions) / np.arange(1, 241))
    panels = charts["Time to kill"].panels
    assert len(panels) == 12 and panels[0].title == "blaze"
    for panel in panels:
        fights = rows[rows["mob"] == read_run(folder).progress.mob_keys.index(panel.title)]
        seconds = fights["ticks"][fights["outcome"] == WIN] / 20
        assert [level.y for level in marks(panel, Level)] == pytest.approx(
            [seconds.mean()] if len(seconds) else []
        )
        assert np.concatenate([dots.y for dots in marks(panel, Dots)]) == pytest.approx(seconds)
        assert float(panel.notes[0][0].removesuffix("% won")) == 100 * len(seconds) / 20
    assert 0 < (rows["outcome"] == WIN).mean() < 1


def test_peaks_and_means_survive_downsampling_and_aggregates(train, request):
    rewards = rows_of(train("whole", 3000))["reward"]
    request.getfixturevalue("small_log")
    chart = charts_of(train("aggregated", 3000))["Fight by fight: general"]
    (band,), (_, overall) = marks(chart.panels[2], Band), marks(chart.panels[2], Line)
    assert (band.low.min(), band.high.max()) == (rewards.min(), rewards.max())
    assert overall.y[-1] == pytest.approx(rewards.mean(dtype=float))
    assert "201 to 2,960" in chart.caption


def test_seeds_of_one_setting_are_a_band_and_other_settings_are_named(train, tmp_path):
    seeds = [train(f"runs/seed{seed}", 60, seed=seed) for seed in range(3)]
    train("runs/slow", 30, settings=["alpha=0.01"])
    with Run.resume(train("runs/tuned", 20), Options(settings=["n=2"])) as run:
        run.advance(fights=1)
    charts = charts_of(tmp_path / "runs", seeds[0])
    panel = charts["Side by side"].panels[1]
    (band,), last = marks(panel, Band), [rows_of(seed)["decisions"][-50:].mean() for seed in seeds]
    assert (band.low[-1], band.high[-1]) == pytest.approx(np.percentile(last, (5, 95)))
    assert {line.label: len(line.x) for line in marks(panel, Line) if line.label} == {
        "general alpha=0.3, 3 seeds": 60,
        "general alpha=0.01": 30,
        "general alpha=0.3 then n=2@21": 21,
    }
    assert marks(charts["Fight by fight: general alpha=0.3 then n=2@21"].panels[0], UprightLines)[0].x == [21]


def test_the_page_stands_alone_and_names_stay_text(gladiator, train):
    name = "_</text></svg><script>$x^$</script>剣"
    train("one", 1, mob="wolf", settings=[f"name='{name}'"])
    train("two", 30, "dumb")
    assert gladiator("report", "one", "two", "--out", "pages/both.html").stderr == ""
    text = (gladiator.folder / "pages/both.html").read_text("utf-8")
    page = html.fromstring(text)
    assert not page.xpath("//script | //link | //*[@src]")
    assert all(target.startswith("#") for target in re.findall(r'(?:href="|url\()([^")]*)', text))
    assert name in page.xpath("//svg//text/text()") and name in page.xpath("//td/text()")


def test_a_bot_that_never_wins_has_no_time_to_kill(train, tmp_path):
    (tmp_path / "idle.toml").write_text("[tables.main.actions]\nwait = {}\n")
    folders = (
        train("idle", 5, str(tmp_path / "idle.toml"), mob="zombie"),
        train("dumb", 5, "dumb", mob="zombie"),
    )
    (panel,) = charts_of(*folders)["Time to kill"].panels
    assert [level.label for level in marks(panel, Level)] == ["dumb"]
    assert panel.notes[0] == ("0% won", 0)
    table = sections_of(*read_groups(folders))[-1].blocks[0]
    idle = dict(zip(table.header, table.rows[0], strict=True))
    assert (idle["won"], idle["to kill"]) == ("0%", "–")


def test_lost_fights_do_not_drag_the_means_down(train):
    folder = train("run", 100)
    actions, content = rows_of(folder)["decisions"], (folder / "fights.rows").read_bytes()
    (folder / "fights.rows").write_bytes(bytes(len(content) // 2) + content[len(content) // 2 :])
    _, overall = marks(charts_of(folder)["Fight by fight: general"].panels[1], Line)
    assert overall.y == pytest.approx(np.cumsum(actions[50:]) / np.arange(1, 51))


def test_bot_files_of_one_name_are_labelled_by_their_runs_folders(train, tmp_path):
    text, students = built_in_bots()["general"].read_text("utf-8"), ("ada", "bo", "cy")
    for number, student in enumerate(students):
        (tmp_path / student).mkdir()
        (bot := tmp_path / student / "bot.toml").write_text(
            text.replace("alpha = 0.3", f"alpha = 0.{number}"), "utf-8"
        )
        train(f"{student}/run", 2, str(bot), settings=["name=bot"])
    groups, _ = read_groups([tmp_path / student / "run" for student in students])
    assert [group.label for group in groups] == [f"bot ({Path(student, 'run')})" for student in students]


def test_copies_count_once_and_what_cannot_be_plotted_is_named(train, tmp_path):
    runs = tmp_path / "runs"
    shutil.copytree(train("runs/a", 4), runs / "copy")
    with Run.resume(runs / "copy") as longer:
        longer.advance(fights=2)
    train("runs/b", 4, seed=2)
    (train("runs/broken", 4, seed=3) / "checkpoint.policy").write_text("?")
    train("runs/empty", 0)
    (group,), notes = read_groups([runs])
    assert [run.folder.name for run in group.runs] == ["copy", "b"]
    for note, words in zip(notes, ("damaged", "no fights yet", "repeats"), strict=True):
        assert words in note
    for name, reason in (("empty", "nothing to plot"), ("broken", "damaged")):
        with pytest.raises(GladiatorError, match=reason):
            read_groups([runs / name])


def test_each_plot_can_be_an_image(gladiator, train, tmp_path):
    train("run", 5, mob="zombie")
    names = ["k", "k-health-after-the-fight", "k-time-to-kill"]
    for suffix in (".PNG", ".svg"):
        assert gladiator("report", "run", "--out", f"k{suffix}").stdout.split() == [
            name + suffix for name in names
        ]
    for name in names:
        assert imread(tmp_path / f"{name}.PNG").std() > 0.01
    assert "% won" in "".join(etree.parse(tmp_path / "k-time-to-kill.svg").getroot().itertext())
    assert ".html or .htm or .png or .svg" in gladiator.error("report", "run", "--out", "k.pdf")
    assert "ends in .html" in gladiator.error("reproduce", "--out", "k.png")


def test_a_file_name_that_is_not_utf_8_can_be_drawn():
    name = b"Jos\xe9".decode(errors="surrogateescape")  # as from an archive that was made on Windows
    chart = Chart([Subplot(name, [Dots([0], [1], name)], x_ticks=[name])])
    assert image_of(chart, "svg").decode().count(">Jos\N{REPLACEMENT CHARACTER}<") == 3
