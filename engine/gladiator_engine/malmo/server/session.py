"""One agent's mission, a tick at a time, in Malmo's order. It knows nothing of sockets or clocks."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from gladiator_engine.malmo.server.blocks import Blocks
from gladiator_engine.malmo.server.commands import Commands
from gladiator_engine.malmo.server.endings import Endings
from gladiator_engine.malmo.server.observations import Json, Observer
from gladiator_engine.malmo.server.parsing import Rejected
from gladiator_engine.malmo.server.rewards import Rewards
from gladiator_engine.malmo.server.state import AgentEnding, MissionState
from gladiator_engine.malmo.wire import DIED

_DYING_TICKS = 20


class Tick(NamedTuple):
    observation: Json | None  # None if there was one, but nobody wanted it
    rewards: dict[int, float]
    ending: str | None = None  # the quit text; such a tick has no observation


class Session:
    """Of several, tick all that have no `ending` yet, and then let them obey.

    The mission is over when all have one. What one does reaches the others a tick later, in any order.
    """

    def __init__(self, state: MissionState, role: int = 0) -> None:
        self.state, self.agent = state, (agent := state.agents[role])
        self.ticks = 0
        self.ending: str | None = None
        self.waiting: deque[str] = deque()
        blocks = Blocks(state, agent)
        self._observer, self._endings = Observer(state, agent, blocks), Endings(state, agent, blocks)
        self._rewards = Rewards(state, agent, blocks)
        self._commands = Commands(state, agent, self._observer, self._endings, self._touch)
        self._dead_for = 0

    def tick(self, observed: bool = True) -> Tick:
        """Unless `observed`, the observation is left out if the next is sure to take its place.

        That is known only of the commands that are `waiting` already.
        """
        self.ticks += 1
        if self.state.ticks < self.ticks:
            self.state.tick()
        self._dead_for += not self.agent.alive
        ending = DIED if self._dead_for > _DYING_TICKS else self._endings.text(self.ticks)
        observation: Json | None = {}
        if ending is None:
            observation = self._observer.observe(self.ticks, observed or self.may_end_next())
        else:
            self.ending = ending
            self.state.agent_endings.append(AgentEnding(self.ticks, ending))
            self._commands.let_go()
        rewards = self._rewards.collect(self.ticks, ending)
        self.agent.collected, self.agent.discarded = [], []
        return Tick(observation, rewards, ending)

    def obey(self, lines: Iterable[str]) -> list[tuple[str, bool]]:
        """They act in the next tick. Returns those dealt with, and whether each was accepted."""
        self._commands.arrive()
        self.waiting.extend(lines)
        dealt_with = []
        while self.waiting and self._endings.asked_for is None:
            line = self.waiting.popleft()
            try:
                if not line:
                    raise Rejected("an empty line is no command")
                accepted = self._commands.carry_out(line)
            except Rejected as error:
                text = f"{line[:60]!r}: {error}. As in Malmo, the commands behind it wait a tick."
                self.state.log.add_once("ignored", text)
                dealt_with.append((line, False))
                break
            if accepted:
                self._rewards.command_accepted()
            dealt_with.append((line, accepted))
        self._commands.flush()
        return dealt_with

    def may_end_next(self) -> bool:
        endings = self._endings
        return self._dead_for > 0 or endings.may_come(self.ticks + 1) or endings.may_follow(self.waiting)

    def _touch(self) -> None:
        """Between ticks, while a discrete step that will be undone holds the player against a block."""
        self._rewards.touch()
        self._endings.touch()
