"""Taking hits: the hurt timer, armour, shields, effects, and healing by food."""

import pytest
from pytest import approx

from gladiator_engine.game.items import HELMET_SLOT, NO_ITEM, OFF_HAND_SLOT, item_id
from gladiator_engine.game.rules import EASY, HARD, NORMAL, PEACEFUL, POISONED, REGENERATION
from gladiator_engine.sim import damage
from gladiator_engine.sim.creatures import level_of
from gladiator_engine.sim.damage import hurt_by_world
from gladiator_engine.sim.effects import add_effect


def suit(material):
    pieces = ("boots", "leggings", "chestplate", "helmet")
    return {36 + index: f"{material}_{piece}" for index, piece in enumerate(pieces)}


def bitten(game, key="zombie", z=1.6, **fields):
    """The health that one bite takes."""
    before, mob = game.player.health, game.chaser(key, z=z, **fields)
    game.until(lambda: mob.strike_cooldown > 0 or mob.timer > 0)
    mob.no_ai = True
    return before - game.player.health


@pytest.mark.parametrize(
    ("key", "lost"),
    [
        *{"blaze": 6, "cave_spider": 2, "endermite": 2, "silverfish": 1, "skeleton": 2}.items(),
        *{"spider": 2, "wolf": 4, "zombie": 3, "zombie_pigman": 5}.items(),
    ],
)
def test_bites(scene, rules, key, lost):
    assert bitten(scene(rules), key) == lost


@pytest.mark.parametrize(
    ("rules", "difficulty", "lost"),
    [("1.11.2", EASY, (1, 2.5)), ("1.8", EASY, (1.5, 2.5)), ("1.11.2", HARD, (1.5, 4.5))],
)
def test_difficulty_scales_bites(scene, rules, difficulty, lost):
    game = scene(rules)
    game.world.difficulty = difficulty
    for key, amount in zip(("silverfish", "zombie"), lost, strict=True):
        game.restart(0)
        assert bitten(game, key) == amount


@pytest.mark.parametrize(
    ("material", "points"), [("leather", 7), ("golden", 11), ("chainmail", 12), ("iron", 15), ("diamond", 20)]
)
def test_the_players_armour_is_a_flat_share(scene, rules, material, points):
    game = scene(rules, items=suit(material))
    assert bitten(game) == approx(3 * (1 - points / 25), abs=1e-5)


@pytest.mark.parametrize(
    ("material", "points", "toughness", "hit", "malmo", "plain"),
    [
        ("iron", 15, 0, 3, 1.2, 1.38),
        ("diamond", 20, 8, 3, 0.6, 0.69),
        ("iron", 15, 0, 24, 9.6, 21.12),
        ("diamond", 20, 8, 24, 4.8, 10.56),
    ],
)
def test_only_a_mobs_armour_weakens_against_big_hits(scene, material, points, toughness, hit, malmo, plain):
    game = scene(items=suit(material))
    mob = game.dummy(health=40, armour=points, toughness=toughness)
    for victim in (game.player, mob):
        hurt_by_world(game.world, victim, hit, damage.BLAST)
    assert (game.lost, 40 - mob.health) == approx((malmo, plain), abs=1e-5)


@pytest.mark.parametrize("harm", [damage.BURNING, damage.POISON, damage.POTION, damage.FALL, damage.STARVING])
def test_what_armour_does_not_stop(scene, harm):
    game = scene(items=suit("diamond"))
    hurt_by_world(game.world, game.player, 4, harm)
    assert game.lost == 4


def test_armour_wears_out(scene):
    game = scene(items={HELMET_SLOT: "leather_helmet", 38: "diamond_chestplate"}).toughen()
    inventory = game.world.players[0].inventory
    for _ in range(56):
        assert inventory[HELMET_SLOT].kind != NO_ITEM
        hurt_by_world(game.world, game.player, 10, damage.BLAST)
        game.tick()
    assert (inventory[HELMET_SLOT].kind, inventory[38].wear) == (NO_ITEM, 56 * 3)


@pytest.mark.parametrize(("rules", "use", "lost"), [("1.8", 0, 2.76), ("1.8", 1, 1.84), ("1.11.2", 1, 2.76)])
def test_an_old_sword_blocks_from_every_side(scene, rules, use, lost):
    game = scene(rules, items={0: "iron_sword", HELMET_SLOT: "iron_helmet"})
    game.send(use=use)
    game.tick()
    assert bitten(game, z=-0.6) == approx(lost, abs=1e-5)


@pytest.mark.parametrize(("limit", "lost"), [(1, 6), (20, 3)])
def test_malmo_cuts_the_players_hurt_timer(scene, limit, lost):
    game = scene()
    assert game.player.hurt_limit == 1
    game.player.hurt_limit = limit
    for z in (-0.6, 1.6):
        game.chaser("zombie", z=z)
        game.tick()
    assert game.lost == lost


def test_hits_within_one_tick_merge(scene):
    game = scene()
    game.chaser("zombie", z=-0.6)
    game.chaser("zombie_pigman", z=1.6)
    game.tick()
    assert game.lost == 5


def test_a_mob_takes_only_the_excess_of_a_stronger_hit_for_ten_ticks(scene, rules):
    game = scene(rules)
    mob, healths = game.dummy("creeper"), []
    for wait, hit in ((0, 4), (1, 4), (4, 6), (4, 6), (1, 2)):
        game.tick(wait)
        hurt_by_world(game.world, mob, hit, damage.ARROW)
        healths.append(mob.health)
    assert healths == [16, 16, 14, 14, 12]


