import gymnasium
import numpy as np
import pytest

import gladiator_tui  # noqa: F401  (it registers the environments)
from gladiator_engine.compiled.records import bytes_each, repeated
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.stage import AIR, FIRE_BLOCK
from gladiator_engine.missions.files import find_mission
from gladiator_engine.missions.scenarios import build_scenario
from gladiator_engine.sim.simulator import Simulator
from gladiator_engine.sim.terrain import block_id, changed_cells, restore_terrain, set_block


@pytest.mark.parametrize("mission", ["Duel", "Arena", "Horde"])
def test_a_world_of_a_built_in_mission_takes_at_most_100_kb(mission):
    worlds = gymnasium.make_vec(f"Gladiator/{mission}-v0", 2).unwrapped.worlds
    assert bytes_each(worlds.matches) + bytes_each(worlds.simulations) <= 100_000


def test_a_world_that_shares_its_cells_changes_as_an_editable_one_does():
    scenario, chance = build_scenario(find_mission("duel")), np.random.default_rng(0)
    shared, other = (one.world.terrain for one in repeated(SimulatedGame(scenario).simulations, 2))
    editable = Simulator(scenario.stage, scenario.rules).world.terrain
    corner = scenario.stage.landscape.origin
    cells = [(corner + chance.integers(0, 4, 3)).tolist() for _ in range(200)]
    for cell in cells:
        block = int(chance.choice([AIR, FIRE_BLOCK, shared.egg]))
        assert set_block(shared, *cell, block) and set_block(editable, *cell, block)
        assert block_id(shared, *cell) == block
    assert np.array_equal(changed_cells(shared), changed_cells(editable))
    assert len(changed_cells(shared)[0]) and not len(changed_cells(other)[0])
    assert set_block(editable, *corner, 2) and not set_block(shared, *corner, 2)
    for terrain in (shared, editable):
        restore_terrain(terrain)
        assert all(block_id(terrain, *cell) == block_id(other, *cell) for cell in cells)
