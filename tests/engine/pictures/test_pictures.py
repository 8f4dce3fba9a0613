"""The ray caster, against geometry worked out by hand and against itself by both ways in."""

import copy
import math
from dataclasses import replace as changed

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.detail import with_detail
from gladiator_engine.fights.frames import Figure, Frame, ProjectileFigure
from gladiator_engine.fights.framing import frame_of
from gladiator_engine.game.items import ITEMS
from gladiator_engine.game.observation import PROJECTILES
from gladiator_engine.game.species import MOB_KEYS, mob_kind
from gladiator_engine.game.stage import AIR, FIRE_BLOCK
from gladiator_engine.missions.mission import read_mission
from gladiator_engine.pictures import art, shapes
from gladiator_engine.pictures.frames import picture_of
from gladiator_engine.pictures.scene import FAR, FIRST_SHAPE_LABEL, MALMO_FIRST, SKY, VIEWS
from gladiator_engine.pictures.worlds import WorldCamera
from gladiator_engine.runs.plans import plan_evaluation
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options
from gladiator_engine.sim.simulator import Simulator
from gladiator_engine.sim.terrain import set_block
from tests.malmo_support import cuboid, make_mission

ZOMBIE = mob_kind("zombie")
PIXEL = 2 * math.tan(math.radians(35)) / 64  # its width, a block away


def stage_of(drawing="", **parts):
    return read_mission(make_mission(drawing, **parts).xml, "test").stage


PLAIN = stage_of()
EMPTY = Frame(1, 1, 0, Figure("player", 0.5, 4, 0.5, 20, 20), 0, 0, 20, "air", (), None, (), (), None)


def started(stage):
    simulator = Simulator(stage, "1.11.2")
    simulator.tick()
    return simulator


def looking_at(simulator, stage):
    camera = WorldCamera(stage, 64, 64)
    camera.scene.viewpoint = MALMO_FIRST
    camera.picture(simulator.world)
    return camera


def drawn(view="first", stage=PLAIN, **fields):
    return picture_of(stage, replace(EMPTY, **fields), view, 96, 64)


def test_depth_is_along_the_axis_of_the_view_and_the_field_of_view_is_70_degrees():
    stage = stage_of(cuboid((-9, 4, 5), (9, 6, 5), "stone"))
    camera = looking_at(started(stage), stage)
    assert camera.depths[32] == pytest.approx(4.5)
    assert camera.depths[63] == pytest.approx(1.62 / (31.5 * PIXEL))
    assert (camera.labels[:, 32] == SKY).sum() == round(32 - (7 - 5.62) / 4.5 / PIXEL)
    assert camera.depths[0] == pytest.approx(FAR)


def test_facing_south_the_west_is_on_the_right_and_a_wall_hides_a_mob():
    stage = stage_of(cuboid((1, 4, 3), (4, 7, 3), "stone"))
    simulator = started(stage)
    simulator.spawn(ZOMBIE, -1.5, 4, 5.5)
    simulator.spawn(mob_kind("creeper"), 3.5, 4, 5.5)
    simulator.tick()
    labels = looking_at(simulator, stage).labels
    assert set(labels[labels >= FIRST_SHAPE_LABEL]) == {FIRST_SHAPE_LABEL + ZOMBIE}
    assert np.nonzero(labels >= FIRST_SHAPE_LABEL)[1].mean() == pytest.approx(31.5 + 2 / 5 / PIXEL, abs=2)


def test_a_mob_is_drawn_where_the_client_believes_it_is():
    simulator = started(PLAIN)
    mob = simulator.spawn(ZOMBIE, 0.5, 4, 5.5)
    simulator.tick()
    before = looking_at(simulator, PLAIN).labels
    mob.x += 2
    assert (looking_at(simulator, PLAIN).labels == before).all()
    simulator.tick(8)
    assert (looking_at(simulator, PLAIN).labels != before).any()


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 2**32), st.floats(-180, 180), st.floats(-90, 90))
def test_gaps_and_faces_show_what_a_ray_finds_a_cell_at_a_time(seed, yaw, pitch):
    cells = PLAIN.landscape.cells.copy()
    cells[np.random.default_rng(seed).random(cells.shape) < 0.005] = PLAIN.landscape.layers[0]
    stage = changed(PLAIN, landscape=changed(PLAIN.landscape, cells=cells))
    world, camera = started(PLAIN).world, WorldCamera(stage, 96, 96)
    body = world.players[0].client.body
    body.yaw, body.pitch, body.x = yaw, pitch, 0.4321
    quick = camera.picture(world), camera.depths.copy()
    camera.scene.gap_of[:] = 0
    assert len(camera.scene.faces) < 96 * 96 // 2
    assert (camera.picture(world) != quick[0]).any(axis=2).mean() < 0.005  # on the edge of a texel
    assert np.allclose(camera.depths, quick[1], rtol=1e-4)


def test_a_world_with_no_blocks_is_all_sky():
    land = PLAIN.landscape
    void = changed(PLAIN, landscape=changed(land, cells=0 * land.cells, layers=0 * land.layers))
    assert (looking_at(started(PLAIN), void).labels == SKY).all()


