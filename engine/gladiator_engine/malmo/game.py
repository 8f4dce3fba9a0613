"""Fights in Minecraft, or in anything else that answers on a Malmo port. Each fight is one mission."""

import math
import time
from collections.abc import Iterator
from itertools import chain
from xml.etree.ElementTree import Element

from gladiator_engine.compiled.cache import Progress
from gladiator_engine.compiled.jit import entry
from gladiator_engine.compiled.records import Array
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.built import room_in, with_players
from gladiator_engine.fights.game import Game
from gladiator_engine.fights.referee import coming_layout
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.fights.step import Match, end_fight, respond, start_fight
from gladiator_engine.fights.variety import most_of
from gladiator_engine.game.layout import FightLayout
from gladiator_engine.game.observation import WILD_RANGE, Observation
from gladiator_engine.game.species import SPECIES
from gladiator_engine.game.stage import Placement
from gladiator_engine.malmo.addresses import SPEED_WARNING, MalmoSettings
from gladiator_engine.malmo.client.client import MOST_MISSED_TICKS, Interruption, MalmoClient, Waiting
from gladiator_engine.malmo.client.commands import clean_end, clean_start, commands_for, summon
from gladiator_engine.malmo.client.direct import DirectLink
from gladiator_engine.malmo.client.mission import mission_to_send
from gladiator_engine.malmo.client.observations import ObservationReader
from gladiator_engine.malmo.client.official import OfficialLink
from gladiator_engine.missions.files import MissionFiles
from gladiator_engine.missions.mission import MS_PER_TICK, can_be_placed, read_mission
from gladiator_engine.missions.support import redraws_itself

_SLICE_SECONDS = 0.025
_SLOWEST_MS = 1000  # Malmo counts whole ticks a second


