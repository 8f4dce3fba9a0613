"""The simulator as a game: one compiled loop of ticks and steps."""

from collections.abc import Sequence

from gladiator_engine.compiled.cache import Progress
from gladiator_engine.compiled.jit import entry, rare
from gladiator_engine.compiled.records import Array, attach
from gladiator_engine.fights.detail import with_detail
from gladiator_engine.fights.frames import Frame
from gladiator_engine.fights.game import Game
from gladiator_engine.fights.multiplayer import play_roles
from gladiator_engine.fights.roles import Roles
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.fights.step import Match, respond, start_fight
from gladiator_engine.fights.ticking import Simulation, deliver, end_for, enter, reset_world, summon_lineup
from gladiator_engine.game.controls import Controls
from gladiator_engine.game.observation import Observation
from gladiator_engine.sim.building import build_world
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.players import Player
from gladiator_engine.sim.tick import tick

__all__ = ["SimulatedGame", "Simulation", "play"]


class SimulatedGame(Game):
    _roles: Roles | None = None

    def __init__(self, scenario: Scenario) -> None:
        self.set_scenario(scenario)

    def set_scenario(self, scenario: Scenario) -> None:
        self.scenario, self.simulations = scenario, Simulation.many(1)
        self.simulations[0].jitter, self.world = scenario.jitter, self.simulations[0].world
        attach(self.simulations[0], "slipped", Controls.many(scenario.jitter * len(scenario.stage.players)))
        build_world(self.world, scenario.stage, scenario.rules)
        self.seen = self.world.players[0].seen

    def as_seen_by(self, role: int) -> Game:
        return _OtherView(self, role)

    def take_roles(self, matches: Sequence[Array[Match]]) -> None:
        self._roles = Roles(matches)

    def prepare(self, progress: Progress) -> None:
        (play_roles if self._roles else play).prepare(progress)

    def play(self, matches: Array[Match], ticks: int, decisions: int, fights: int) -> int:
        if self._roles:
            return play_roles(self._roles.records, self.simulations, 0, ticks, decisions, fights)
        return play(matches, self.simulations, 0, ticks, decisions, fights)

    def with_detail(self, frame: Frame) -> Frame:
        return with_detail(frame, self.world)


class _OtherView(Game):
    def __init__(self, game: SimulatedGame, role: int) -> None:
        self._game, self.role, self.scenario = game, role, game.scenario

    @property
    def world(self) -> World:
        return self._game.world

    @property
    def seen(self) -> Observation:  # type: ignore[override]
        return self.world.players[self.role].seen

    def prepare(self, progress: Progress) -> None:
        self._game.prepare(progress)

    def play(self, matches: Array[Match], ticks: int, decisions: int, fights: int) -> int:
        raise NotImplementedError("The first role's game plays for all.")

    def with_detail(self, frame: Frame) -> Frame:
        return with_detail(frame, self._game.world, self.role)


@entry
def play(
    matches: Array[Match],  # arrays, because NumPy takes 100 µs to pass a large record by itself
    simulations: Array[Simulation],
    index: int,
    ticks: int,
    decisions: int,
    fights: int,
) -> int:
    """As `Game.play`, for the match and the simulation at that index, whose world has one player."""
    match, simulation, ended = matches[index], simulations[index], 0
    player = simulation.world.players[0]
    last_step = match.fighter.next_step + decisions
    while ended < fights and (match.waiting or (ticks > 0 and match.fighter.next_step < last_step)):
        if not match.waiting:
            if not match.in_fight:
                _start(match, simulation, player)
            ticks -= 1
            tick(simulation.world)
            if not deliver(simulation, player, match.fighter.controls):
                continue
        if respond(match, player.seen):
            end_for(match, player, match.results[ended])
            ended += 1
        elif match.waiting:
            break
    return ended


@rare
def _start(match: Match, simulation: Simulation, player: Player) -> None:
    start_fight(match)
    reset_world(simulation, match)
    enter(simulation, match, player)
    summon_lineup(simulation, match)
