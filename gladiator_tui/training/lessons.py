"""All the worlds of a recipe's lessons, and the rows in them that each network plays."""

import random
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import torch
from gymnasium.vector import VectorEnv
from torch import Tensor

import gladiator_tui
from gladiator_engine.runs.recipes import EARLIER, EXPLOITER, Lesson, Recipe
from gladiator_engine.runs.rivals import SELF

MISSIONS = Path(__file__).parent / "missions"


class LessonWorlds:
    def __init__(self, recipe: Recipe, lesson: Lesson, seed: int) -> None:
        mission = lesson.mission or recipe.mission
        keywords: dict[str, Any] = {
            "bot": recipe.bot,
            "observation": "full",
            "mission": MISSIONS / mission if mission.endswith(".xml") else mission,
            "rules": lesson.rules or recipe.rules,
            "mob": lesson.mob,
            "jitter": lesson.jitter,
            "set": recipe.settings,
        }
        self.envs: VectorEnv[Any, Any, Any]
        if lesson.versus in (SELF, EARLIER, EXPLOITER):
            self.players = [SELF, lesson.versus]
            self.envs = gladiator_tui.parallel_vector_env(lesson.worlds, **keywords)
        else:
            self.players = [SELF]
            self.envs = gymnasium.make_vec(
                "Gladiator/Duel-v0", lesson.worlds, versus=lesson.versus, **keywords
            )
        self.worlds, self.seen = lesson.worlds, self.envs.reset(seed=seed)[0]
        self.actions = np.zeros_like(self.envs.action_space.sample())
        self.wins = self.fights = 0  # of the first role

    def step(self) -> None:
        self.seen, self.rewards, terminated, truncated, info = self.envs.step(self.actions)
        self.ended = terminated | truncated  # a timeout is a loss, so nothing is expected after it
        if "outcome" in info:
            outcomes = info["outcome"][: self.worlds][self.ended[: self.worlds]].tolist()
            self.wins, self.fights = self.wins + outcomes.count("win"), self.fights + len(outcomes)


class PlayedRows:
    """The rows that one network plays, as if they were one environment."""

    def __init__(self, lessons: list[LessonWorlds], player: str, ignores: Sequence[str]) -> None:
        self._parts = [
            (one, slice(role * one.worlds, (role + 1) * one.worlds))
            for one in lessons
            for role, name in enumerate(one.players)
            if name == player
        ]
        self._sizes = [one.worlds for one, _ in self._parts]
        names = lessons[0].envs.observation_names  # type: ignore[attr-defined]
        self.used = np.array([not any(fnmatchcase(name, ignored) for ignored in ignores) for name in names])
        self._columns = np.flatnonzero(self.used) if ignores else slice(None)
        self.count, self.inputs = sum(self._sizes), int(self.used.sum())
        self.tables: list[int] = lessons[0].envs.single_action_space.nvec.tolist()  # type: ignore[attr-defined]

    def observe(self) -> Tensor:
        return torch.from_numpy(np.concatenate([one.seen[rows, self._columns] for one, rows in self._parts]))

    def act(self, actions: Tensor) -> None:
        for (one, rows), part in zip(self._parts, actions.T.split(self._sizes), strict=True):
            one.actions[rows] = part.numpy()

    def results(self) -> tuple[Tensor, Tensor]:
        """The last step's rewards, and which fights it ended."""
        rewards, ended = zip(
            *((one.rewards[rows], one.ended[rows]) for one, rows in self._parts), strict=True
        )
        return torch.from_numpy(np.concatenate(rewards)), torch.from_numpy(np.concatenate(ended))


def open_lessons(recipe: Recipe, chance: random.Random) -> list[LessonWorlds]:
    return [LessonWorlds(recipe, lesson, chance.getrandbits(60)) for lesson in recipe.lessons]
