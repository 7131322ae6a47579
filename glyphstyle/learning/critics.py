"""A conditional PatchGAN critic and its WGAN-GP losses."""

from collections.abc import Sequence
from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.func import functional_call

from glyphstyle.learning.layers import Conv

PENALTY = 10


class Critic(nn.Module):
    """Scores how real each patch of a picture looks, beside the pictures that it was made from."""

    def __init__(self, channels: int, widths: Sequence[int] = (24, 48, 96)) -> None:
        super().__init__()
        self.convs = nn.ModuleList(Conv(a, b, 4, 2) for a, b in pairwise([channels, *widths]))
        self.head = Conv(widths[-1], 1)

    def forward(self, pictures: Tensor, condition: Tensor) -> Tensor:
        x = 2 * torch.cat([pictures, condition], 1) - 1
        for conv in self.convs:
            x = F.leaky_relu(conv(x), 0.2)
        return self.head(x).mean((1, 2, 3))

    def losses(self, real: Tensor, made: Tensor, condition: Tensor) -> tuple[Tensor, Tensor]:
        """The generator's loss and the critic's own. Each reaches only its own network.

        Both are scaled so that the gradient on a pixel of `made` is about as large as a mean L1 loss gives.
        """
        frozen = {name: weight.detach() for name, weight in self.named_parameters()}
        fooling = -functional_call(self, frozen, (made, condition)).mean()
        made = made.detach()
        between = torch.lerp(real, made, torch.rand_like(real[:, :1, :1, :1])).requires_grad_()
        (slope,) = torch.autograd.grad(self(between, condition).sum(), between, create_graph=True)
        penalty = (slope.flatten(1).norm(dim=1) - 1).square().mean()
        own = (self(made, condition) - self(real, condition)).mean() + PENALTY * penalty
        scale = real[0].numel() ** -0.5
        return scale * fooling, scale * own
