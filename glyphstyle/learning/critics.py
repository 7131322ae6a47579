"""A conditional PatchGAN critic and its WGAN-GP losses."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.func import functional_call

from glyphstyle.learning.layers import Conv

PENALTY = 10


class Critic(nn.Module):
    """Scores how real each patch of a picture looks, beside the pictures that it was made from."""

    def __init__(self, channels: int, width: int = 24) -> None:
        super().__init__()
        self.convs = nn.ModuleList([Conv(channels, width, 4, 2), Conv(width, 2 * width, 4, 2)])
        self.head = Conv(2 * width, 1)

    def forward(self, pictures: Tensor, condition: Tensor) -> Tensor:
        x = 2 * torch.cat([pictures, condition], 1) - 1
        for conv in self.convs:
            x = F.leaky_relu(conv(x), 0.2)
        return self.head(x).mean((1, 2, 3))

    def losses(self, real: Tensor, made: Tensor, condition: Tensor) -> tuple[Tensor, Tensor]:
        """The generator's loss and the critic's own. Each reaches only its own network."""
        frozen = {name: weight.detach() for name, weight in self.named_parameters()}
        fooling = -functional_call(self, frozen, (made, condition)).mean()
        made = made.detach()
        between = torch.lerp(real, made, torch.rand_like(real[:, :1, :1, :1])).requires_grad_()
        (slope,) = torch.autograd.grad(self(between, condition).sum(), between, create_graph=True)
        penalty = (slope.flatten(1).norm(dim=1) - 1).square().mean()
        return fooling, (self(made, condition) - self(real, condition)).mean() + PENALTY * penalty
