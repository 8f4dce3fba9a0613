import pytest

from gladiator_engine.game.stage import CUBE, MAX_CELLS
from gladiator_engine.missions.checking import check_mission
from gladiator_engine.missions.files import find_mission
from gladiator_engine.missions.mission import read_mission
from gladiator_engine.missions.shapes import flat_layers
from gladiator_engine.missions.terrain import block_at
from tests.malmo_support import cuboid, make_mission


def landscape_of(files):
    return read_mission(files.xml, files.name).stage.landscape


def sky_and_glow(landscape, x, y, z):
    x0, y0, z0 = landscape.origin
    return divmod(int(landscape.light[y - y0, z - z0, x - x0]), 16)


@pytest.mark.parametrize(
    ("text", "layers"),
    [
        ("3;7,2*3,2;1;village", ("bedrock", "dirt", "dirt", "grass")),
        ("3;minecraft:bedrock,2*minecraft:stone:1;1;", ("bedrock", "stone", "stone")),
        ("2;7,2x89;1", ("bedrock", "glowstone", "glowstone")),
        ("3;7,999*1;1", ("bedrock", *["stone"] * 255)),
        ("3;7,2*cheese;1", None),
        ("", None),
    ],
)
def test_flat_worlds(text, layers):
    assert flat_layers(text) == layers


def test_the_rooms_of_the_studies():
    arena, duel = landscape_of(find_mission("arena")), landscape_of(find_mission("duel"))
    names = [
        block_at(arena, *cell).name for cell in ((9, 64, 9), (10, 64, 9), (0, 63, 0), (0, 69, 0), (0, 70, 0))
    ]
    assert names == ["air", "iron_block", "iron_block", "air", "glowstone"]
    names = [
        block_at(duel, *cell).name for cell in ((1, 4, 29), (0, 4, 9), (9, 11, 30), (9, 3, 9), (9, 12, 9))
    ]
    assert names == ["air", "bedrock", "bedrock", "obsidian", "glowstone"]
    assert [block.name for block in duel.palette[:2]] == ["air", "fire"]
    assert sky_and_glow(arena, 0, 64, 0) == (0, 15 - 6)
    assert sky_and_glow(duel, 15, 4, 15) == (0, 15 - 8)


def test_light_passes_glass_and_creeps_under_a_roof():
    roofs = cuboid((-3, 6, -3), (3, 6, 3), "stone") + cuboid((10, 6, -3), (16, 6, 3), "glass")
    landscape = landscape_of(make_mission(roofs + '<DrawBlock x="0" y="4" z="2" type="torch"/>'))
    assert sky_and_glow(landscape, 0, 4, 0) == (15 - 4, 14 - 2)
    assert sky_and_glow(landscape, 13, 4, 0)[0] == 15


def test_fences_join_their_neighbours_and_slabs_keep_their_half():
    drawing = cuboid((2, 4, 0), (4, 4, 0), "fence") + cuboid((4, 4, 1), (4, 4, 1), "stone")
    landscape = landscape_of(
        make_mission(drawing + cuboid((0, 4, 5), (0, 4, 5), "stone_slab", 'variant="top"'))
    )
    assert block_at(landscape, 3, 4, 0).boxes == ((0, 0, 0.375, 1, 1.5, 0.625),)
    assert block_at(landscape, 4, 4, 0).boxes == (
        (0, 0, 0.375, 0.625, 1.5, 0.625),
        (0.375, 0, 0.375, 0.625, 1.5, 1),
    )
    assert block_at(landscape, 0, 4, 5).boxes == ((0, 0.5, 0, 1, 1, 1),)
    assert block_at(landscape, 4, 4, 1).boxes == (CUBE,)


def test_lines_have_no_diagonal_gaps_and_spheres_are_round():
    drawing = '<DrawLine x1="2" y1="4" z1="2" x2="4" y2="4" z2="4" type="gold_block"/>'
    landscape = landscape_of(
        make_mission(drawing + '<DrawSphere x="-9" y="9" z="0" radius="2" type="glass"/>')
    )
    gold = {(x, z) for x in range(6) for z in range(6) if block_at(landscape, x, 4, z).name == "gold_block"}
    assert gold == {(2, 2), (3, 2), (3, 3), (4, 3), (4, 4)}
    assert sum(landscape.palette[index].name == "glass" for index in landscape.cells.ravel()) == 33


def test_a_vast_drawing_is_cropped_at_a_barrier_and_says_so():
    files = make_mission(cuboid((-5000, 200, -5000), (5000, 200, 5000), "stone"), start='x="0" y="201" z="0"')
    landscape = landscape_of(files)
    assert landscape.cells.size <= MAX_CELLS
    assert block_at(landscape, 300, 200, -300).name == "stone"
    assert block_at(landscape, landscape.origin[0], 201, 0).name == "barrier"
    assert any(f"{-landscape.origin[0]} blocks from the start" in one.text for one in check_mission(files))
