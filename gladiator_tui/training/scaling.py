"""Centres a network's inputs and gives them all a like spread, so that it learns from the faint ones too."""

import torch
from torch import Tensor

_LEAST_SPREAD = 0.05  # so that an input which hardly varies is not blown up without limit


class Scaling:
    """It changes nothing until it has noted some inputs."""

    def __init__(self, inputs: int) -> None:
        self._mean, self._variance = torch.zeros(2, inputs)
        self._factors, self._noted = torch.ones(inputs), 0

    def note(self, seen: Tensor) -> None:
        self._noted += 1
        self._mean.lerp_(seen.mean(0), 1 / self._noted)
        self._variance.lerp_((seen - self._mean).square().mean(0), 1 / self._noted)
        spread = self._variance.sqrt()
        # An input that has never varied must not upset the network in another mission, where it does.
        self._factors = (spread > 1e-4) * 0.5 / (spread + _LEAST_SPREAD)

    def scaled(self, seen: Tensor) -> Tensor:
        return (seen - self._mean).mul_(self._factors)

    def folded_into(self, weights: Tensor, biases: Tensor) -> tuple[Tensor, Tensor]:
        """A first layer that gives for plain inputs what this one gives for scaled ones."""
        weights = weights * self._factors
        return weights, biases - weights @ self._mean
