import numpy as np
import pytest

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.features import value_of
from gladiator_engine.bots.fighter import perceive, reset_fighter
from gladiator_engine.bots.files import bot_from_data, load_bot, with_settings
from gladiator_engine.compiled.records import assign
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.fights.step import new_match
from gladiator_engine.game.observation import Observation
from gladiator_engine.game.species import mob_kind
from gladiator_engine.missions.files import find_mission
from gladiator_engine.missions.scenarios import build_scenario


def fighter_of(bot):
    """Ready for a fight."""
    fighter = new_match(bot, build_scenario(find_mission("duel")), steps=8, results=1)[0].fighter
    with np.errstate(over="ignore"):  # random numbers wrap round on purpose
        reset_fighter(fighter, 1, 1)
    return fighter


class Witness:
    """A bot that is shown made-up observations. It stands at x = z = 0.5 in a large room, and faces +z."""

    def __init__(self, *measures, **data):
        features = {name: {} for name in measures}
        self.names = measures
        self.bot = bot_from_data({"features": features, "tables": {"t": {"actions": {"wait": {}}}}} | data)
        self.fighter = fighter_of(self.bot)
        self.seen = Observation.new(x=0.5, z=0.5, vy=-0.0784, life=20, clearance=[8] * 4)

    def place(self, slot, x, z, *, y=0.0, life=20, key="zombie"):
        assign(self.seen.mobs[slot], id=slot + 1, kind=mob_kind(key), x=x, y=y, z=z, life=life)
        self.seen.mob_slots = max(self.seen.mob_slots, slot + 1)

    def look(self, **changes):
        """Takes in the next tick, and returns the measures."""
        assign(self.seen, **{"tick": self.seen.tick + 1} | changes)
        perceive(self.fighter, self.seen)
        features = (self.fighter.features[index] for index in range(len(self.names)))
        return [float(value_of(feature, self.fighter.memory, self.seen)) for feature in features]


def series_of(bot, *settings, mission=None, seed=1, learning=True, **options):
    """Of a bot's name, its data or itself."""
    bot = bot if isinstance(bot, Bot) else load_bot(bot) if isinstance(bot, str) else bot_from_data(bot)
    bot = with_settings(bot, settings)
    scenario = build_scenario(find_mission(mission or bot.mission), **options)
    return Series(
        SimulatedGame(scenario), TabularAgent(Policy.untrained(bot), learning=learning), seed, explain=True
    )


@pytest.fixture(scope="session", name="fighter_of")
def _fighter_of():
    return fighter_of


@pytest.fixture(scope="session")
def witness():
    return Witness


@pytest.fixture(scope="session", name="series_of")
def _series_of(compiled):
    return series_of
