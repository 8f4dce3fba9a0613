import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from gladiator_engine.errors import GladiatorError
from gladiator_engine.missions.checking import check_mission
from gladiator_engine.missions.files import MAX_FILE_BYTES, MissionFiles, built_in_missions, find_mission
from gladiator_engine.missions.mission import read_mission
from gladiator_engine.missions.scenarios import build_scenario
from tests.malmo_support import cuboid, entity, make_mission, needs_schemas, schema

ARENA = find_mission("arena").xml


def errors(xml):
    return [finding for finding in check_mission(MissionFiles("m.xml", xml)) if finding.fatal]


def test_listing_missions_loads_no_heavy_library():
    code = "import sys, gladiator_engine.missions.files as f; f.find_mission('duel')"
    code += "; print('numpy' in sys.modules)"
    root = Path(__file__).parents[3]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True) == "False\n"


@needs_schemas
@pytest.mark.parametrize("name", built_in_missions())
def test_built_in_missions_are_valid_for_malmo(name):
    schema("Mission").assertValid(etree.fromstring(find_mission(name).xml.encode()))


def test_a_mistyped_name_or_a_missing_file_is_explained(tmp_path):
    with pytest.raises(GladiatorError, match="Did you mean 'arena'"):
        find_mission("arnea")
    with pytest.raises(GladiatorError, match=r"Cannot read .*none\.xml"):
        find_mission(tmp_path / "none.xml")


def test_files_saved_on_windows_read_the_same(tmp_path):
    horde = find_mission("Horde")
    for suffix, text in ((".xml", horde.xml), (".toml", horde.opponents)):
        (tmp_path / "mine").with_suffix(suffix).write_text(text, "utf-8-sig", newline="\r\n")
    assert find_mission(tmp_path / "mine.xml") == MissionFiles("mine.xml", horde.xml, horde.opponents)


def test_a_huge_file_is_refused(tmp_path):
    with (tmp_path / "big.xml").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(GladiatorError, match="16 MB"):
        find_mission(tmp_path / "big.xml")


def test_the_two_slips_that_malmo_forgives():
    slipped = "\n  " + ARENA.replace('" description=', '"description=')
    assert read_mission(slipped, "m.xml").time_limit == 24000
    assert (
        errors(slipped.replace("glowstone", "glow"))[0].line
        == errors(ARENA.replace("glowstone", "glow"))[0].line + 1
    )


def test_entities_are_never_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    doctype = f'?><!DOCTYPE Mission [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    [error] = errors(ARENA.replace("?>", doctype, 1).replace("Gladiator<", "&x;<"))
    assert "DOCTYPE" in error.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("iron_sword", "iron_swrod", "Did you mean 'iron_sword'"),
        ("<ChatCommands/>", "<ChatCommand/>", "Did you mean 'ChatCommands'"),
        ('yaw="180"', 'yaw="400"', "between -360 and 360"),
        ('yaw="180"', 'Yaw="180"', "Did you mean 'yaw'"),
        ('x="0.5"', 'x="0,5"', "not a number"),
        ('x="0.5" ', "", "needs the attribute 'x'"),
        ("<ChatCommands/>", "<ChatCommands/><ChatCommands/>", "already has"),
        ("</Summary>", "</summary>", "mismatched tag"),
        (' xmlns="http://ProjectMalmo.microsoft.com"', "", "needs xmlns"),
    ],
)
def test_errors_name_the_line_and_the_remedy(old, new, message):
    [error] = errors(ARENA.replace(old, new))
    assert message in error.text
    assert error.line == ARENA[: ARENA.index(old)].count("\n") + 1


def test_the_column_is_that_of_the_element():
    [error] = errors(make_mission(entity("Zombie", 1, 4, 1) + entity("zombie", 2, 4, 2)).xml)
    assert (error.line, error.column) == (8, len("      <DrawingDecorator>" + entity("Zombie", 1, 4, 1)) + 1)


@pytest.mark.parametrize(
    "drawing",
    [
        '<DrawSphere x="0" y="9" z="0" radius="2000000000" type="stone"/>',
        '<DrawLine x1="0" y1="9" z1="0" x2="2000000000" y2="9" z2="0" type="stone"/>',
        cuboid((-999, 0, -999), (999, 255, 999), "stone") * 1100,
        entity("Zombie", 99999999999, 4, 0),
        "<a>" * 40 + "</a>" * 40,
    ],
    ids=["sphere", "line", "cuboids", "far", "deep"],
)
def test_more_than_the_limits_is_refused(drawing):
    assert [finding.level for finding in errors(make_mission(drawing).xml)] == ["refused"]


_PIECES = re.findall(r'"[^"]*"|<[\w/]+|[^"<]+|.', find_mission("duel").xml.partition("?>")[2])
_WORDS = [
    '"-1"',
    '"0"',
    '"300"',
    '"2147483647"',
    '"1e9"',
    '"nan"',
    '""',
    '"1.5"',
    '"lava"',
    '"fence"',
    '" 3 "',
    "",
]
edits = st.lists(st.tuples(st.integers(0, len(_PIECES) - 1), st.sampled_from(_WORDS + _PIECES)), max_size=2)
values = st.sampled_from([index for index, piece in enumerate(_PIECES) if piece.startswith('"')])
value_edits = st.lists(st.tuples(values, st.sampled_from(_WORDS)), min_size=1, max_size=2)


def edited(changes):
    return "".join(dict(changes).get(index, piece) for index, piece in enumerate(_PIECES))


@settings(max_examples=150)
@given(edits | value_edits)
def test_any_damage_gives_a_message_or_a_scenario(changes):
    try:
        scenario = build_scenario(MissionFiles("m.xml", edited(changes)))
    except GladiatorError as error:
        assert "m.xml" in str(error)
    else:
        landscape = scenario.stage.landscape
        assert landscape.cells.max() < len(landscape.palette) and scenario.time_limit > 0


@needs_schemas
def test_the_grammar_agrees_with_malmos_schema():
    official = schema("Mission")

    @settings(max_examples=150)
    @given(edits | value_edits)
    def agree(changes):
        try:
            valid = official.validate(etree.fromstring(edited(changes)))
        except etree.XMLSyntaxError:
            return
        try:
            read_mission(edited(changes), "m.xml")
        except GladiatorError as error:
            assert valid == (": refused:" in str(error))
        else:
            assert valid

    agree()
