"""What the single and the vector environment share."""

import os
import warnings
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from gladiator_engine.agents.policy import Policy
from gladiator_engine.environments.orders import start_from, with_places
from gladiator_engine.environments.spaces import AgentPort, BotSpaces
from gladiator_engine.environments.worlds import DEFAULT_BOT, Worlds
from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.game.outcomes import OUTCOMES
from gladiator_engine.game.rules import TICKS_PER_SECOND
from gladiator_engine.malmo.addresses import MalmoSettings
from gladiator_engine.paths import user_path
from gladiator_engine.pictures.frames import picture_of
from gladiator_engine.pictures.scene import VIEWS
from gladiator_engine.runs.games import options_in, rivals_by_role
from gladiator_engine.runs.plans import Plan, plan_training
from gladiator_engine.runs.setup import PIT
from gladiator_tui.keywords import name_from, options_from

if TYPE_CHECKING:
    from gladiator_engine.environments.logs import WorldsLog

Info = dict[str, Any]

METADATA: Info = {"render_modes": ["ansi", "rgb_array"], "render_fps": 5}
RENDER_SIZE = 640, 360
FIGURES = ("kills", "ticks", "health", "damage_dealt", "damage_taken")
_FIGHT_OPTIONS = ("mob", "count", "armed", "places", "start")


