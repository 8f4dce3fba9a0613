"""What scripts can do to the wider world, and what they see of it."""

import pytest

from tests.engine.malmo.test_session import SMOOTH, Script
from tests.malmo_support import said

POSTS = [f"chat /summon zombie {x} 4 8 {{NoAI:1,CustomName:at{x}}}" for x in (0, 4, 8)]


def names(observation):
    return [one["name"] for one in observation["near"][1:] if one.get("life", 1) > 0]


@pytest.mark.parametrize(
    ("selector", "left"),
    [
        ("@e[x=8,y=4,z=8,r=2]", ["at0", "at4"]),
        ("@e[x=8,y=4,z=8,rm=2,type=zombie]", ["at8"]),
        ("@e[x=7,y=4,z=8,c=2]", ["at0"]),
        ("@e[x=4,y=5,z=8,dx=-4]", ["at8"]),
        ("@e[x=1,y=4,z=8,dx=2]", ["at0", "at4", "at8"]),
        ("@e[x=8.5,z=8,r=1]", ["at4", "at8"]),
        ("@e[type=!player,c=-1]", ["at0", "at4"]),
    ],
)
def test_selectors_by_position(selector, left):
    script = Script()
    script.play(*POSTS)
    assert names(script.play(f"chat /kill {selector}")) == left


def test_the_old_games_selectors_take_bare_numbers_and_no_decimals():
    script = Script(rules="1.8")
    script.play(*POSTS)
    assert names(script.play("chat /kill @e[8,4,8,2]", "chat /kill @e[x=0.5,z=8,r=1]")) == ["at0", "at4"]


def test_a_fireball_can_be_named_moved_and_killed():
    script = Script()
    script.play("chat /summon ghast 0 8 14 {Attributes:[{Name:generic.movementSpeed,Base:0}]}")
    assert any("Fireball" in names(script.play(ticks=1)) for _ in range(400))
    seen = script.play(
        "chat /entitydata @e[type=fireball,name=Fireball] {CustomName:One,Pos:[9d,9d,9d]}", ticks=1
    )
    [fireball] = (one for one in seen["near"] if one["name"] == "One")
    assert fireball["x"] == pytest.approx(9, abs=0.5)
    assert "One" not in names(script.play("chat /kill @e[name=One]", ticks=1))
    assert not script.log.entries


def test_pos_moves_a_mob_but_summon_overrides_it():
    script = Script()
    assert script.play("chat /summon zombie 3 4 3 {NoAI:1,Pos:[9d,4d,9d]}")["near"][1]["x"] == 3.5
    assert script.play("chat /entitydata @e[type=zombie] {Pos:[9d,4d,9d]}", ticks=9)["near"][1]["x"] == 9


def test_effects_go_by_number_or_name():
    script = Script()
    script.play(
        "chat /effect @p 11 100 4 true", "chat /effect @p night_vision", "chat /effect @p hunger 8 200"
    )
    seen = script.play("chat /effect @p instant_damage", ticks=100)
    assert seen["Life"] == 20 and seen["Food"] < 20 and not script.log.entries


def test_a_minecart_is_refused_by_name():
    script = Script()
    script.play("chat /summon minecart 0 4 0 {Passengers:[{id:ghast}]}")
    assert "minecarts are not simulated" in said(script.log)


def test_the_new_creatures_are_seen_and_paid_for_by_malmos_names():
    pay = '<RewardForDamagingEntity><Mob type="Pig ZombieVillager" reward="1"/></RewardForDamagingEntity>'
    for key, name, paid in (("pig", "Pig", 1), ("zombie_villager", "ZombieVillager", 0)):
        script = Script(SMOOTH + pay, start='x="0.5" y="4" z="0.5" pitch="25"')
        assert script.play(f"chat /summon {key} 0 4 2 {{NoAI:1}}")["LineOfSight"]["type"] == name
        assert script.play("attack 1")["DamageDealt"] > 50 and script.paid() == paid


def test_the_old_game_has_its_own_names_and_lacks_the_husk():
    script = Script(rules="1.8")
    mobs = ("EntityHorse 5 4 5", "Skeleton 5 4 9 {SkeletonType:1}", "Zombie 9 4 5 {IsVillager:1}", "husk")
    assert names(script.play(*(f"chat /summon {mob}" for mob in mobs))) == [
        "Horse",
        "WitherSkeleton",
        "ZombieVillager",
    ]
    assert "1.8 has no husk" in said(script.log)
