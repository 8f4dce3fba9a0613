"""A network with a head for each table of actions, and one for the value of the state."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from gladiator_tui.training.scaling import Scaling

# Processors that can multiply 16-bit floats train about twice as fast with them.
_CAN = torch.cpu.get_capabilities()
NUMBERS = torch.bfloat16 if _CAN.get("avx512_bf16") or _CAN.get("amx_bf16") else torch.float32


class Model(nn.Module):
    def __init__(self, inputs: int, hidden: Sequence[int], tables: Sequence[int]) -> None:
        super().__init__()
        self.scaling = Scaling(inputs)
        self.hidden = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise((inputs, *hidden)))
        # Smaller tables are padded with actions that are never taken, so that one softmax serves them all.
        self.real = torch.arange(max(tables)) < torch.tensor(tables)[:, None]
        self.padding = torch.where(self.real, 0.0, -1e4)[:, :, None]
        self.heads = nn.Linear(hidden[-1], self.real.numel() + 1)
        nn.init.zeros_(self.heads.weight)
        nn.init.zeros_(self.heads.bias)

    def forward(self, seen: Tensor) -> tuple[Tensor, Tensor]:
        """From scaled inputs: the log of each probability, by table, action and row; and each row's value."""
        with torch.autocast("cpu", torch.bfloat16, enabled=NUMBERS is torch.bfloat16):
            for layer in self.hidden:
                seen = layer(seen).relu_()
        out = torch.addmm(self.heads.bias[:, None], self.heads.weight, seen.float().T)
        return (out[:-1].view(*self.real.shape, -1) + self.padding).log_softmax(1), out[-1]

    def layers(self, used: NDArray[np.bool_]) -> list[tuple[NDArray[np.float16], NDArray[np.float16]]]:
        """As `save_network` takes them. They play as well in 16 bits, and the file is half the size."""
        real = self.real.flatten()
        pairs: list[tuple[Tensor, Tensor]] = [(layer.weight, layer.bias) for layer in self.hidden]
        first = torch.zeros(len(pairs[0][0]), len(used))  # an input that it does not use counts for nothing
        first[:, torch.from_numpy(used)], biases = self.scaling.folded_into(*pairs[0])
        pairs[0] = first, biases
        pairs.append((self.heads.weight[:-1][real], self.heads.bias[:-1][real]))
        return [
            (weights.detach().half().numpy(), biases.detach().half().numpy()) for weights, biases in pairs
        ]


def sampled(log_chances: Tensor) -> Tensor:
    """An action for each table and row."""
    below = log_chances.exp().cumsum(1)
    return (below < torch.rand_like(below[:, :1]) * below[:, -1:]).sum(1)
