import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from gladiator_engine.bots.builtin import built_in_bots
from gladiator_engine.bots.files import load_bot
from gladiator_engine.fights.frames import Figure, Frame, ProjectileFigure
from gladiator_engine.game.observation import PROJECTILES
from gladiator_engine.game.rules import EFFECTS
from gladiator_engine.game.species import MOB_KEYS
from gladiator_engine.missions.files import find_mission
from gladiator_engine.missions.scenarios import build_scenario
from gladiator_tui.monitor.drawing import glyphs
from gladiator_tui.monitor.drawing.axes import value_axis, value_label
from gladiator_tui.monitor.drawing.camera import map_view
from gladiator_tui.monitor.drawing.chart import Trace, chart
from gladiator_tui.monitor.drawing.faces import face_of
from gladiator_tui.monitor.drawing.heat_map import _heading
from gladiator_tui.monitor.drawing.room import room_of
from gladiator_tui.monitor.drawing.scene import MapScene, arena_text
from gladiator_tui.monitor.drawing.text import number, precise, width_of
from gladiator_tui.monitor.drawing.traces import Traces
from tests.malmo_support import cuboid, make_mission

DUEL = build_scenario(find_mission("duel")).stage
EMPTY = Frame(1, 1, 0, Figure("player", 15, 4, 25, 20, 20), 180, 0, 20, "bow", (), None, (), (), None)
ZOMBIE = Figure("zombie", 10, 4, 10, 20, 20)


def test_everything_in_a_fight_looks_different_without_colour():
    marks = (*EFFECTS, "burning", "baby", "calm", "drawing", "drinking", "charging", "blocking")
    mobs = [replace(ZOMBIE, key=key) for key in MOB_KEYS] + [replace(ZOMBIE, marks=(mark,)) for mark in marks]
    mobs += [replace(ZOMBIE, life=0), *(replace(ZOMBIE, key="creeper", fuse=fuse) for fuse in (0.1, 0.9))]
    frames = [EMPTY, replace(EMPTY, fires=((10, 10),)), *(replace(EMPTY, mobs=(mob,)) for mob in mobs)]
    frames += [replace(EMPTY, projectiles=(ProjectileFigure(key, 10, 4, 10, 1, 0),)) for key in PROJECTILES]
    assert len({arena_text(DUEL, frame, 32, 14) for frame in frames}) == len(frames)
    assert len({str(face_of(key)) for key in ("unknown", *MOB_KEYS)}) == len(MOB_KEYS) + 1


def test_north_is_up_and_the_arrow_is_where_the_bot_looks():
    rows = arena_text(DUEL, replace(EMPTY, yaw=-90, mobs=(ZOMBIE,)), 33, 16).splitlines()
    (zombie, left), (player, right) = (
        next((y, row.index(sign)) for y, row in enumerate(rows) if sign in row) for sign in ("Zo", "@→")
    )
    assert zombie < player and left < right


def test_fighters_on_one_spot_do_not_hide_each_other():
    mobs = tuple(replace(EMPTY.player, key=key) for key in MOB_KEYS[:4])
    text = arena_text(DUEL, replace(EMPTY, mobs=mobs), 32, 14)
    assert all(sign in text for sign in ("@↑", "Bl", "Cs", "Cr", "En"))


def test_in_the_open_the_view_follows_the_bot_and_shows_pillars_and_lava():
    drawing = cuboid((3, 4, 3), (3, 6, 3), "stone") + cuboid((-9, 3, -9), (-5, 3, -5), "lava")
    stage = build_scenario(make_mission(drawing)).stage
    near = arena_text(stage, None, 30, 12)
    assert "≈" in near and any(block in near for block in "▀▄█")
    far = arena_text(stage, replace(EMPTY, player=replace(EMPTY.player, x=300, z=0)), 30, 12)
    assert "≈" not in far and "@" in far.splitlines()[6][10:20]


def test_each_action_has_its_own_glyph():
    for table in (table for bot in built_in_bots() for table in load_bot(bot).tables.values()):
        assert len(set(glyphs.action_glyphs(table))) == len(table.actions)


def scene_of(*frames, zoom="close up"):
    traces = Traces()
    for frame in frames:
        traces.add(frame)
    return MapScene(map_view(room_of(DUEL), frame, zoom, None, 60, 30)).lines(frame, traces)


