"""Follows a network's recipe, round by round.

Against itself alone, a network settles into one style and loses to any other. So it can also meet its earlier
selves, and an exploiter: a network that starts from nothing and learns only to beat it.
"""

import random
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

import torch

import gladiator_tui
from gladiator_engine.bots.files import load_bot, with_settings
from gladiator_engine.runs.recipes import EARLIER, EXPLOITER, Ppo, Recipe
from gladiator_engine.runs.rivals import SELF
from gladiator_tui.training.lessons import PlayedRows, open_lessons
from gladiator_tui.training.model import Model, sampled
from gladiator_tui.training.ppo import STEPS, PpoLearner

_KEPT = 40  # times in all that the networks which learn are copied, to be met again


class Training:
    def __init__(self, recipe: Recipe, network: Ppo, seed: int) -> None:
        torch.manual_seed(seed)
        torch.set_num_threads(1)  # more gain little on layers this small, and change the result
        self.recipe, self.network, self._chance = recipe, network, random.Random(seed)
        self.lessons = open_lessons(recipe, self._chance)
        played = {
            player: PlayedRows(self.lessons, player, network.ignores) for player in (SELF, EXPLOITER, EARLIER)
        }
        self.learners = [
            PpoLearner(played[player], network) for player in (SELF, EXPLOITER) if played[player].count
        ]
        self._earlier_rows = played[EARLIER]
        self.earlier: list[Model] = []

    def rounds(self) -> Iterator[int]:
        """Yields the ticks that each one took, counting all worlds."""
        bot = with_settings(load_bot(self.recipe.bot), self.recipe.settings)
        ticks = STEPS * bot.timing.ticks * sum(one.worlds for one in self.lessons)
        rounds, (learner, *exploiters) = max(1, self.recipe.ticks // ticks), self.learners
        for done in range(rounds):
            if done % (rounds // _KEPT + 1) == 0:
                self.earlier += [deepcopy(one.model) for one in self.learners]
            self._play(self._chance.choice(self.earlier))
            learner.learn(1 - done / rounds)
            for exploiter in exploiters:
                exploiter.learn(1 - done / (rounds + 1) / 2)  # it still explores and adapts at the end
            yield ticks

    def save(self, path: Path) -> None:
        learner = self.learners[0]
        gladiator_tui.save_network(
            path,
            learner.model.layers(learner.played.used),
            observation="full",
            sample=self.network.sample,
            bot=self.recipe.bot,
            rules=self.recipe.rules,
            set=self.recipe.settings,
        )

    @torch.no_grad()
    def _play(self, earlier: Model) -> None:
        played = self._earlier_rows
        for step in range(STEPS):
            for learner in self.learners:
                learner.act(step)
            if played.count:
                played.act(sampled(earlier(earlier.scaling.scaled(played.observe()))[0]))
            for lesson in self.lessons:
                lesson.step()
            for learner in self.learners:
                learner.note_results(step)
