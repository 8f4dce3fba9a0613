import re

import numpy as np
import pytest
from lxml import html

from engine.runs.options import Options
from engine.runs.run import Run
from engine.runs.saved import read_run
from gladiator_tui.reports.charts import Band, Chart, Level, Line, Moments
from gladiator_tui.reports.groups import read_groups
from gladiator_tui.reports.runs import sections_of


def charts_of(*folders):
    sections = sections_of(read_groups(folders))
    return {s.heading: block for s in sections for block in s.blocks if isinstance(block, Chart)}


def marks(panel, kind):
    return [mark for mark in panel.marks if isinstance(mark, kind)]


def rows_of(folder):
    return np.concatenate(list(read_run(folder).log.parts()))


def test_the_lines_are_the_means_of_the_log(train):
    folder = train("run", 240)
    charts, rows = charts_of(folder), rows_of(folder)
    moving, overall = marks(charts["Fight by fight: general"].panels[1], Line)
    actions = rows["decisions"]
    assert moving.y == pytest.approx([actions[max(0, end - 50) : end].mean() for end in range(1, 241)])
    assert overall.y == pytest.approx(np.cumsum(actions) / np.arange(1, 241))
    panels = charts["Time to kill"].panels
    assert len(panels) == 12 and panels[0].title == "blaze"
    assert marks(panels[0], Level)[0].y == pytest.approx(rows["ticks"][::12].mean() / 20)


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
    assert marks(charts["Fight by fight: general alpha=0.3 then n=2@21"].panels[0], Moments)[0].x == [21]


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
