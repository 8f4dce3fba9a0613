"""In a round robin an agent decides in a process of its own, so that its faults are not its opponent's."""

import os
import pickle
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from gladiator_engine.errors import GladiatorError
from gladiator_engine.python_agents.agent import Agent
from gladiator_engine.python_agents.playing import PythonAgent
from gladiator_engine.ranking.isolation import Child, enter_child
from gladiator_engine.ranking.jobs import Job
from gladiator_engine.ranking.playing import WATCHED_TICKS


class _Proxy(Agent):
    def __init__(self, child: Child, seed: int) -> None:
        self._child, self._seed, self.fight = child, seed, 0
        self.error: str | None = None

    def act(self, observation: Any) -> Any:
        process = self._child.process
        assert process.stdin and process.stdout
        try:
            pickle.dump((self._seed, self.fight, observation, self.action_mask), process.stdin)
            process.stdin.flush()
            action, error = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            action, error = None, self._child.why_it_ended()
        self.error = error and self._child.explained(error)
        if error:
            raise GladiatorError(error)
        return action


class _HostedAgent(PythonAgent):
    def start_fight(self, fight: int) -> None:
        super().start_fight(fight)
        self.policy.code.fight = fight


@contextmanager
def hosted_agent(job: Job, seed: int) -> Iterator[PythonAgent]:
    with Child(job, "gladiator_engine.ranking.hosting", piped=True) as child:
        proxy = _Proxy(child, seed)
        try:
            yield _HostedAgent(
                replace(job.entry.policies[0], arrays={}, code=proxy), learning=False, seed=seed
            )
        except GladiatorError:
            if proxy.error:  # without a traceback of the proxy
                raise GladiatorError(proxy.error) from None
            raise


def _host(folder: Path) -> None:
    """Only the time that the agent itself takes counts against it."""
    asked, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):  # which the agent may use
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    if sys.platform != "win32":  # a process that the agent forks must not hide the end of this one
        os.register_at_fork(after_in_child=answers.close)
    job, timer = enter_child(folder)
    policy, agent, latest = job.entry.policies[0], None, 0
    decisions, used, each = 0, 0.0, max(1, WATCHED_TICKS // policy.bot.timing.ticks)
    assert job.entry.agent
    with suppress(EOFError, BrokenPipeError):
        while True:
            timer.stop()
            seed, fight, observation, mask = pickle.load(asked)
            try:
                if not agent:
                    timer.restart()
                    agent = PythonAgent(
                        replace(policy, code=job.entry.agent.policy().code), learning=False, seed=seed
                    )
                used, decisions, began = used * bool(decisions % each), decisions + 1, time.monotonic()
                timer.restart(used)
                with agent.running():
                    if fight != latest:
                        agent.start_fight(latest := fight)
                    agent.policy.code.action_mask = mask
                    answer = pickle.dumps((_plain(agent.policy.code.act(observation)), None))
                used += time.monotonic() - began
            except GladiatorError as error:
                answer = pickle.dumps((None, str(error)))
            answers.write(answer)
            answers.flush()
    timer.leave()


def _plain(action: Any) -> Any:
    """Without the agent's own classes, such as an IntEnum, which the other process does not have."""
    return np.asarray(action).tolist() if not np.asarray(action).dtype.hasobject else repr(action)


if __name__ == "__main__":
    _host(Path(sys.argv[1]))
