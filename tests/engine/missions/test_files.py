import pytest

from gladiator_engine.errors import GladiatorError
from gladiator_engine.missions.files import find_mission
from gladiator_engine.missions.mission import read_mission
from tests.malmo_support import make_mission

XML = make_mission().xml.replace("Test<", "Arène<")


@pytest.mark.parametrize(
    ("declared", "saved"),
    [
        ("UTF-8", "utf-8-sig"),
        ("UTF-16", "utf-16"),
        ("UTF-16BE", "utf-16-be"),
        ("ISO-8859-1", "latin-1"),
        ("windows-1252", "cp1252"),
        ("UTF-16", "utf-8"),  # as .NET writes XML
    ],
)
def test_xml_is_read_in_the_encoding_that_it_declares(declared, saved, tmp_path):
    (tmp_path / "pit.xml").write_text(XML.replace("UTF-8", declared), saved, newline="\r\n")
    assert read_mission(find_mission(tmp_path / "pit.xml").xml, "").root.findtext(".//Summary") == "Arène"


@pytest.mark.parametrize(
    ("declared", "saved", "words"),
    [("UTF-8", "latin-1", "not UTF-8"), ("UTF-8", "utf-16", "not UTF-8"), ("rot13", "utf-8", "'rot13'")],
)
def test_a_wrong_declaration_is_refused(declared, saved, words, tmp_path):
    (tmp_path / "pit.xml").write_text(XML.replace("UTF-8", declared), saved)
    with pytest.raises(GladiatorError, match=words):
        find_mission(tmp_path / "pit.xml")


@pytest.mark.parametrize("name", ["UP.TOML", "UP.toml", "up.Toml"])
def test_the_opponents_file_may_be_named_in_any_case(name, tmp_path):
    (tmp_path / "UP.XML").write_text(XML, "utf-8")
    (tmp_path / name).write_text("count = 2")
    assert find_mission(tmp_path / "UP.XML").opponents == "count = 2"


def test_names_that_differ_only_in_case_are_not_mixed_up(tmp_path):
    for name in ("UP.XML", "up.xml", "up.toml"):
        (tmp_path / name).write_text("")
    if len(list(tmp_path.iterdir())) < 3:
        pytest.skip("this file system ignores case")
    assert find_mission(tmp_path / "UP.XML").opponents is None
    (tmp_path / "up.TOML").write_text("")
    with pytest.raises(GladiatorError, match="Keep one"):
        find_mission(tmp_path / "up.xml")
