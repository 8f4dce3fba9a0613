"""The optimiser Muon (Jordan and others, 2024), which makes each matrix's update nearly orthogonal.

PyTorch's own always multiplies 16-bit floats, which doubles the time of training on many processors.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from gladiator_tui.training.model import NUMBERS

_MOMENTUM = 0.9
_LINEAR, _CUBIC, _QUINTIC = 3.4445, -4.7750, 2.0315  # five rounds of this take singular values near to 1


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Sequence[Tensor], weight_decay: float) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})
        self._means = [torch.zeros_like(matrix) for matrix in matrices]

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for matrix, mean in zip(group["params"], self._means, strict=True):
            mean.lerp_(matrix.grad, 1 - _MOMENTUM)
            update, (rows, columns) = matrix.grad.lerp(mean, _MOMENTUM), matrix.shape
            update = _orthogonal(update.T).T if rows > columns else _orthogonal(update)
            matrix.mul_(1 - group["lr"] * group["weight_decay"])
            matrix.sub_(update, alpha=group["lr"] * max(1, rows / columns) ** 0.5)


def _orthogonal(wide: Tensor) -> Tensor:
    wide = wide.to(NUMBERS)
    wide = wide / wide.norm().clamp(min=1e-7)
    for _ in range(5):
        square = wide @ wide.T
        wide = wide.addmm(square.addmm(square, square, beta=_CUBIC, alpha=_QUINTIC), wide, beta=_LINEAR)
    return wide