def test_water_tints_what_is_in_it_and_glass_hides_nothing():
    mobs, walls = (Figure("zombie", 0.5, 4, 3.5, 9, 9),), ("air", "glass", "water")
    stages = (stage_of(cuboid((-3, 4, 2), (3, 6, 2), block)) for block in walls)
    bare, glazed, wet = (drawn(stage=stage, mobs=mobs)[30, 48].astype(int) for stage in stages)
    assert (bare == glazed).all() and bare.argmax() == 1 and wet.argmax() == 2


def test_changed_blocks_show_by_both_ways_in_and_leave_no_trace():
    stage = stage_of(cuboid((-9, 4, 5), (9, 6, 6), "stone"))
    simulator, camera = started(stage), WorldCamera(stage, 64, 64)
    before = camera.picture(simulator.world)
    set_block(simulator.world.terrain, 0, 5, 5, AIR)
    set_block(simulator.world.terrain, 1, 4, 3, FIRE_BLOCK)
    after = camera.picture(simulator.world)
    assert camera.depths[32, 32] == pytest.approx(5.5) and FIRE_BLOCK in camera.labels
    frame = with_detail(frame_of(simulator.world.players[0].seen, 1, 0, 0), simulator.world)
    assert (picture_of(stage, frame, "first", 64, 64) == after).all()
    assert (camera.picture(started(stage).world) == before).all()


@pytest.mark.parametrize("mob", ["zombie", "skeleton", "creeper", "blaze", "witch", "ghast"])
def test_a_world_and_its_frame_give_the_same_picture(mob):
    series = Run(plan_evaluation("charge", Options(mob=mob, armed=True, seed=1)), explain=True).series
    stage = series.scenario.stage
    cameras = [copy.deepcopy(WorldCamera(stage, 48, 32, view)) for view in VIEWS]
    for _ in range(50):
        series.advance(ticks=3, fights=1)
        for camera in cameras:
            (live,) = camera.pictures(series.game.simulations)
            assert (live == picture_of(stage, series.frame(), camera.view, 48, 32)).all()


def test_every_mob_projectile_and_weapon_looks_different():
    pictures = [drawn(mobs=(Figure(key, 0.5, 4, 4.5, 9, 9),)) for key in MOB_KEYS]
    pictures += [drawn(projectiles=(ProjectileFigure(key, 0.5, 5, 2.5, 1, 0),)) for key in PROJECTILES]
    pictures += [
        drawn(held=item.name) for item in ITEMS if item.name.endswith(("sword", "axe", "bow", "air"))
    ]
    pictures += [drawn(fires=((0, 4),)), drawn(darkness=11), drawn(player=replace(EMPTY.player, hurt=True))]
    assert len({picture.tobytes() for picture in pictures}) == len(pictures)


def test_every_shape_can_be_drawn_and_a_mob_without_one_is_plain(monkeypatch):
    nobody = drawn().tobytes()
    pictures, zombie = set(), (Figure("zombie", 0.5, 4, 4.5, 9, 9),)
    try:
        for shape in [*shapes.MOBS.values(), ()]:
            monkeypatch.setitem(shapes.MOBS, "zombie", shape)
            art._packed_shapes.cache_clear()
            pictures.add(drawn(stage=changed(PLAIN), mobs=zombie).tobytes())
    finally:
        art._packed_shapes.cache_clear()
    assert len(pictures - {nobody}) == len(shapes.MOBS) + 1


def test_a_hurt_mob_turns_red():
    well = Figure("zombie", 0.5, 4, 3.5, 9, 9)
    before, after = (drawn(mobs=(mob,))[40, 48].astype(int) for mob in (well, replace(well, hurt=True)))
    assert before.argmax() != 0 and after.argmax() == 0


@pytest.mark.parametrize("view", ["behind", "above"])
def test_a_roof_and_walls_do_not_hide_the_player(view):
    room = stage_of(cuboid((-3, 4, -3), (3, 7, 3), "stone") + cuboid((-2, 4, -2), (2, 6, 2), "air"))
    camera = WorldCamera(room, 96, 96, view)
    camera.picture(started(room).world)
    assert (camera.labels >= FIRST_SHAPE_LABEL).sum() > 20


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(st.floats() | st.floats(-9, 9), min_size=9, max_size=9), st.integers(), st.sampled_from(VIEWS)
)
def test_no_number_in_a_replay_breaks_the_renderer_or_the_next_picture(numbers, whole, view):
    before, (a, b, c, d, e, f, g, h, i) = drawn(), numbers
    drawn(
        view,
        player=Figure("player", a, b, c, 1, 1, swing=d, stride=e),
        mobs=(Figure("unheard of", d, e, f, 1, 1, yaw=g, fallen=h, fuse=i),) * 3,
        projectiles=(ProjectileFigure("arrow", g, h, i, a, b, c),) * (whole % 300),
        changed_blocks=((whole, 3, 0, 1), (0, 3, 3, whole), (0, 3, 3, 200)),
        **{"yaw": g, "pitch": h, "zoom": i, "eye": a, "darkness": whole, "tick": whole},
    )
    assert (drawn() == before).all()


@pytest.mark.parametrize(("view", "width", "cause"), [("abvoe", 9, "above"), ("first", 0, "pixels")])
def test_a_bad_view_or_size_is_refused(view, width, cause):
    with pytest.raises(GladiatorError, match=cause):
        picture_of(PLAIN, EMPTY, view, width, 9)
