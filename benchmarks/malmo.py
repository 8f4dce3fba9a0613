"""Both ends of the Malmo protocol, each in its own process, over loopback."""

import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import Thread

import numpy as np

from benchmarks.measuring import ENVIRONMENT, GLADIATOR, Figure
from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.files import load_bot
from gladiator_engine.fights.series import Series
from gladiator_engine.malmo.addresses import MalmoSettings
from gladiator_engine.malmo.client.direct import DirectLink
from gladiator_engine.malmo.client.link import Event
from gladiator_engine.malmo.game import MalmoGame
from gladiator_engine.missions.files import find_mission
from gladiator_engine.missions.scenarios import build_scenario

SECONDS = 10


class TimedLink(DirectLink):
    """Notes when each observation comes off the socket, and when the answer has been written to it."""

    def __init__(self, game: MalmoSettings) -> None:
        super().__init__(game)
        self.gaps: list[float] = []
        self.answers: list[float] = []
        self._arrived = 0.0

    def poll(self, seconds: float) -> list[Event]:
        events = super().poll(seconds)
        now = time.perf_counter()
        for event in events:
            if event.kind == "observation":
                self.gaps += [now - self._arrived] if self._arrived else []
                self._arrived = now
            elif event.kind == "began":
                self._arrived = 0.0
        return events

    def send(self, commands: list[str]) -> None:
        super().send(commands)
        self.answers += [time.perf_counter() - self._arrived] if self._arrived else []


@contextmanager
def serving(*options: str) -> Iterator[str]:
    command = [*GLADIATOR, "serve", "--headless", "--port", "0", *options]
    with subprocess.Popen(command, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(
                found[1] for line in server.stderr or () if (found := re.search(r"Listening on (\S+),", line))
            )
            Thread(target=server.stderr.read, daemon=True).start()  # or its log would fill the pipe
            yield address
        finally:
            server.terminate()


def measure() -> Iterator[Figure]:
    for name, bot, count in (("arena", "gladiator", 1), ("duel", "general", 1), ("duel", "general", 8)):
        mission, label = find_mission(name), f"{bot} in {name}, {count} at once"
        scenario, policy = build_scenario(mission, count=count), Policy.untrained(load_bot(bot))
        with serving() as address:
            game = MalmoSettings.parse(address)
            series = Series(MalmoGame(scenario, game, mission), TabularAgent(policy, learning=True), 1)
            with closing(series.game):
                series.game.client.link = link = TimedLink(game)
                series.game.speed = 50
                series.game.prepare(lambda share: None)
                deadline = time.monotonic() + SECONDS
                while time.monotonic() < deadline:
                    series.advance()
        # MsPerTick is 1, so the server aims at 1,000 and never above it.
        rate = round(len(link.gaps) / sum(link.gaps))
        yield Figure(f"serve, {label}", rate, "ticks a second", at_least=1000)
        median, worst = 1000 * np.percentile(link.answers, [50, 99])
        yield Figure(
            f"answer, {label}", worst, "ms at the 99th percentile", at_most=2, note=f"median {median:.2f} ms"
        )
