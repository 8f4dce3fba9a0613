import numpy as np
import pytest

from engine.bots.agent import perceive, wake
from engine.bots.definition import Bot
from engine.bots.features import value_of
from engine.bots.files import bot_from_data, load_bot, with_settings
from engine.bots.policy import Policy
from engine.bots.setup import set_up_agent
from engine.bots.state import Agent
from engine.compiled.records import assign
from engine.fights.simulated import SimulatedSeries
from engine.game.observation import Observation
from engine.game.species import mob_kind
from engine.missions.files import find_mission
from engine.missions.scenarios import build_scenario


def woken(bot):
    agent = Agent.new()
    set_up_agent(agent, bot, rules="1.11.2", turn_speed=900, learning=True)
    with np.errstate(over="ignore"):  # random numbers wrap round on purpose
        wake(agent, 1, 1)
    return agent


class Witness:
    """A bot that is shown made-up observations. It stands at x = z = 0.5 in a large room, and faces +z."""

    def __init__(self, *measures, **data):
        features = {name: {} for name in measures}
        self.names = measures
        self.bot = bot_from_data({"features": features, "tables": {"t": {"actions": {"wait": {}}}}} | data)
        self.agent = woken(self.bot)
        self.seen = Observation.new(x=0.5, z=0.5, vy=-0.0784, life=20, clearance=[8] * 4)

    def place(self, slot, x, z, *, y=0.0, life=20, key="zombie"):
        assign(self.seen.mobs[slot], id=slot + 1, kind=mob_kind(key), x=x, y=y, z=z, life=life)
        self.seen.mob_slots = max(self.seen.mob_slots, slot + 1)

    def look(self, **changes):
        """Takes in the next tick, and returns the measures."""
        assign(self.seen, tick=self.seen.tick + 1, **changes)
        perceive(self.agent, self.seen)
        features = (self.agent.features[index] for index in range(len(self.names)))
        return [float(value_of(feature, self.agent.memory, self.seen)) for feature in features]


def series_of(bot, *settings, mission=None, seed=1, learning=True, **options):
    """Of a bot's name, its data or itself."""
    bot = bot if isinstance(bot, Bot) else load_bot(bot) if isinstance(bot, str) else bot_from_data(bot)
    bot = with_settings(bot, settings)
    scenario = build_scenario(find_mission(mission or bot.mission), **options)
    return SimulatedSeries(scenario, Policy.untrained(bot), seed, learning=learning, explain=True)


@pytest.fixture(scope="session", name="woken")
def _woken():
    return woken


@pytest.fixture(scope="session")
def witness():
    return Witness


@pytest.fixture(scope="session", name="series_of")
def _series_of(compiled):
    return series_of
