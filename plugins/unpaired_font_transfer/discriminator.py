"""The three-way discriminator of Taigman et al.'s Domain Transfer Network."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphstyle.imaging.filters import slopes
from glyphstyle.learning.device import mixed_precision
from glyphstyle.learning.layers import Block, Conv
from glyphstyle_plugins.unpaired_font_transfer.networks import CODE

REAL, FROM_SOURCE, FROM_SAMPLE = range(3)


def edged(logits: Tensor) -> Tensor:
    """Coverage with an edge a pixel wide, as the font will have, so that softness gives nothing away."""
    steepness = torch.hypot(*slopes(logits.detach())).clamp_min(0.5)
    return (0.5 + logits / steepness).clamp(0, 1)


class Discriminator(nn.Module):
    """Says of each patch whether it is a sample's, or was made from a source glyph or from a sample."""

    def __init__(self) -> None:
        super().__init__()
        self.convs = nn.ModuleList([Conv(1, 16, 4, 2), Conv(16, 40, 4, 2), Conv(40, 64, 4, 2)])
        self.block, self.head = Block(64, CODE), Conv(64, 3, gain=0.3)

    def forward(self, glyphs: Tensor, code: Tensor) -> Tensor:
        x = 2 * F.avg_pool2d(glyphs, 3, 1, 1)  # so that how the edge was anti-aliased does not show
        with mixed_precision(x.device):
            for conv in self.convs:
                x = F.leaky_relu(conv(x), 0.2)
            return self.head(F.leaky_relu(self.block(x, code.detach()), 0.2)).float()

    def loss(self, glyphs: Tensor, code: Tensor, kinds: Tensor) -> Tensor:
        """The cross-entropy of calling `glyphs` the `kinds` `[N]`."""
        logits = self(glyphs, code)
        return F.cross_entropy(logits, kinds[:, None, None].expand(-1, *logits.shape[2:]))

    def own_loss(self, real: Tensor, logits: Tensor, code: Tensor, kinds: Tensor) -> Tensor:
        glyphs = torch.cat([real, edged(logits.detach())])
        return self.loss(glyphs, code.repeat(2, 1), torch.cat([torch.full_like(kinds, REAL), kinds]))

    def gan_loss(self, logits: Tensor, code: Tensor) -> Tensor:
        """`L_GAN`, which reaches only the generator, with a gradient of a set size on each glyph.

        Unscaled, its pull grows without bound as the discriminator gets the upper hand, and fills counters.
        """
        free = logits.detach().requires_grad_()
        fooling = self.loss(edged(free), code, torch.full((len(free),), REAL, device=free.device))
        (pull,) = torch.autograd.grad(fooling, free)
        rms = pull.square().mean((1, 2, 3), keepdim=True).sqrt()
        surrogate = (logits * pull / (rms + 0.3 * rms.mean() + 1e-20)).mean()
        return surrogate - surrogate.detach() + fooling.detach()
