"""What the generator is taught by a glyph and its counterpart in the target letterform."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.imaging.filters import blur, grown, halved, pooled, warp
from glyphstyle_plugins.unpaired_font_transfer.flow import register, straighten, then
from glyphstyle_plugins.unpaired_font_transfer.networks import Generator, place

ANCHOR = 0.25  # share of the moved source in what the target is laid on, or the two networks drift
BENDING, STRETCHING = 200, 25  # stiff enough to forbid a bump narrower than two strokes


@dataclass(frozen=True)
class Comparison:
    """Four losses `[N]`, and the two glyphs that were compared."""

    layout: Tensor
    smoothness: Tensor
    strokes: Tensor
    overlap: Tensor
    logits: Tensor
    aligned: Tensor

    def stray_ink(self) -> Tensor:
        """`[N]`: the share of either glyph's ink that has none of the other's near it."""
        pair = halved(torch.cat([self.logits.detach().sigmoid(), self.aligned], 1)) > 0.5
        near = grown(pair.float(), 2, 2).flip(1) > 0
        return (pair & ~near).sum((1, 2, 3)) / pair.sum((1, 2, 3)).clamp_min(1)


def ink_losses(logits: Tensor, wanted: Tensor) -> tuple[Tensor, Tensor]:
    """`[N]` twice: the cross-entropy, and the lack of overlap."""
    drawn, each = logits.sigmoid(), (1, 2, 3)
    return (
        2 * F.binary_cross_entropy_with_logits(logits, wanted, reduction="none").mean(each),
        1 - (2 * (drawn * wanted).sum(each) + 1) / ((drawn + wanted).sum(each) + 1),
    )


def remaining(target: Tensor, logits: Tensor, moved: Tensor, rigidity: Tensor) -> Tensor:
    """How far each part of a drawing must still move to lie on `target`."""
    guide = torch.lerp(halved(logits.sigmoid()), moved, ANCHOR)
    # Kept straight like the layout, or it would bend the target to match any wobble in the drawing.
    return straighten(register(halved(target), guide), moved, rigidity)


def compare(
    generator: Generator, source: Tensor, target: Tensor, code: Tensor, rigidity: Tensor
) -> Comparison:
    """Redraw `source`, and hold it against `target`.

    The target is first laid on the generator's drawing. How far it had to move teaches the layout, and
    what still differs teaches the strokes, so a stroke in a slightly wrong place is not learned as a blur.
    """
    flow, moved = place(source, generator.plan(source, code), rigidity)
    logits = generator.ink(moved, code)
    with torch.no_grad():
        rest = remaining(target, logits, moved, rigidity)
        aligned = warp(target, rest)
        wanted = then(flow, rest)
        near_ink = blur(pooled(moved, flow.shape[-1]), 1.0) + 0.02
    each = (1, 2, 3)
    layout = (F.smooth_l1_loss(flow, wanted, reduction="none", beta=0.01) * near_ink).mean(each)
    # Nothing else holds the flow where there is no ink, and a fold there drags strokes into the margin.
    strains = [flow.diff(dim=axis) for axis in (2, 3)]
    bends = [strain.diff(dim=axis).square().mean(each) for strain in strains for axis in (2, 3)]
    stretches = [strain.square().mean(each) for strain in strains]
    strokes, overlap = ink_losses(logits, aligned)
    return Comparison(
        layout=10 * layout / near_ink.mean(each),
        smoothness=BENDING * torch.stack(bends).sum(0) + STRETCHING * torch.stack(stretches).sum(0),
        strokes=strokes,
        overlap=overlap,
        logits=logits,
        aligned=aligned,
    )
