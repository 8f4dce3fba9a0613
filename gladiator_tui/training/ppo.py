"""Proximal policy optimisation. The simulator is fast, so each step is learned from only once."""

import torch
from torch import Tensor

from gladiator_engine.runs.recipes import Ppo
from gladiator_tui.training.lessons import PlayedRows
from gladiator_tui.training.model import NUMBERS, Model, sampled
from gladiator_tui.training.muon import Muon

STEPS = 64  # of every world in a round, after which the network learns
_CLIP = 0.2


class PpoLearner:
    """A round's tensors are indexed by step first. Rows come last, except in `seen`."""

    def __init__(self, played: PlayedRows, settings: Ppo) -> None:
        self.played, self.settings, rows = played, settings, played.count
        self.seen = torch.zeros(STEPS + 1, rows, played.inputs, dtype=NUMBERS)
        self.actions = torch.zeros(STEPS, len(played.tables), rows, dtype=torch.int64)
        self.values = torch.zeros(STEPS + 1, rows)
        self.log_chances, self.rewards, self.advantages = torch.zeros(3, STEPS, rows)
        self.going = torch.ones(STEPS + 1, rows)  # 0 where the fight has ended, and the step only resets it
        self.model = Model(played.inputs, settings.hidden, played.tables)
        matrices = [layer.weight for layer in self.model.hidden]
        others = [*(layer.bias for layer in self.model.hidden), *self.model.heads.parameters()]
        self._rates = {
            Muon(matrices, settings.weight_decay): 1.0,
            torch.optim.Adam(others, fused=True): 0.2,
        }

    @torch.no_grad()
    def act(self, step: int) -> None:
        log_chances, self.values[step] = self.model(self._observe(step))
        self.actions[step] = actions = sampled(log_chances)
        self.log_chances[step] = _of_actions(log_chances, actions)
        self.played.act(actions)

    def note_results(self, step: int) -> None:
        self.rewards[step], ended = self.played.results()
        self.going[step + 1] = ~ended

    def learn(self, left: float) -> None:
        """From the round just played. `left` is the share of its training that is still to come."""
        for optimiser, share in self._rates.items():
            optimiser.param_groups[0]["lr"] = self.settings.rate * share * left
        first, last = self.settings.entropy_bonus
        self._estimate_advantages()
        spread = self.advantages.std() + 1e-8
        # A batch is a few whole steps, since the rows of one step are independent.
        for steps in torch.randperm(STEPS).chunk(max(1, self.rewards.numel() // self.settings.batch)):
            self.model.zero_grad()
            self._loss(steps, spread, last + (first - last) * left).backward()
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
            for optimiser in self._rates:
                optimiser.step()
        self.going[0] = self.going[-1]
        if self.settings.scales_inputs:
            self.model.scaling.note(self.played.observe())

    def _observe(self, step: int) -> Tensor:
        return self.seen[step].copy_(self.model.scaling.scaled(self.played.observe()))

    @torch.no_grad()
    def _estimate_advantages(self) -> None:
        self.values[-1] = self.model(self._observe(STEPS))[1]
        discounts = self.settings.gamma * self.going[1:]
        errors = self.rewards + discounts * self.values[1:] - self.values[:-1]
        later = torch.zeros_like(errors[0])
        for step in reversed(range(STEPS)):
            self.advantages[step] = later = errors[step] + self.settings.trace_decay * discounts[step] * later
        self.advantages *= self.going[:-1]

    def _loss(self, steps: Tensor, spread: Tensor, entropy_bonus: float) -> Tensor:
        log_chances, values = self.model(self.seen.index_select(0, steps).flatten(0, 1))
        actions = self.actions[steps].transpose(0, 1).flatten(1)
        ratios = (_of_actions(log_chances, actions) - self.log_chances[steps].flatten()).exp()
        advantages = self.advantages[steps].flatten()
        gains = torch.min(ratios * advantages, ratios.clamp(1 - _CLIP, 1 + _CLIP) * advantages)
        errors = self.values[steps].flatten() + advantages - values
        entropy = -(log_chances.exp() * log_chances).sum((0, 1))
        losses = (errors.square() - gains) / spread - entropy_bonus * entropy
        return (losses * self.going[steps].flatten()).mean()


def _of_actions(log_chances: Tensor, actions: Tensor) -> Tensor:
    return log_chances.gather(1, actions[:, None]).sum((0, 1))