@pytest.mark.parametrize(
    ("rules", "raised", "z", "lost"),
    [("1.11.2", 6, 1.6, 0), ("1.11.2", 5, 1.6, 3), ("1.11.2", 6, -0.6, 3), ("1.8", 6, 1.6, 3)],
)
def test_a_shield_takes_five_ticks_and_covers_the_front(scene, rules, raised, z, lost):
    game = scene(rules, items={0: "shield"})
    game.send(use=1)
    game.tick(raised)
    assert bitten(game, z=z) == lost


def shielded(scene):
    game = scene(items={0: "iron_sword"})
    shield = game.world.players[0].inventory[OFF_HAND_SLOT]
    shield.kind, shield.count = item_id("shield"), 1
    game.send(use=1)
    game.tick(10)
    return game, shield


def test_a_shield_throws_the_attacker_back_and_wears(scene):
    game, shield = shielded(scene)
    bitten(game)
    assert game.world.creatures[1].z > 2 and shield.wear == 4


def test_a_shield_stops_arrows(scene):
    game, _ = shielded(scene)
    game.chaser("skeleton", z=3.5, rolled=True, speed=0)
    game.tick(30)
    assert game.world.last_id == 3 and game.lost == 0


def test_an_axe_disables_a_shield_for_five_seconds(scene):
    game, _ = shielded(scene)
    assert bitten(game, weapon=item_id("iron_axe")) == 0
    assert game.until(lambda: game.client.using == OFF_HAND_SLOT) in range(100, 104)


def test_a_broken_shield_no_longer_slows(scene):
    game, shield = shielded(scene)
    shield.wear = 336
    bitten(game)
    game.send(move=1, turn=0)
    game.tick(6)
    assert shield.kind == NO_ITEM and game.body.forward == approx(0.98)


@pytest.mark.parametrize(("difficulty", "poison"), [(EASY, None), (NORMAL, 5), (HARD, 11)])
def test_a_cave_spiders_venom(scene, difficulty, poison):
    game = scene()
    game.world.difficulty = difficulty
    bitten(game, "cave_spider")
    game.tick(400)
    assert game.damage.get("poison") == poison and game.damage["bite"] == (3 if difficulty == HARD else 2)


def test_poison_never_kills_and_spares_spiders_and_the_undead(scene):
    game = scene()
    mobs = [game.dummy(key, x=x) for x, key in enumerate(("zombie", "cave_spider", "creeper"))]
    for creature in (game.player, *mobs):
        add_effect(creature, POISONED, 900, 1)
    game.tick(900)
    assert [one.health for one in (game.player, *mobs)] == [1, 20, 12, 1]


def test_a_longer_or_stronger_effect_replaces_a_lesser(scene):
    game = scene()
    game.player.health = 1
    for ticks, level in ((200, 1), (100, 1)):
        add_effect(game.player, REGENERATION, ticks, level)
    game.tick(300)
    assert game.player.health == 5
    for ticks, level in ((200, 1), (10, 2), (500, 1)):
        add_effect(game.player, REGENERATION, ticks, level)
    assert (level_of(game.player, REGENERATION), game.player.effect_ticks[REGENERATION]) == (2, 10)


@pytest.mark.parametrize(
    ("rules", "healths", "food"),
    [
        ("1.11.2", {50: 6, 100: 11, 200: 14.5, 400: 16.5, 2000: 16.5}, 17),
        ("1.8", {80: 2, 400: 6, 1520: 20}, 20),
    ],
)
def test_healing(scene, rules, healths, food):
    game = scene(rules, healing=True)
    game.player.health = 1
    for tick, health in healths.items():
        game.tick(tick - game.world.tick)
        assert game.player.health == approx(health, abs=1e-4)
    assert game.seen.food == food


@pytest.mark.parametrize(("difficulty", "left"), [(EASY, 10), (NORMAL, 1), (HARD, 0)])
def test_starving(scene, rules, difficulty, left):
    game = scene(rules)
    game.world.difficulty, game.world.players[0].food = difficulty, 0
    game.tick(2000)
    assert game.damage == {"hunger": 20 - left}


@pytest.mark.parametrize(
    ("rules", "block", "jump", "hit"), [("1.11.2", 0, 0.05, 0.1), ("1.8", 0.01, 0.2, 0.3)]
)
def test_what_tires_the_player(scene, rules, block, jump, hit):
    game = scene(rules)
    game.send(move=1)
    game.tick(40)
    assert game.world.players[0].exhaustion == approx(block * (game.player.z - 0.5))
    game.restart(0)
    game.send(jump=True)
    game.tick(5)
    assert game.world.players[0].exhaustion == approx(jump)
    game.restart(0)
    game.dummy()
    game.click()
    bitten(game, z=-0.6)
    game.tick(5)
    assert game.world.players[0].exhaustion == approx(2 * hit)


def test_peaceful_banishes_monsters_and_restores_the_player(scene):
    game = scene(healing=True)
    zombie, wolf = game.mob("zombie"), game.mob("wolf", x=5)
    game.world.difficulty, game.player.health, game.world.players[0].food = PEACEFUL, 5, 2
    game.tick(100)
    assert (zombie.id, wolf.health, game.player.health, game.seen.food) == (0, 8, 10, 12)
