import json

import pytest


def test_it_prints_json_and_writes_the_page(gladiator, tmp_path):
    found = json.loads(gladiator("reproduce", "--seeds", 2, "--json", "--out", "out/both.html").stdout)
    assert (found["rules"], found["as_reported"]["seeds"], found["as_run"]["seeds"]) == ("1.8", 2, 4)
    answers = {(one["bot"], one["rival"], one["measure"]): one for one in found["as_reported"]["answers"]}
    assert answers["gladiator", "random", "kills"]["difference"]["mean"] > 20
    zombie = found["as_run"]["dumb"]["zombie"]["seconds"]
    assert zombie["published"] == 13.2 and zombie["mean"] == pytest.approx(zombie["game"], rel=0.1)
    page = (tmp_path / "out" / "both.html").read_text("utf-8")
    assert page.count("<svg") == 5 and "gladiator beats random" in page and "<script" not in page


@pytest.mark.parametrize(
    ("words", "message"),
    [(("--seeds", 1), "--seeds"), (("--seed", -1), "--seed"), (("--out", "."), "is a folder")],
)
def test_bad_options_are_refused_before_the_work(gladiator, words, message):
    assert message in gladiator.error("reproduce", *words)
