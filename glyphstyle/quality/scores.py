"""How near made pictures are to the true ones."""

import torch
import torch.nn.functional as F
from torch import Tensor

SIGMA, RADIUS = 1.5, 5  # of SSIM's window, as Wang et al. have it
STEADYING = 0.01**2, 0.03**2
LEAST_ERROR = 1e-10  # so that equal pictures have 100 dB and not infinity


def pixel_scores(made: Tensor, true: Tensor) -> dict[str, Tensor]:
    """`[N]` each, for pictures `[N, C, H, W]` in 0..1."""
    l2 = (made - true).square().mean((1, 2, 3))
    return {
        "l1": (made - true).abs().mean((1, 2, 3)),
        "l2": l2,
        "psnr": -10 * l2.clamp_min(LEAST_ERROR).log10(),
        "ssim": torch.cat([_similarity(*pair) for pair in zip(made.split(1), true.split(1), strict=True)]),
    }


def _similarity(a: Tensor, b: Tensor) -> Tensor:
    taps = (-0.5 * (torch.arange(-RADIUS, RADIUS + 1) / SIGMA).square()).softmax(0)
    planes = torch.cat([a, b, a * a + b * b, a * b]).flatten(0, 1)[:, None]
    local = F.conv2d(F.conv2d(planes, taps.view(1, 1, 1, -1)), taps.view(1, 1, -1, 1))
    mean_a, mean_b, squares, product = local.chunk(4)
    cross, own = mean_a * mean_b, mean_a.square() + mean_b.square()
    tone = (2 * cross + STEADYING[0]) / (own + STEADYING[0])
    return (tone * (2 * (product - cross) + STEADYING[1]) / (squares - own + STEADYING[1])).mean()[None]


def frechet(ours: Tensor, theirs: Tensor) -> float:
    """The squared Fréchet distance between normal distributions fitted to features `[N, D]`."""
    a, b = ((x.double() - x.double().mean(0)) / max(1, len(x) - 1) ** 0.5 for x in (ours, theirs))
    # The trace of the root of the covariances' product, without forming either.
    shared = torch.linalg.svdvals(a @ b.T).sum()
    apart = (ours.mean(0) - theirs.mean(0)).square().sum()
    return max(0.0, float(apart + a.square().sum() + b.square().sum() - 2 * shared))
