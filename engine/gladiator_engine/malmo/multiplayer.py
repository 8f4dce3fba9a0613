"""Fights of several players in Minecraft. Each role has a game of its own, and the first hosts the world."""

import time
from collections.abc import Sequence
from functools import partial
from xml.etree.ElementTree import Element

from gladiator_engine.compiled.cache import Progress
from gladiator_engine.compiled.jit import entry
from gladiator_engine.compiled.records import Array
from gladiator_engine.fights.frames import BuiltRoom
from gladiator_engine.fights.game import Game
from gladiator_engine.fights.roles import Role, Roles, answer_as_role, judge, observe
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.fights.step import Match, end_fight, start_fight
from gladiator_engine.game.observation import Observation
from gladiator_engine.game.outcomes import UNDECIDED
from gladiator_engine.game.stage import Placement
from gladiator_engine.malmo.addresses import MalmoSettings
from gladiator_engine.malmo.client.client import MOST_MISSED_TICKS, Interruption, MalmoClient, Waiting
from gladiator_engine.malmo.client.commands import clean_end, clean_player, commands_for
from gladiator_engine.malmo.client.observations import ObservationReader
from gladiator_engine.malmo.game import MalmoGame
from gladiator_engine.missions.files import MissionFiles

_POLL_SECONDS = 0.002
_MOST_TICKS_WITHOUT = 10  # of a living player; beating one who cannot act would be no result


class MultiplayerMalmoGame(MalmoGame):
    def __init__(self, scenario: Scenario, settings: MalmoSettings, mission: MissionFiles) -> None:
        super().__init__(scenario, settings, mission)
        self._seen = Observation.many(len(self.clients))
        self.seen = self._seen[0]
        self._series: dict[int, Roles] = {}  # greedy fights are a series of their own
        self._roles = Roles([])

    def as_seen_by(self, role: int) -> Game:
        return _OtherClient(self, role, self._seen[role])

    def take_roles(self, matches: Sequence[Array[Match]]) -> None:
        self._series[id(matches[0])] = Roles(matches)

    def prepare(self, progress: Progress) -> None:
        self._open()
        _step.prepare(progress)

    def play(self, matches: Array[Match], ticks: int, decisions: int, fights: int) -> int:
        self._roles = self._series[id(matches)]
        return super().play(matches, ticks, decisions, fights) if ticks > 0 or self._is_waiting() else 0

    def _matches(self) -> list[Match]:
        return [matches[0] for matches in self._roles.matches]

    def _start(self) -> Waiting[None]:
        yield from self.client.request(self._drawn_mission)
        for client in self.clients[1:]:
            yield from client.request(self._same_mission)
        for client in self.clients:
            yield from client.await_world()

    def _drawn_mission(self) -> Element:
        """The starts are drawn now, since they are part of the mission."""
        _step(self._roles.records, self._seen, _START, 0)
        starts = []
        for match, seen in zip(self._matches(), self._seen, strict=True):
            match.in_fight, seen.has_grid = False, match.fighter.reads_grid
            start, at = match.referee.start, match.referee.start.place
            starts.append(Placement(at.x, at.y, at.z, at.yaw, start.pitch) if start.ordered else None)
        layout = next(iter(self._matches()[0].referee.drawing.layouts), None)
        self._sent = self._mission_with(starts, any(seen.has_grid for seen in self._seen), layout)
        return self._sent

    def _same_mission(self) -> Element:
        return self._sent

    def _fight(self) -> Waiting[None]:
        matches, teams = self._matches(), self.scenario.teams
        step = partial(_step, self._roles.records, self._seen)
        readers = [
            ObservationReader(seen, self._reach(), role, teams, self._stage.players[role])
            for role, seen in enumerate(self._seen)
        ]
        yield from self._set_up(readers)
        self.status, missed = "", [0] * len(readers)
        arrived = (1 << len(readers)) - 1
        while True:
            for seen in self._seen:
                seen.tick += 1
            step(_TICK, arrived)
            while self._is_waiting():
                yield
                step(_CARRY_OUT, 0)
            if not matches[0].in_fight:
                break
            for client, match in zip(self.clients, matches, strict=True):
                if match.fighter.controls.sent:
                    client.link.send(commands_for(match.fighter.controls))
                    match.fighter.controls.sent = 0  # or a tick without an observation would repeat them
            yield
            arrived = yield from self._next_tick(readers, missed)
        for client in self.clients:
            client.link.send(clean_end(self.scenario.stage))
            client.requested = False
        yield

    def _set_up(self, readers: list[ObservationReader]) -> Waiting[None]:
        self.status = "Summoning the opponents"
        for client, reader in zip(self.clients, readers, strict=True):
            yield from client.observe(reader)
        for match in self._matches():
            match.in_fight, match.fighter.controls.slot = True, 0
        for client, player in zip(self.clients[1:], self._stage.others, strict=True):
            client.link.send(clean_player(player))
        kinds = self._summon_lineup()
        for _ in range(MOST_MISSED_TICKS):
            for client, reader in zip(self.clients, readers, strict=True):
                yield from client.observe(reader)
                while client.unread(0):  # so that all begin with their latest
                    client.read_next(reader)
            if readers[0].has_seen(kinds) and all(reader.seen.life > 0 for reader in readers):
                return
        raise Interruption("did not summon the opponents")

    def _next_tick(self, readers: list[ObservationReader], missed: list[int]) -> Waiting[int]:
        """Returns a bit for each role whose observation came. `missed` counts each one's ticks without.

        The games keep time apart, and that of a player who dies falls silent. So a tick has passed when
        all the living have reported it, or when one has reported the next one too.
        """
        living = {role: self.clients[role] for role, reader in enumerate(readers) if reader.seen.life > 0}
        began, timeouts = time.monotonic(), self.client.timeouts
        while True:
            unread = {client: client.unread(0) for client in living.values()}
            silent = [client for client, count in unread.items() if not count and not client.has_ended]
            overdue = any(missed[client.link.game.role] >= _MOST_TICKS_WITHOUT for client in silent)
            if not silent or (max(unread.values()) > 1 and not overdue):
                break
            if (waited := time.monotonic() - began) > (timeouts.warning if overdue else timeouts.silence):
                raise Interruption("has gone silent")
            if waited > timeouts.warning:
                silent[0].complain("has gone silent")
            silent[0].unread(_POLL_SECONDS)
            yield
        arrived = {
            role for role, client in living.items() if unread[client] and client.read_next(readers[role])
        }
        fallen = {other for role in arrived for other in readers[role].fallen}
        for role, client in living.items():
            missed[role] = 0 if role in arrived else missed[role] + 1
            if role in arrived:
                continue
            if role in fallen or _has_died(client):
                readers[role].seen.life = 0.0
            elif missed[role] >= MOST_MISSED_TICKS:
                raise Interruption(f"sends nothing that can be read of player {role + 1}")
        return sum(1 << role for role in arrived)


