from tests.malmo_support import entity, make_mission


def test_a_mission_with_only_traps_passes_and_trains(gladiator, tmp_path):
    (tmp_path / "mine.xml").write_text(make_mission(entity("Skeleton", 3, 4, 3), handlers="").xml)
    lines = gladiator("check", "mine.xml").stdout.splitlines()
    assert lines[0].startswith("mine.xml:8:25: trap: A drawn skeleton has no bow")
    assert lines[-1] == "The simulator can run mine.xml: 2 traps."
    assert (
        gladiator.json("train", "--mission", "mine.xml", "--fights", 3)["by_mob"]["skeleton"]["fights"] == 3
    )


def test_every_error_is_listed_and_the_exit_code_says_so(gladiator, tmp_path):
    (tmp_path / "mine.xml").write_text(make_mission(entity("Zombi", 3, 4, "near")).xml)
    assert gladiator("check", "mine.xml", code=1).stdout.endswith("cannot run mine.xml: 2 errors.\n")
    assert "mine.xml:8:25: error" in gladiator.error("train", "--json", "--mission", "mine.xml")
    assert "Cannot read other.xml" in gladiator.error("check", "other.xml")
