"""The worker of `gladiator play`: a person's fights, in real time, with a stop before and after each."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from msgspec import structs

from gladiator_engine.agents.keyboard import KeyboardAgent, keyboard_bot
from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.files import setting_path
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.frames import Frame
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.outcomes import OUTCOMES
from gladiator_engine.live.base import IDLE_SECONDS, BaseWorker
from gladiator_engine.live.pacing import TickClock
from gladiator_engine.live.replay import ReplayRecorder
from gladiator_engine.live.replay_files import load_replay
from gladiator_engine.live.sides import Sides
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_engine.missions.opponents import read_opponents
from gladiator_engine.runs.games import series_for
from gladiator_engine.runs.plans import Plan, plan_evaluation
from gladiator_engine.runs.setup import Options

DEFAULT_OPPONENT = "rusher"
SLOWEST, FASTEST = 0.25, 4.0
_MOST_OPENING_TICKS = 10  # until the opponents come into view

Moment = Literal["ready", "fighting", "over"]


@dataclass(frozen=True)
class PlaySnapshot(RunSnapshot):
    moment: Moment = "ready"
    score: Counter[str] = field(default_factory=Counter)  # fights, by their outcome
    most_kills: int = 0  # in one fight
    aims: bool = True


def plan_playing(options: Options) -> Plan:
    bot = keyboard_bot()
    for setting in options.settings:
        if setting_path(setting.partition("=")[0], bot)[0] != "aim":
            raise GladiatorError(f"In play, --set changes only the aim. Leave out {setting}.")
    plan = plan_evaluation(Policy.untrained(bot), options)
    if plan.rivals and not (options.versus or read_opponents(plan.setup.mission).versus):
        return plan_playing(replace(options, versus=[DEFAULT_OPPONENT]))
    if any(rival.saved is None for rival in plan.rivals):
        raise GladiatorError(
            f"You cannot fight yourself. Name a policy, such as --versus {DEFAULT_OPPONENT}."
        )
    return plan


class PlayWorker(BaseWorker):
    snapshot: PlaySnapshot

    def __init__(self, plan: Plan, aims: bool = True, speed: float = 1.0) -> None:
        super().__init__(speed, paused=False)
        self.plan, self.aims = plan, aims  # the aim is that of the next fight
        self.series = series_for(plan, explain=True)
        self._new_agent()
        self._moment: Moment = "ready"
        self._frame: Frame | None = None
        self._score: Counter[str] = Counter()
        self._most_kills = 0
        self._clock, self._recorder = TickClock(), ReplayRecorder()
        self._replayed_sides = Sides()
        self.snapshot = self._describe()

    # Commands, for `ask`

    def press(self, control: str, now: float) -> None:
        """It also begins a fight that is ready or paused. After one, keys still being hammered do nothing."""
        if self._ready and self._moment != "over":
            self._agent.press(control, now)
            self._fight_on()

    def go_on(self) -> None:
        if self._ready and self._moment == "over":
            self._open_fight()
        elif self._ready:
            self._fight_on()

    def pause(self) -> None:
        self.paused = self._moment == "fighting"

    def toggle_pause(self) -> None:
        if self._player:
            super().toggle_pause()
        elif self._moment == "fighting" and not self.paused:
            self.pause()
        else:
            self.go_on()

    def shift_speed(self, shift: Callable[[float], float]) -> None:
        if self._player:
            super().shift_speed(shift)
        else:
            self.speed = min(FASTEST, max(SLOWEST, self.speed * (2 if shift(1.0) > 1 else 0.5)))

    def step(self, direction: int = 1) -> None:
        if not self._player:
            raise GladiatorError("Only a replay can be stepped here. Press r to open one.")
        super().step(direction)

    def toggle_aim(self) -> str:
        """A replay needs one aim for the whole fight, so one that is under way keeps its own."""
        self.aims = not self.aims
        if self._ready and self._moment == "ready":
            self._open_fight()
        return (
            f"The aim is {'on' if self.aims else 'off'}{' from the next fight' * (self._moment != 'ready')}."
        )

    def replay_file(self, path: Path) -> None:
        replay, setup = load_replay(path)
        if (replay.bot.features, setup.mission) != (self.plan.policy.bot.features, self.plan.setup.mission):
            raise GladiatorError(f"That is of a bot or of another mission. Use `gladiator watch {path}`.")
        self.replay(replay)

    # The loop

    def _new_agent(self) -> None:
        """Put the person in the first player's place, with the aim as it is now."""
        aim, before = self.plan.policy.bot.aim, self.series
        bot = keyboard_bot(aim if self.aims else structs.replace(aim, yaw=False, pitch=False))
        self._agent, self._agent_aims = KeyboardAgent(bot), self.aims
        self.series = Series(
            SimulatedGame(before.scenario),
            self._agent,
            before.seed,
            others=[other.agent for other in before.others],
            explain=True,
            fights_done=before.fights_done,
        )
        for other in self.series.others:
            other.agent.explains = True

    def _prepare(self) -> None:
        self.series.prepare(self._compiling)
        self._open_fight()

    def _open_fight(self) -> None:
        if self.aims != self._agent_aims:
            self._new_agent()
        self._moment, self.paused = "ready", False
        for _ in range(_MOST_OPENING_TICKS):
            self._tick()
            if self._moment != "ready" or (self._frame and self._frame.mobs):
                break

    def _fight_on(self) -> None:
        if self.paused or self._moment == "ready":
            self._moment, self.paused, self._clock = "fighting", False, TickClock()

    def _turn(self) -> float:
        if self._moment != "fighting" or self.paused or self._player:
            return IDLE_SECONDS
        if self._clock.due(self.speed):
            self._clock.spend(1)
            self._tick()
            self.publish()
        return self._clock.wait(self.speed)

    def _tick(self) -> None:
        results = self.series.advance(ticks=1, fights=1)
        self._frame = self.series.frame()
        if len(results):
            self._moment = "over"
            self._score = self._score + Counter([OUTCOMES[results["outcome"][0]]])
            self._most_kills = max(self._most_kills, int(results["kills"][0]))
            self._recorder.add_fights(results, self.series)

    def _shown_series(self) -> Series:
        return self.series

    def _with_replay(self, snapshot: RunSnapshot) -> RunSnapshot:
        """The opponent's thoughts are worth most in a replay, where there is time to read them."""
        snapshot = super()._with_replay(snapshot)
        if not (self._player and (series := self._player.series)):
            return snapshot
        self._replayed_sides.shown = self._sides.shown
        other = self._replayed_sides.other(snapshot.frame, series, self.plan.setup.versus)
        return replace(snapshot, other_side=other)

    def _describe(self) -> PlaySnapshot:
        series, setup = self.series, self.plan.setup
        return PlaySnapshot(
            role="playing",
            policy=series.agent.policy,
            setup=setup,
            stage=series.scenario.stage,
            most_mobs=max(map(len, series.scenario.lineups)) + len(series.others),
            phase="compiling" if not self._ready else "paused" if self.paused else "running",
            compiled=self.compiled,
            speed=self.speed,
            paused=self.paused,
            notes=self.plan.notes,
            fights_done=series.fights_done,
            frame=self._frame,
            replays=self._recorder.replays,
            other_side=self._sides.other(self._frame, series, setup.versus),
            moment=self._moment,
            score=self._score,
            most_kills=self._most_kills,
            aims=self._agent_aims,
        )
