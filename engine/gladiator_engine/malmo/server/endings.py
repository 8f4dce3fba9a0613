"""The quit handlers of a mission."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from gladiator_engine.malmo.server.agent import HostedAgent
from gladiator_engine.malmo.server.blocks import Blocks
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.missions.handlers import describes
from gladiator_engine.missions.mission import ticks_allowed


class Endings:
    def __init__(self, state: MissionState, agent: HostedAgent, blocks: Blocks) -> None:
        self.asked_for: str | None = None  # the quit text, once a command has ended the mission
        self._agent_endings, self._agent, self._blocks = state.agent_endings, agent, blocks
        handlers, root = agent.handlers, state.mission.root
        limits = state.mission.roles[agent.role].time_limits
        self._deadlines = [(ticks_allowed(node), node.attrib["description"]) for node in limits]
        self._with_any = root.first(".//ServerQuitWhenAnyAgentFinishes") if state.agents[1:] else None
        self._markers = handlers.every("AgentQuitFromReachingPosition/Marker")
        self._goals = handlers.every("AgentQuitFromTouchingBlockType/Block")
        self._prizes = handlers.every("AgentQuitFromCollectingItem/Item")
        self._quota = handlers.first("AgentQuitFromReachingCommandQuota")
        self._verbs: Counter[str] = Counter()
        self._last_tick = min((ticks for ticks, _ in self._deadlines), default=math.inf)
        self._watching = bool(self._markers or self._goals or self._prizes) or self._with_any is not None

    def may_come(self, tick: int) -> bool:
        """Whether one might end the mission in that tick."""
        return self._watching or tick > self._last_tick or self.asked_for is not None

    def may_follow(self, lines: Iterable[str]) -> bool:
        """Whether one of these commands might end the mission."""
        return self._quota is not None or "quit" in " ".join(lines).lower()

    def command_accepted(self, verb: str) -> None:
        if (quota := self._quota) is None or self.asked_for is not None:
            return
        self._verbs[verb] += 1
        limits = [(self._verbs.total(), int(quota.get("total", 0)), quota)]
        for one in quota.every("Quota"):
            limits.append(
                (sum(self._verbs[name] for name in one.attrib["commands"].split()), one.whole("quota"), one)
            )
        self.asked_for = next(
            (node.attrib["description"] for used, most, node in limits if 0 < most <= used), None
        )

    def touch(self) -> None:
        for _, block in islice(self._blocks.touching(self._goals), 1):
            self.asked_for = block.attrib["description"]

    def text(self, tick: int) -> str | None:
        """Why the mission ends in this tick, if it does."""
        if not self.may_come(tick):
            return None
        reasons = list(dict.fromkeys(self._reasons(tick)))
        if (
            not reasons
            and self._with_any is not None
            and self._agent_endings
            and self._agent_endings[0].tick < tick
        ):
            reasons = [self._with_any.get("description", ""), self._agent_endings[0].text]
        return ";".join(filter(None, reasons)) if reasons else None

    def _reasons(self, tick: int) -> Iterator[str]:
        if self.asked_for is not None:
            yield self.asked_for
        yield from (description for ticks, description in self._deadlines if tick > ticks)
        for marker in self._markers:
            if self._agent.distance_to(marker) <= marker.number("tolerance"):
                yield marker.attrib["description"]
        yield from (block.attrib["description"] for _, block in self._blocks.touching(self._goals))
        for stack in self._agent.collected:
            yield from (
                item.attrib["description"] for item in self._prizes if describes(item, stack.material)
            )