class Fights:
    worlds: Worlds
    _log: "WorldsLog | None" = None
    _plays_all = False  # the user plays every agent of the mission
    _takes_python = True  # as an opponent

    def _set_up(
        self,
        count: int,
        threads: int,
        game: MalmoSettings | None,
        /,
        *,
        bot: str | os.PathLike[str] = DEFAULT_BOT,
        observation: str = "vector",
        actions: str = "discrete",
        picture_size: tuple[int, int] | None = None,
        render_mode: str | None = None,
        view: str | None = None,
        out: str | os.PathLike[str] | None = None,
        **keywords: Any,
    ) -> None:
        if render_mode not in (None, *METADATA["render_modes"]):
            raise unknown("render mode", str(render_mode), METADATA["render_modes"])
        if view is not None and render_mode != "rgb_array":
            raise GladiatorError('view is for render_mode="rgb_array". Add that, or leave it out.')
        if view not in (None, *VIEWS):
            raise unknown("view", str(view), VIEWS)
        self._view = view or "behind"
        if keywords.get("versus") is not None:
            if self._plays_all or game:
                where = (
                    "Here you play every side"
                    if self._plays_all
                    else "In Minecraft, an environment has one player"
                )
                raise GladiatorError(f"{where}. Leave out `versus`.")
            if keywords.get("mission") == "duel":  # Duel-v0's own, which has nobody to play
                keywords["mission"] = PIT
        options = options_in(game, options_from(keywords))
        plan = plan_training(name_from(bot, "bot"), options)
        rivals = self._rivals_in(plan)
        plan = replace(plan, warnings=()) if self._plays_all else plan  # of who plays the other side
        for note in plan.notes:
            warnings.warn(note, stacklevel=2)
        self._setup, scenario = plan.setup, plan.setup.scenario()
        self._spaces = spaces = BotSpaces(plan.policy.bot, observation, actions, picture_size)
        if game:
            from gladiator_engine.environments.minecraft import MinecraftWorld
            from gladiator_engine.malmo.game import MalmoGame

            self.worlds = MinecraftWorld(
                MalmoGame(scenario, game, plan.setup.mission), plan.policy.bot, spaces
            )
        elif scenario.stage.others:
            from gladiator_engine.environments.multiplayer import MultiplayerWorlds

            self.worlds = MultiplayerWorlds(scenario, plan.policy.bot, spaces, count, threads, rivals)
        else:
            self.worlds = Worlds(scenario, plan.policy.bot, spaces, count, threads)
        self.observation_names, self.action_names = spaces.observation_names, spaces.action_names
        self.render_mode: str | None = render_mode
        self._frames_a_second = TICKS_PER_SECOND / plan.policy.bot.timing.ticks
        self._first_seed, self._started = options.seed, False
        if out is not None:
            from gladiator_engine.environments.logs import WorldsLog

            self._log = WorldsLog(user_path(name_from(out, "run")), plan, spaces, self.worlds, bool(game))

    def _rivals_in(self, plan: Plan) -> list[Policy]:
        """The fixed players of the mission's other agents."""
        rivals, mission = rivals_by_role(plan), plan.setup.mission.name
        if self._plays_all:
            if not rivals:
                raise GladiatorError(
                    f"{mission} has one agent. Use gymnasium.make, or a mission such as pit."
                )
            return []
        policies = []
        for rival in rivals:
            if not rival.saved:
                raise GladiatorError(
                    f"{mission} has several agents. Name a fixed opponent, as in versus='rusher', or play "
                    "every side with gladiator_tui.parallel_env or parallel_vector_env."
                )
            if rival.saved.policy.code and not self._takes_python:
                raise GladiatorError(
                    f"{rival.name} decides in Python, so it cannot play inside one compiled call. Give "
                    "make_vec vectorization_mode='sync', or play its side with parallel_vector_env."
                )
            policies.append(rival.saved.policy)
        return policies

    @cached_property
    def _ports(self) -> list[AgentPort]:
        worlds = self.worlds
        return [
            AgentPort(self._spaces, worlds.match(row), worlds.game(row)) for row in range(len(worlds.reports))
        ]

    def _step_worlds(self) -> None:
        if self._log and self._log.recording:
            self._log.record_step()
        else:
            self.worlds.step()

    def _result(self, row: int) -> Info:
        """Of a fight that is over."""
        result = self.worlds.reports[row]
        return {name: result[name].item() for name in FIGURES} | {
            "outcome": OUTCOMES[result["outcome"] - 1],
            "mob": self.worlds.mob_keys[result["mob"] - 1],
        }

    def __getstate__(self) -> dict[str, Any]:
        """A copy must make its own views of its worlds' arrays, and logs nothing."""
        views = {name for name in vars(self) if isinstance(getattr(type(self), name, None), cached_property)}
        return {name: value for name, value in vars(self).items() if name not in views} | {"_log": None}

    def _prepare_reset(self, seed: int | None, options: Info, in_fight: bool) -> int | None:
        """For an environment of one world. Returns the seed to use, if there is one."""
        self._order(np.ones(1, bool), options)
        if self._log and in_fight:
            self._log.note_given_up(np.ones(1, bool))
        return self._first_seed if seed is None and not self._started else seed

    def _order(self, which: NDArray[np.bool_], options: Info) -> None:
        """Have those worlds' next fights obey the options of `reset`."""
        for name in options.keys() - _FIGHT_OPTIONS:
            raise unknown("option of reset", str(name), _FIGHT_OPTIONS)
        if not options:
            return
        opponents, scenario = dict(options), None
        places, start = opponents.pop("places", None), opponents.pop("start", None)
        if opponents or places is not None:
            scenario = options_from(opponents).applied_to(self._setup).scenario()
            if len(scenario.lineups) > 1:
                raise GladiatorError("The options of reset are for one fight. Name its opponents with `mob`.")
            scenario = scenario if places is None else with_places(scenario, places)
        self.worlds.order(which, scenario, None if start is None else start_from(self.worlds.scenario, start))

    def _close(self) -> None:
        try:
            if self._log:
                self._log.close()
        finally:
            self._log = None
            self.worlds.close()

    def _drawn(self, index: int) -> Any:
        if not self._started:
            raise ResetNeeded("Call reset() before render().")
        frame = self.worlds.frame(index)
        if self.render_mode == "rgb_array":
            return picture_of(self.worlds.scenario.stage, frame, self._view, *RENDER_SIZE)
        from gladiator_tui.monitor.drawing.scene import arena_text

        healths = ", ".join(f"{one.key} {one.life:.3g}" for one in (frame.player, *frame.mobs))
        return f"{arena_text(self.worlds.scenario.stage, frame, 42, 21)}\ntick {frame.tick}: {healths}\n"
