"""AdamW and Muon. torch's classes for them import its compiler, which takes a tenth of learning a style."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

from glyphstyle.learning.device import fast_bfloat16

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


class Optimizer(ABC):
    """Checkpoints hold `state` under the name of the class."""

    def __init__(self, parameters: Sequence[nn.Parameter]) -> None:
        self.state = {parameter: self.fresh(parameter) for parameter in parameters}

    @abstractmethod
    def fresh(self, parameter: Tensor) -> dict[str, Tensor]: ...

    @abstractmethod
    def move(self, slopes: dict[nn.Parameter, Tensor], rate: float) -> None: ...

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Use up the gradients. A parameter without one stays as it is."""
        self.move({p: p.grad for p in self.state if p.grad is not None}, rate)
        for parameter in self.state:
            parameter.grad = None


class AdamW(Optimizer):
    def fresh(self, parameter: Tensor) -> dict[str, Tensor]:
        means = {key: torch.zeros_like(parameter) for key in ("exp_avg", "exp_avg_sq")}
        return means | {"step": parameter.new_zeros(())}

    def move(self, slopes: dict[nn.Parameter, Tensor], rate: float) -> None:
        means, squares, steps = (
            [self.state[p][key] for p in slopes] for key in ("exp_avg", "exp_avg_sq", "step")
        )
        adamw(
            [*slopes], [*slopes.values()], means, squares, [], steps,
            lr=rate, beta1=0.9, beta2=0.99, eps=1e-8, weight_decay=0,
            amsgrad=False, maximize=False, fused=True,
        )  # fmt: skip


class Muon(Optimizer):
    """Takes matrices of one shape together: one by one, they cost a GPU more than the networks do."""

    def fresh(self, parameter: Tensor) -> dict[str, Tensor]:
        return {"momentum_buffer": torch.zeros_like(parameter)}

    def move(self, slopes: dict[nn.Parameter, Tensor], rate: float) -> None:
        alike = defaultdict(list)
        for matrix in slopes:
            alike[matrix.shape].append(matrix)
        for shape, matrices in alike.items():
            own, momenta = [slopes[m] for m in matrices], [self.state[m]["momentum_buffer"] for m in matrices]
            torch._foreach_lerp_(momenta, own, 1 - MOMENTUM)
            torch._foreach_lerp_(own, momenta, MOMENTUM)
            updates = orthogonalized(torch.stack(own)).float().contiguous().unbind()
            torch._foreach_mul_([*matrices], 1 - rate * WEIGHT_DECAY)
            torch._foreach_add_([*matrices], updates, alpha=-rate * ADAM_RMS * max(shape) ** 0.5)


def optimizers_for(parameters: Sequence[nn.Parameter], from_scratch: bool) -> list[Optimizer]:
    """AdamW, but Muon for untrained matrices where its bfloat16 is fast. In tuning, Muon gains nothing."""
    fast = from_scratch and fast_bfloat16(parameters[0].device)
    muon = Muon([p for p in parameters if fast and p.ndim == 2 and min(p.shape) >= 24])
    return [one for one in (AdamW([p for p in parameters if p not in muon.state]), muon) if one.state]
