"""A plain neural network, which a policy may hold in place of learned tables."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.errors import GladiatorError, unknown

OBSERVATIONS = ("vector", "full")
ACTIVATIONS = ("relu", "tanh")
MAX_LAYERS = 8
MAX_WIDTH = 2048  # of a layer's outputs
_LARGEST_OUTPUT = 1e36  # which 32 bits still hold

Layer = tuple[NDArray[Any], NDArray[Any]]  # weights[output, input], and a bias for each output


@dataclass(frozen=True, eq=False)
class Network:
    layers: tuple[Layer, ...]  # the last gives a logit for each action, one table after another
    observation: str
    activation: str  # after each layer but the last
    sample: bool  # draw actions by softmax, instead of taking the highest logit

    @property
    def widths(self) -> list[int]:
        """Of the inputs, and of each layer's outputs."""
        return [self.layers[0][0].shape[1], *(len(biases) for _, biases in self.layers)]

    def __str__(self) -> str:
        return f"{'-'.join(map(str, self.widths))} {self.activation} network"


def checked_network(layers: Any, observation: str, activation: str, sample: bool) -> Network:
    """With its own copies of the arrays: of float16 if they are, and otherwise of float32."""
    if observation not in OBSERVATIONS:
        raise unknown("observation for a network", str(observation), OBSERVATIONS)
    if activation not in ACTIVATIONS:
        raise unknown("activation", str(activation), ACTIVATIONS)
    if not isinstance(sample, bool | np.bool_):
        raise GladiatorError(f"sample must be True or False, not {sample!r}.")
    if not isinstance(layers, Iterable) or not 1 <= len(layers := list(layers)) <= MAX_LAYERS:
        raise GladiatorError(f"A network needs a list of 1 to {MAX_LAYERS} layers.")
    own = tuple(_checked_layer(layer, number) for number, layer in enumerate(layers, 1))
    for number, ((_, before), (weights, _)) in enumerate(pairwise(own), 2):
        if weights.shape[1] != len(before):
            raise GladiatorError(
                f"Layer {number} takes {weights.shape[1]} inputs, but the one before it gives {len(before)}."
            )
    largest = np.ones(own[0][0].shape[1])  # as no input is above 1
    for number, (weights, biases) in enumerate(own, 1):
        largest = np.abs(weights, dtype=float) @ largest + np.abs(biases)
        if largest.max() > _LARGEST_OUTPUT:
            raise GladiatorError(f"The weights are so large that layer {number} could overflow.")
        largest = np.minimum(largest, 1) if activation == "tanh" else largest
    return Network(own, observation, activation, bool(sample))


def _checked_layer(layer: Any, number: int) -> Layer:
    try:
        weights, biases = map(np.asarray, layer)
    except (TypeError, ValueError, RuntimeError):  # the last is PyTorch's, for a tensor with a gradient
        raise GladiatorError(f"Layer {number} must be a pair of NumPy arrays: weights and biases.") from None
    if weights.ndim != 2 or biases.shape != weights.shape[:1] or not weights.size:
        raise GladiatorError(
            f"Layer {number} has weights of shape {weights.shape} and biases of shape {biases.shape}. "
            "They must be (outputs, inputs) and (outputs,)."
        )
    if max(weights.shape) > MAX_WIDTH:
        raise GladiatorError(f"Layer {number} is {max(weights.shape)} wide, and the limit is {MAX_WIDTH}.")
    return _checked_numbers(weights, number), _checked_numbers(biases, number)


def _checked_numbers(array: NDArray[Any], number: int) -> NDArray[Any]:
    if array.dtype.kind in "fiu":
        with np.errstate(over="ignore"):
            own = array.astype(np.float16 if array.dtype == np.float16 else np.float32, order="C")
        if np.isfinite(own).all():
            own.flags.writeable = False
            return own
    raise GladiatorError(f"Layer {number} holds something other than finite numbers.")
