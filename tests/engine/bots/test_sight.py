"""The grid of blocks, in the simulator and through Malmo's JSON, and the measures that read it."""

import msgspec
import numpy as np
import pytest

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.features import MEASURES
from gladiator_engine.bots.files import load_bot
from gladiator_engine.bots.measures.sight import floor_that_way
from gladiator_engine.bots.senses import FAR
from gladiator_engine.compiled.records import raw
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game import grid
from gladiator_engine.game.observation import Observation
from gladiator_engine.malmo.client.mission import mission_to_send
from gladiator_engine.malmo.client.observations import ObservationReader
from gladiator_engine.malmo.server.log import Log
from gladiator_engine.malmo.server.session import Session
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.missions.blocks import make_block
from gladiator_engine.missions.document import write_xml
from gladiator_engine.missions.mission import read_mission
from gladiator_engine.missions.names import BLOCKS
from gladiator_engine.missions.scenarios import build_scenario
from tests.malmo_support import cuboid, entity, make_mission

BOT = """
[features]
in_sight = {}
[tables.idle.actions]
stand = {}
"""
PILLAR, ZOMBIE = cuboid((0, 4, 3), (0, 6, 3), "stone"), entity("Zombie", 0.5, 4, 6.5)


def first_tick(tmp_path, drawing, bot=BOT, **parts):
    (path := tmp_path / "bot.toml").write_text(bot)
    game = SimulatedGame(build_scenario(make_mission(drawing, **parts)))
    series = Series(game, TabularAgent(Policy.untrained(load_bot(str(path))), learning=False), 1)
    series.advance(ticks=1)
    return series


def measured(series, *names):
    return [MEASURES[name].function(series.fighter.memory, series.game.seen) for name in names]


def test_a_pillar_hides_a_mob_and_a_low_block_does_not(tmp_path):
    names = ("in_sight", "mobs_in_sight", "cover_distance")
    hidden = first_tick(tmp_path, PILLAR + ZOMBIE + entity("Zombie", 9.5, 4, 0.5))
    assert measured(hidden, *names) == [0, 1, 0]
    assert raw(hidden.fighter.steps)["bins"][0, 0] == 0
    seen = first_tick(tmp_path, cuboid((0, 4, 3), (0, 4, 3), "stone") + ZOMBIE)
    assert measured(seen, *names) == [1, 1, FAR]
    assert raw(seen.fighter.steps)["bins"][0, 0] == 1


def test_cover_is_where_the_player_can_walk_to(tmp_path):
    start = 'x="-3.5" y="4" z="0.5"'  # facing south, the pillar's shadow is to the left
    distance, bearing = measured(
        first_tick(tmp_path, PILLAR + ZOMBIE, start=start), "cover_distance", "cover_bearing"
    )
    assert 2.5 <= distance <= 3.5 and -135 < bearing < -45
    for barrier in (cuboid((-2, 3, -8), (-2, 3, 4), "lava"), cuboid((-2, 1, -8), (-2, 3, 4), "air")):
        assert measured(first_tick(tmp_path, PILLAR + ZOMBIE + barrier, start=start), "cover_distance") == [
            FAR
        ]


def test_a_bot_that_does_not_read_the_grid_is_not_given_one(tmp_path):
    assert not raw(first_tick(tmp_path, PILLAR, BOT.replace("in_sight", "health")).game.seen.grid).any()


@pytest.mark.parametrize("variant", ["top", "bottom"])
def test_a_cell_depends_on_the_name_alone(variant):
    assert all(grid.cell_of(make_block(name, variant)) == grid.cell_of(make_block(name)) for name in BLOCKS)


def test_the_simulators_grid_is_the_one_that_malmos_json_gives():
    random, kinds = np.random.default_rng(1), ("stone", "air", "carpet", "water", "fence", "air", "stone")
    places = random.integers((-9, 2, 1), (10, 6, 12), (250, 3)).tolist()
    files = make_mission("".join(cuboid(at, at, kinds[index % 7]) for index, at in enumerate(places)))
    options = {"time_limit": 900, "ms_per_tick": 50, "new_world": False, "redraw_ground": False}
    sent = mission_to_send(read_mission(files.xml, files.name), grid=True, **options)
    state = MissionState(read_mission(write_xml(sent), "sent"), "1.11.2", 0, Log())
    session, reader, cells = Session(state), ObservationReader(Observation.new()), set()
    own = state.world.players[0].seen
    own.has_grid = reader.seen.has_grid = True
    session.tick()
    session.obey(["chat /setblock 3 4 -3 lava"])
    for tick in range(400):
        if tick % 10 == 0:
            session.obey([f"{verb} {random.uniform(-1, 1)}" for verb in ("strafe", "turn")])
            session.obey(["move 1", f"jump {random.integers(2)}"])
        if tick == 200:
            session.obey(["chat /tp 4 9 -6", "chat /setblock 2 4 -7 stone"])
        assert reader.read(msgspec.json.encode(session.tick().observation))
        near = grid.column_indexes(own.cell_x, own.cell_z)
        assert raw(own.grid)[near].tolist() == raw(reader.seen.grid)[near].tolist()
        cells.add((own.cell_x, own.cell_y, own.cell_z))
    assert len(cells) > 40


def test_the_floor_ends_at_a_pillar_and_at_a_pool(tmp_path):
    pool = cuboid((2, 3, 0), (3, 3, 0), "lava")  # to the left of a player who faces south
    series = first_tick(tmp_path, PILLAR + pool + ZOMBIE, BOT + "[aim]\nyaw = false")
    found = [floor_that_way(series.fighter.memory, series.game.seen, side) for side in range(4)]
    assert found == [2, 6, 6, 1]
