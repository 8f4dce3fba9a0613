"""One world in Minecraft, or in anything else that answers on a Malmo port."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.bots.definition import Bot
from gladiator_engine.compiled.records import Array
from gladiator_engine.environments.spaces import BotSpaces
from gladiator_engine.environments.worlds import Worlds
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.frames import Frame
from gladiator_engine.fights.game import Game
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.fights.series import UNLIMITED
from gladiator_engine.fights.step import Match
from gladiator_engine.game.stage import Placement
from gladiator_engine.malmo.game import MalmoGame


class MinecraftWorld(Worlds):
    def __init__(self, game: MalmoGame, bot: Bot, spaces: BotSpaces) -> None:
        self._game = game
        self._order_again: Callable[[], None] | None = None
        self._told: str | None = None  # the latest problem
        super().__init__(game.scenario, bot, spaces, 1, 1)

    def __getstate__(self) -> tuple[Any, ...]:
        raise GladiatorError("An environment in Minecraft cannot be copied.")

    def _build(self, first: Array[Match], count: int) -> None:
        self._take_matches(first)

    def game(self, index: int) -> Game:
        return self._game

    def order(self, which: NDArray[np.bool_], scenario: Scenario | None, start: Placement | None) -> None:
        self._game.check(scenario or self.scenario)
        self._order_again = partial(super().order, which, scenario, start)
        self._order_again()

    def restart(self, which: NDArray[np.bool_] | bool = True) -> None:
        match = self.matches[0]
        if self._game.engaged:
            match.fights_done += match.in_fight
            self._game.give_up()
        match.waiting = False
        while not self._play():
            if self._order_again:
                self._order_again()
        self._order_again = None

    def step(self) -> None:
        """A fight that the game breaks off is truncated, with no outcome."""
        if not self._play():
            self.reports["reward"], self.reports["truncated"], self.reward_parts[:] = 0, True, 0

    def step_first_by_ticks(self) -> list[Frame]:
        """Only the decisions are seen, so each stands for the ticks before it."""
        tick = self._game.seen.tick
        self.step()
        return [self.frame(0)] * max(0, int(self._game.seen.tick - tick))

    def step_the_others(self) -> None:
        pass

    def close(self) -> None:
        self._game.close()

    def _play(self) -> bool:
        """To the next decision or to the fight's end. Returns False if the game broke the fight off."""
        game, broken_off = self._game, self._game.broken_off
        while True:
            ended = game.play(self.matches, UNLIMITED, UNLIMITED, 1)
            if game.problem != self._told and game.problem:
                warnings.warn(game.problem, stacklevel=2)
            self._told = game.problem
            if game.broken_off > broken_off or ended or self.matches[0].waiting:
                return game.broken_off == broken_off
