"""The Muon optimizer, with matrices of one shape taken together.

torch's own takes them one by one, which for a hundred small ones costs a GPU more than the networks do.
"""

from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor, nn

MOMENTUM, WEIGHT_DECAY = 0.9, 0.02
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
ADAM_RMS = 0.2  # of a typical AdamW update, so that both optimizers take the same rate


def orthogonalized(matrices: Tensor) -> Tensor:
    """`[N, rows, columns]` with all singular values brought near 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalized(matrices.mT).mT
    a, b, c = NEWTON_SCHULZ
    x = (matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp_min(1e-12)).bfloat16()
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Sequence[nn.Parameter], rate: float) -> None:
        super().__init__(matrices, {"lr": rate})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        rate, alike = self.param_groups[0]["lr"], defaultdict(list)
        for matrix in self.param_groups[0]["params"]:
            if matrix.grad is not None:
                alike[matrix.shape].append(matrix)
                if not self.state[matrix]:
                    self.state[matrix]["momentum_buffer"] = torch.zeros_like(matrix)
        for shape, matrices in alike.items():
            slopes, momenta = [m.grad for m in matrices], [self.state[m]["momentum_buffer"] for m in matrices]
            torch._foreach_lerp_(momenta, slopes, 1 - MOMENTUM)
            torch._foreach_lerp_(slopes, momenta, MOMENTUM)
            updates = orthogonalized(torch.stack(slopes)).float().contiguous().unbind()
            torch._foreach_mul_(matrices, 1 - rate * WEIGHT_DECAY)
            torch._foreach_add_(matrices, updates, alpha=-rate * ADAM_RMS * max(shape) ** 0.5)