def _has_died(client: MalmoClient) -> bool:
    """Raises Interruption if its mission has ended in another way."""
    if client.has_ended and not client.ended_in_death:
        raise client.broken_off()
    return client.has_ended


class _OtherClient(Game):
    def __init__(self, game: MultiplayerMalmoGame, role: int, seen: Observation) -> None:
        self._game, self.role, self.seen, self.scenario = game, role, seen, game.scenario

    @property
    def room(self) -> BuiltRoom | None:  # type: ignore[override]
        return self._game.room

    def prepare(self, progress: Progress) -> None:
        self._game.prepare(progress)

    def play(self, matches: Array[Match], ticks: int, decisions: int, fights: int) -> int:
        raise NotImplementedError("The first role's game plays for all.")


_START, _TICK, _CARRY_OUT = range(3)


@entry
def _step(roles: Array[Role], seen: Array[Observation], what: int, arrived: int) -> None:
    """Start a fight, answer a tick's observations, or carry out the decisions of those who wait."""
    for role in range(len(roles)):
        if what == _START:
            start_fight(roles[role].matches[0])
        elif what == _TICK:
            observe(roles[role].matches[0], seen[role], arrived >> role & 1 == 1)
    outcome = judge(roles, 0) if what == _TICK else UNDECIDED
    for role in range(len(roles)):
        match = roles[role].matches[0]
        if what == _TICK or match.waiting:
            answer_as_role(match, seen[role], outcome)
        if outcome != UNDECIDED:
            end_fight(match, seen[role], match.results[0], match.fighter.memory.total_taken)
