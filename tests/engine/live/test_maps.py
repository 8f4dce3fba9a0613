from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.files import load_bot
from gladiator_engine.live.maps import bins_of, map_of

DISTANCE, HEALTH, WEAPON = range(3)
SWORD, DRAW_1, DRAW_2, FIRE = 0, 1, 2, 6


def test_a_map_cuts_the_table_at_the_held_bins():
    policy = Policy.untrained(load_bot("general"))
    state = (2 * 3 + 1) * 7 + 4
    policy.values(0)[state], policy.visits(0)[state] = (-1, -2, 7, 0, 0), (1, 2, 3, 0, 0)
    assert bins_of(policy, 0, state) == {DISTANCE: 2, HEALTH: 1, WEAPON: 4}
    found = map_of(policy, 0, WEAPON, DISTANCE, held=(0, 1, 0))
    assert (found.best[2, 4], found.value[2, 4], found.visits[2, 4], found.visits.sum()) == (2, 7, 6, 6)
    assert found.best.shape == (4, 7) and not map_of(policy, 0, WEAPON, DISTANCE, held=(0, 2, 0)).visits.any()


def test_the_best_action_is_an_available_one():
    policy = Policy.untrained(load_bot("general"))
    policy.values(1)[DRAW_1, [DRAW_2, FIRE]] = -3, -5  # the others stand at 0, but cannot follow draw 1
    found = map_of(policy, 1, WEAPON, None, held=(0, 0, 0))
    assert (found.best[0, DRAW_1], found.value[0, DRAW_1]) == (DRAW_2, -3)