class MalmoGame(Game):
    def __init__(self, scenario: Scenario, settings: MalmoSettings, mission: MissionFiles) -> None:
        self.check(scenario)
        _check_addresses(settings, len(scenario.stage.players), mission.name)
        self.scenario, self.seen = scenario, Observation.new()
        self.speed = 1.0  # a multiple of real time, from the next fight on
        self.status = ""  # what is being waited for, between fights
        link = OfficialLink if settings.python else DirectLink
        self.clients = [MalmoClient(link(own)) for own in settings.roles()]
        self.client = self.clients[0]
        self._mission = read_mission(mission.xml, mission.name)
        self._redraws = redraws_itself(self._mission)
        self._opened, self._new_world = False, True
        self._stage = scenario.stage  # with the present fight's equipment
        self._match = Match.new()  # the one that is being played
        self._play = self._fight_for_ever()

    def prepare(self, progress: Progress) -> None:
        self._open()
        _answer.prepare(progress)

    def _open(self) -> None:
        if not self._opened:
            for client in self.clients:
                client.link.open()
            self._opened = True

    def play(self, matches: Array[Match], ticks: int, decisions: int, fights: int) -> int:
        """Follow the game for a moment. It waits for nobody, so call this again at once while `engaged`."""
        self.prepare(lambda share: None)
        match = self._match = matches[0]
        done, deadline = match.fights_done, time.monotonic() + _SLICE_SECONDS
        while fights > 0 and time.monotonic() < deadline:
            was_engaged, tick = self.engaged, self.seen.tick
            next(self._play)
            if match.fights_done > done:
                return 1
            ticks -= max(0, int(self.seen.tick - tick))
            if ticks <= 0 or self._is_waiting() or (was_engaged and not self.engaged):
                break
        return 0

    @property
    def engaged(self) -> bool:
        """From the request for a mission on, since that cannot be left waiting either."""
        return self.client.requested

    def check(self, scenario: Scenario) -> None:
        for mob in (SPECIES[opponent.kind] for lineup in scenario.armed_lineups for opponent in lineup):
            if mob.neutral and not mob.gets_angry:
                raise GladiatorError(
                    f"No Minecraft command makes a {mob.key} hostile. Leave it out, or do not have it armed."
                )

    @property
    def problem(self) -> str | None:
        return next((client.problem for client in self.clients if client.problem), None)

    @property
    def warning(self) -> str | None:
        return SPEED_WARNING if self.speed != 1 else None

    def give_up(self) -> None:
        """End the mission, with no result. The next `play` starts another."""
        running = [client for client in self.clients if client.running]
        for client in running:
            client.link.send(clean_end(self.scenario.stage))
        for client in running:
            for _ in client.await_end():
                pass
        self._break_off()
        self._disconnect()
        self._play = self._fight_for_ever()

    def close(self) -> None:
        self.give_up()

    def _fight_for_ever(self) -> Iterator[None]:
        while True:
            try:
                self.status, self.seen.tick = "Starting a mission", 0
                yield from self._start()
                yield from self._fight()
                self.status = "Ending the mission"
                for client in self.clients:
                    self._new_world |= not (yield from client.await_end())
            except Interruption as interruption:
                self.broken_off += bool(self._match.in_fight)
                self._break_off()
                self.status = "Trying again"
                for client in self.clients:
                    client.link.send(["quit"])
                self._disconnect()
                yield from self.client.recover(interruption)
            except GladiatorError:
                self._disconnect()
                raise

    def _matches(self) -> list[Match]:
        return [self._match]

    def _is_waiting(self) -> bool:
        return any(match.waiting for match in self._matches())

    def _start(self) -> Waiting[None]:
        yield from self.client.request(self._mission_to_send)
        yield from self.client.await_world()

    def _disconnect(self) -> None:
        for client in self.clients:
            client.disconnect()

    def _break_off(self) -> None:
        for match in self._matches():
            if match.in_fight:
                match.in_fight, match.waiting, self.seen.tick = False, False, 0
        self._new_world = True

    def _mission_to_send(self) -> Element:
        self.seen.has_grid, start = self._match.fighter.reads_grid, self._match.referee.start_order
        at = start.place
        place = Placement(at.x, at.y, at.z, at.yaw, start.pitch) if start.ordered else None
        layout = coming_layout(self._match.referee, self._match.seed, self._match.fights_done + 1)
        return self._mission_with([place], self.seen.has_grid, layout)

    def _mission_with(
        self, starts: list[Placement | None], grid: bool, layout: FightLayout | None
    ) -> Element:
        self._stage = self.scenario.stage if layout is None else with_players(self.scenario.stage, layout)
        self.room = None if layout is None else room_in(layout)
        return mission_to_send(
            self._mission,
            time_limit=self.scenario.time_limit,
            ms_per_tick=min(_SLOWEST_MS, max(1, round(MS_PER_TICK / self.speed))),
            new_world=self._new_world,
            redraw_ground=not self._redraws,
            grid=grid,
            starts=starts,
            layout=layout,
        )

    def _fight(self) -> Waiting[None]:
        client, reader = (
            self.client,
            ObservationReader(self.seen, self._reach(), player=self._stage.players[0]),
        )
        yield from self._summon_opponents(reader)
        self.status, passed = "", 1
        while True:
            self.seen.tick += passed
            _answer(self._match, self.seen)
            while self._match.waiting:
                yield
                _answer(self._match, self.seen)
            if not self._match.in_fight:
                break
            if (controls := self._match.fighter.controls).sent:
                client.link.send(commands_for(controls))
            yield
            passed = yield from client.observe(reader)
        client.link.send(clean_end(self.scenario.stage))
        client.requested = False
        yield

    def _reach(self) -> float:
        """Natural spawning fills the land with mobs, of which the simulator too shows only the near ones."""
        scenario, start = self.scenario, self.scenario.stage.start
        if not scenario.stage.spawning:
            return math.inf
        places = [at for one in chain(scenario.bystanders, *scenario.lineups) for at in one.places]
        drawn = [most_of(one.distance) + 4 for one in scenario.variety.fights] if scenario.variety else []
        return max([WILD_RANGE, *drawn, *(math.hypot(at.x - start.x, at.z - start.z) + 4 for at in places)])

    def _summon_opponents(self, reader: ObservationReader) -> Waiting[None]:
        self.status = "Summoning the opponents"
        yield from self.client.observe(reader)
        _answer(self._match, self.seen)
        self._match.fighter.controls.slot = 0
        kinds = self._summon_lineup()
        for _ in range(MOST_MISSED_TICKS):
            yield from self.client.observe(reader)
            if reader.has_seen(kinds):
                return
        raise Interruption("did not summon the opponents")

    def _summon_lineup(self) -> list[int]:
        """Returns the kinds of the mobs that will come."""
        referee = self._match.referee
        opening = [referee.opening[index] for index in range(referee.opening_count)]
        changes = self.scenario.has_wild_mobs or any(SPECIES[spawn.kind].changes_blocks for spawn in opening)
        carried = (name for player in self.scenario.stage.players for name, _ in player.inventory.values())
        changes |= any(map(can_be_placed, carried)) or self.scenario.stage.rebuilt
        self._new_world = changes and not self._redraws
        self.client.link.send(
            [*clean_start(self._stage), *(command for spawn in opening for command in summon(spawn))]
        )
        return [int(spawn.kind) for spawn in opening]


def _check_addresses(settings: MalmoSettings, agents: int, mission: str) -> None:
    if len(settings.roles()) == agents:
        return
    if agents == 1:
        raise GladiatorError(f"{mission} has one agent, so --malmo takes one address.")
    ports = ",".join(str(settings.address.port + role) for role in range(agents))
    raise GladiatorError(
        f"{mission} has {agents} agents, and each needs a game of its own, as in "
        f"--malmo {settings.address.host}:{ports}. `gladiator serve --agents {agents}` can stand in for them."
    )


@entry
def _answer(match: Match, seen: Observation) -> None:
    """Between fights, start one. In a fight, respond, and end it if it is over."""
    if not match.in_fight:
        start_fight(match)
    elif respond(match, seen):
        end_fight(match, seen, match.results[0], match.fighter.memory.total_taken)