def test_close_up_fighters_have_their_size_and_the_sword_its_reach_and_swing():
    def count(frame, signs):
        return len(re.findall(signs, "".join(span.text for line in scene_of(frame) for span in line)))

    near = replace(EMPTY, player=replace(EMPTY.player, x=10, z=12))
    zombie, spider = (
        count(replace(near, mobs=(replace(ZOMBIE, key=key),)), "█") for key in ("zombie", "spider")
    )
    assert count(near, "█") < zombie < spider / 2
    sword = replace(near, held="wooden_sword")
    swing = replace(sword, player=replace(sword.player, swing=0.5))
    assert count(near, "[⠁-⣿]") < count(sword, "[⠁-⣿]") < count(swing, "[⠁-⣿]")


def test_when_both_are_hit_they_flash_in_different_colours():
    before = replace(EMPTY, player=replace(EMPTY.player, x=10, z=12), mobs=(ZOMBIE,))
    after = replace(before, tick=2, player=replace(before.player, life=9), mobs=(replace(ZOMBIE, life=9),))
    inks = [
        span.ink
        for frames in ([before], [before, after])
        for line in scene_of(*frames)
        for span in line
        if span.text in ("Zo", "@↑")
    ]
    assert len(set(inks)) == 4


@given(st.lists(st.tuples(*[st.floats(2, 28)] * 4), min_size=1, max_size=6))
def test_the_map_keeps_both_fighters_in_view(places):
    view = None
    for x, z, mob_x, mob_z in places:
        frame = replace(
            EMPTY, player=replace(EMPTY.player, x=x, z=z), mobs=(replace(ZOMBIE, x=mob_x, z=mob_z),)
        )
        view = map_view(room_of(DUEL), frame, "following", view, 60, 30)
        assert all(0 <= a < 60 and 0 <= b < 30 for a, b in (view.place(x, z), view.place(mob_x, mob_z)))


@given(st.floats(-1e9, 1e9), st.floats(-1e9, 1e9), st.integers(2, 70))
def test_ticks_lie_evenly_and_the_axis_holds_the_values(one, other, rows):
    least, most = sorted((one, other))
    low, high, ticks = value_axis(least, most, rows)
    assert low <= least + 1e-6 and most <= high
    assert len(ticks) > 1 and len(set(np.diff(sorted(ticks)))) == 1


def test_a_lone_peak_among_a_million_points_is_drawn():
    x, y = np.arange(1.0, 1_000_001), np.zeros(1_000_000)
    y[500_000] = 50
    top = "".join(span.text for span in chart([Trace(x, y, "faint", "points")], (1, 1e6), [], 44, 8)[0])
    assert top[4:].split() == [top[24]]


@settings(max_examples=60)
@given(
    st.lists(st.floats(-1e12, 1e12), min_size=1, max_size=30),
    st.sampled_from(["line", "area", "dotted", "dashed", "points", "band"]),
    st.integers(0, 90),
    st.integers(0, 30),
)
def test_a_chart_keeps_to_its_room(values, style, width, height):
    trace = Trace(np.arange(1.0, len(values) + 1), np.array(values), "accent", style)
    lines = chart([trace], (1, len(values)), [(1, "a"), (len(values), "b"), (99, "c")], width, height)
    assert len(lines) <= height and all(width_of(line) <= width for line in lines)


@given(st.floats(-1e30, 1e30))
def test_numbers_are_short_and_keep_their_sign(value):
    assert len(number(value)) <= 6 and number(value).startswith("−") == (value <= -1e-12)


@given(st.floats(1e-9, 1e12), st.sampled_from([1, -1]))
def test_a_number_reads_as_near_its_value_and_never_as_zero(size, sign):
    def read(text):
        text = text.replace("−", "-").removeprefix("≈")
        return float(text[:-1]) * 1000 ** ("kMGT".index(text[-1]) + 1) if text[-1].isalpha() else float(text)

    value = sign * size
    assert len(number(value)) <= 6 and read(number(value)) == pytest.approx(value, rel=0.34, abs=0)
    assert len(text := precise(value, 10)) <= 10 and read(text) == pytest.approx(value, rel=0.05, abs=0)
    assert "≈" in text or read(text) == value
    assert read(value_label(value)) == pytest.approx(value, rel=0.06, abs=0)


def test_a_maps_heading_never_turns_one_number_into_another():
    labels = ["draw 5", "draw 15", "10.5", "≤ 120", "Melee"]
    assert [_heading(label, 4).strip() for label in labels] == ["dr5", "d15", "10…", "≤ …", "Mel"]
