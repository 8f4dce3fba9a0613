"""Worlds of several players. The first stands at x = z = 0.5, and `others` gives the rest."""

import pytest

from gladiator_engine.compiled.records import raw
from gladiator_engine.errors import GladiatorError
from gladiator_engine.sim.state.players import MAX_PLAYERS

ROW = [(x + 0.5, 4, -9.5, 0) for x in range(-12, 13, 4)]


def losses(game):
    return raw(game.players)["damage"].sum(axis=1).tolist()


@pytest.mark.parametrize("key", ["zombie", "skeleton", "creeper", "blaze", "ghast"])
def test_a_mob_notices_the_nearest_player(scene, rules, key):
    game = scene(rules, others=ROW)
    for index, (x, _, z, _) in enumerate(ROW[1:-1], 2):
        game.restart(index)
        mob = game.mob(key, x, z + 4)
        game.until(lambda mob=mob: mob.target >= 0)
        assert mob.target == index and mob.index == MAX_PLAYERS


def test_a_bite_hurts_and_knocks_only_its_victim(scene, rules):
    game = scene(rules, others=ROW)
    game.mob("zombie", 4.5, -7.5)
    game.until(lambda: any(losses(game)))
    game.tick(5)
    assert losses(game) == [0, 0, 0, 0, 0, 3, 0, 0]
    assert [player.seen.life for player in game.players] == [20, 20, 20, 20, 20, 17, 20, 20]
    assert [player.seen.z < -9.6 for player in game.players] == [index == 5 for index in range(8)]


def test_mobs_turn_from_a_dead_player_to_a_living_one(scene, rules):
    game = scene(rules, others=[(0.5, 4, -5.5, 0)])
    game.player.health = 1
    zombie = game.mob("zombie")
    game.until(lambda: losses(game)[1] > 0)
    assert game.player.health == 0 and zombie.target == 1


def test_a_kill_and_the_wear_go_to_the_player_that_struck(scene, rules):
    game = scene(rules, others=[(8.5, 4, 0.5, 0)])
    game.dummy(x=8.5, health=1)
    game.send(1, tap=True)
    game.tick(3)
    assert [(one.kills, one.damage_dealt, one.inventory[0].wear) for one in game.players] == [
        (0, 0, 0),
        (1, 1, 1),
    ]
    assert [one.seen.mobs[1].life for one in game.players] == [0, 0]


def test_an_arrow_is_its_shooters_until_someone_picks_it_up(scene, rules):
    game = scene(rules, others=[(8.5, 4, 0.5, 0), (7.5, 4, 14.5, 0)])
    zombie = game.dummy(x=8.5, z=4.5)
    for _ in range(2):
        game.send(1, slot=1, use=1)
        game.tick(20)
        game.send(1, use=0)
        game.tick(20)
        if zombie.id:
            assert zombie.attacker == 1 and game.players[1].damage_dealt == 20 - zombie.health > 0
            zombie.id = 0
    assert [one.seen.arrows for one in game.players] == [64, 62, 65]


def test_a_player_fights_alike_in_any_role(scene, rules):
    """The others stand far outside the hall."""
    away = [(100.5 + 2 * index, 4, 0.5, 0) for index in range(7)]
    alone, last = scene(rules), scene(rules, others=[*away[1:], (0.5, 4, 0.5, 0)])
    last.place_player(*away[0][:3:2])
    traces = []
    for game, index in ((alone, 0), (last, 7)):
        for key, x in (("zombie", 0.5), ("skeleton", 5.5), ("spider", -4.5), ("ghast", 0.5)):
            game.mob(key, x, 8.5, rolled=True)
        game.send(index, move=0.3, turn=0.1, tap=True)
        seen = game.players[index].seen
        mobs = seen.mobs["x"][index:][:4]
        traces.append(game.trace(lambda seen=seen, mobs=mobs: [seen.x, seen.z, seen.life, *mobs], 100))
    assert (traces[0] == traces[1]).all() and traces[0][-1, 2] < 20


def test_a_ninth_player_is_refused(scene):
    with pytest.raises(GladiatorError, match="at most 8 players"):
        scene(others=[*ROW, (5.5, 4, 5.5, 0)])
