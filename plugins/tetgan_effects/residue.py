"""What a tuned shader leaves unexplained: texture to be kept, and near misses to be dropped."""

import torch
from torch import Tensor

from glyphstyle.imaging.backdrop import Separation, lift
from glyphstyle.imaging.filters import blur, grown, over, slopes

BAND = 4  # points of distance from the edge over which grain is taken to be alike
GRAINY = 3  # times a band's usual squared miss, up to which a miss is grain
FAINT, SLIPPED = 0.05, 0.7  # a mark differs by more than this, and than an edge this many pixels off would
FLAMES, WILD = (-28, -8), 0.09  # points from the ink where flames show, and their least strength there


def residue_of(
    picture: Tensor, shaded: Tensor, parts: Separation, depth: Tensor, trust: Tensor
) -> tuple[Tensor, bool]:
    """What to add to the layer `shaded` to get `picture`, and whether that leaves the ink, as fire does.

    Copied to other lettering, a near miss along an outline would fray it, and a gap that the found lettering
    bridges would crack every stroke. So only grain is kept, and marks where there is `trust`.
    `depth` is in points.
    """
    shown = over(shaded, parts.backdrop)
    missed = picture - shown
    power, steep = (
        blur(part.square().sum(1, keepdim=True), 1.5).clamp_min(1e-9)
        for part in (missed, torch.cat(slopes(shown), 1))
    )
    bands, usual = (depth / BAND).floor().clamp(-8, 2), torch.zeros_like(power)
    for band in bands.unique():
        usual[bands == band] = power[bands == band].quantile(0.4)
    slipped = SLIPPED**2 * steep / power
    grain = (GRAINY * usual / power).sqrt().clamp(max=1) * (1 - 0.1 * slipped).clamp_min(0)
    marks = 1 - FAINT**2 / power - slipped
    # Where the backdrop shows through, a small difference is more likely an error in filling it in.
    own = (1 - (4 * parts.doubt * (1 - shaded[:, 3:])).square() / power).clamp_min(0)

    kept = torch.maximum(grain, marks) * own
    flames = blur(missed * kept, 3).square().sum(1, keepdim=True)[(depth > FLAMES[0]) & (depth < FLAMES[1])]
    wild = bool(flames.mean() > WILD**2)
    if not wild:
        kept = torch.maximum(grain, marks * -grown(-trust, 2, 2)) * own
    return (lift(picture, parts.backdrop, shaded[:, 3:]) - shaded) * kept, wild
