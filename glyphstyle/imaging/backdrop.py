"""The backdrop as a layer of its own: lifting it from under an effect, and extending it."""

from dataclasses import dataclass

import cv2
import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.imaging.filters import Size, blur, coordinates, grown, resize, rim_of, scaled, size_of

WIDEST_USUAL_EFFECT = 0.2  # ems; beyond it, only what stands out from a plain backdrop counts as effect
CRAMPED = 0.11  # ems; in a tighter crop too little backdrop shows for more than its broad colour to be known
FAINTEST = 0.012  # the smallest change of colour that counts as effect


@dataclass(frozen=True)
class Separation:
    backdrop: Tensor
    """`[1, 4, H, W]`, premultiplied, filled in where the effect hid it."""
    reach: float
    """Pixels from the ink to where the effect ends."""
    doubt: float
    """How far the filled-in colours are likely to be off."""


def separate(picture: Tensor, depth: Tensor, em: float) -> Separation:
    """Take the lettering whose depth field is `depth` out of a premultiplied `picture` `[1, 4, H, W]`."""
    away = -depth
    limit = min(WIDEST_USUAL_EFFECT * em, float(away.flatten()[::7].quantile(0.8)))
    far = away >= limit
    if limit < CRAMPED * em:  # any pattern copied from so near the ink would be the effect's own
        plain = _trend(picture, far).clamp(0, 1)
        return Separation(
            plain, CRAMPED * em, float((picture - plain).abs().amax(1, keepdim=True)[far].median())
        )
    strays = _strays(picture, far)
    guess = fill(picture, far & ~strays)
    miss = blur((picture - guess).abs().amax(1, keepdim=True), 1.5)
    # Just inside the limit the effect has usually ended, so the misses there are those of the filling.
    edge = miss[(away > limit - 5) & (away < limit + 1) & ~strays]
    doubt, worst = edge.quantile(torch.tensor([0.5, 0.95])).tolist() if len(edge) else (0.0, 0.0)
    changed = miss > FAINTEST + max(2.5 * doubt, 1.3 * worst)
    rings = (away.clamp_min(0) / 2).long().flatten()
    shares = rings.bincount(changed.flatten().float()) / rings.bincount().clamp_min(1)
    quiet = (shares < 0.04).nonzero()
    near = max(3.0, min(limit, 2.0 * int(quiet[0]) + 3 if len(quiet) else limit))
    reach = max(near, float(away[strays].max())) if strays.any() else near
    # What strays beyond the limit crosses all the rings within it, however small a share of each.
    known = (away >= (limit if strays.any() else min(near, limit))) & ~strays
    return Separation(fill(picture, known), reach, doubt)


def _strays(picture: Tensor, far: Tensor) -> Tensor:
    """Far parts of an effect, such as flames: marks on a plain backdrop that lead back to the ink."""
    rest = (picture - _trend(picture, far)).abs().amax(1, keepdim=True)
    marked = (blur(rest, 1.5) > FAINTEST + 5 * rest[far].median()) | ~far
    _, parts = cv2.connectedComponents(marked[0, 0].byte().numpy())
    labels = torch.from_numpy(parts).view_as(far)
    attached = torch.isin(labels, labels[~far].unique()) & far
    # Marks this widespread are the backdrop's own pattern.
    if rim_of(attached).float().mean() > 0.3 or attached.sum() > 0.7 * far.sum():
        return torch.zeros_like(far)
    return grown(attached.float(), 3, 3) > 0


def _trend(picture: Tensor, known: Tensor) -> Tensor:
    """The quadratic surface that most of the known pixels lie near: a gradient, or a vignette."""
    x, y = coordinates(size_of(picture))[0].flatten(1)
    terms = torch.stack([torch.ones_like(x), x, y, x * x, x * y, y * y], 1)
    rows = known.flatten().nonzero()[:, 0]
    rows = rows[:: len(rows) // 5000 + 1]
    given, colours = terms[rows], picture[0].flatten(1).T[rows]
    weights, ridge = torch.ones(len(rows), 1), torch.diag(torch.tensor([1e-6] + [1e-4] * 5))
    for _ in range(6):
        weighted = (given * weights).T / weights.sum().clamp_min(1e-6)
        surface = torch.linalg.solve(weighted @ given + ridge, weighted @ colours)
        misses = (given @ surface - colours).norm(dim=1, keepdim=True)
        weights = 1 / (1 + (misses / (2 * misses.median().nan_to_num() + 0.004)) ** 2)
    return (terms @ surface).T.reshape(picture.shape)


def spread(values: Tensor, weights: Tensor) -> Tensor:
    """Weighted `values`, carried smoothly into the places that have no weight."""
    if max(size_of(values)) <= 2:
        return (values.sum((2, 3), keepdim=True) / weights.sum().clamp_min(1e-6)).expand_as(values)
    half = scaled(size_of(values), 0.5)
    coarse = resize(spread(resize(values, half), resize(weights, half)), size_of(values))
    return torch.lerp(coarse, values / weights.clamp_min(1e-6), (2 * weights).clamp(max=1))


def _shift_errors(detail: Tensor, known: Tensor) -> Tensor:
    """`[2H, 2W]`: the mean squared difference between `detail` and itself at each shift, wrapped."""
    size = (2 * detail.shape[-2], 2 * detail.shape[-1])
    mask, values, squares = (
        torch.fft.rfft2(part[0] * known[0], size)
        for part in (known, detail, detail.square().sum(1, keepdim=True))
    )
    total = torch.fft.irfft2(2 * (squares * mask.conj()).real[0] - 2 * values.abs().square().sum(0), size)
    pairs = torch.fft.irfft2(mask.abs().square()[0], size)
    return (total / pairs).where(pairs > 0.08 * known.sum(), torch.inf)


def _along_rays(detail: Tensor, known: Tensor, to_beat: float) -> Tensor | None:
    """`detail` as a sunburst from the centre, if that explains it better than the squared error `to_beat`."""
    height, width = size_of(detail)
    x, y = coordinates((height, width))[0].flatten(1)
    spokes = 2 * (height + width)
    spoke = ((torch.atan2(y * height, x * width) / (2 * torch.pi) + 0.5) * spokes).long() % spokes
    values = torch.cat([detail, known], 1)[0].flatten(1)
    sums = torch.zeros(len(values), spokes).index_add_(1, spoke, values)
    means = spread(sums[None, :4, None], sums[None, 4:, None])[0, :, 0]
    rays = means[:, spoke].view_as(detail)
    error = float(((rays - detail) * known).square().sum() / known.sum())
    return blur(rays, 0.6) if error < min(to_beat, 0.3 * float(detail.square().sum() / known.sum())) else None


def fill(picture: Tensor, known: Tensor) -> Tensor:
    """Replace what is not `known`: broad colour by interpolation, pattern by copying where it repeats."""
    height, width = size = size_of(picture)
    trend, seen = _trend(picture, known), known.float()
    coarse = scaled(size, 8 / max(size))
    broad = spread(resize((picture - trend) * seen, coarse), resize(seen, coarse))
    broad = resize(broad, size, "bicubic")
    # A strong pattern leaks into local averages, which then say nothing about the colour beneath it.
    signal, pattern = ((part * seen).square().sum() for part in (broad, picture - trend - broad))
    broad = trend + broad * (1 - 0.1 * pattern / signal.clamp_min(1e-9)).clamp_min(0)
    detail = (picture - broad) * seen
    errors = _shift_errors(detail, seen)
    errors[0, 0] = torch.inf
    dips = -F.max_pool2d(-F.pad(errors[None, None], [4] * 4, "circular"), 9, 1)[0, 0]
    best = errors.where(errors == dips, torch.inf).flatten().topk(min(160, errors.numel()), largest=False)
    soft = (2 * blur(seen, 2) - 1).clamp_min(0) * seen
    if (rays := _along_rays(detail, seen, float(best.values[0]))) is not None:
        return (broad + torch.lerp(rays, detail, soft)).clamp(0, 1)
    source = F.pad(torch.cat([detail, soft], 1), [width, width, height, height])
    wanting = 1 - seen
    for index in best.indices[best.values.isfinite()].tolist():
        top, left = (index // (2 * width) + height) % (2 * height), (index + width) % (2 * width)
        moved = source[..., top : top + height, left : left + width]
        taken = torch.minimum(wanting, moved[:, 4:])
        detail.addcmul_(moved[:, :4], taken)
        wanting -= taken
    return (broad + detail).clamp(0, 1)


def extend(backdrop: Tensor, size: Size) -> Tensor:
    """`backdrop` at another size without a change of scale: what repeats is tiled, and the rest stretched."""
    for length in size[::-1]:
        backdrop = _widen(backdrop, length).mT
    return backdrop.clamp(0, 1)


def _widen(picture: Tensor, width: int) -> Tensor:
    height, own = size_of(picture)
    if width <= own:
        return picture.narrow(-1, (own - width) // 2, width)
    if own < 16:
        return resize(picture, (height, width))
    picture = F.pad(
        picture[..., 2:-2].clamp(0, 1), [2, 2, 0, 0], "replicate"
    )  # a screenshot's frame must not be tiled
    lap = own // 12
    broad = blur(picture, own / 12)
    pattern = resize(picture - broad, (min(height, 96), own))
    periods = range(own // 3, own - lap)
    errors = torch.stack([(pattern[..., p:] - pattern[..., :-p]).square().mean() for p in periods])
    if errors.min() > pattern.square().mean():  # it does not repeat, so only its grain can be tiled
        # A median keeps edges, which belong to what is stretched, and leaves specks to the grain.
        levels = (picture[0] * 255).round().byte().permute(1, 2, 0).contiguous().numpy()
        broad = blur(torch.from_numpy(cv2.medianBlur(levels, 9)).permute(2, 0, 1)[None] / 255, 0.5)
    period = periods[int(errors.argmin())]
    tile = (picture - broad)[..., : period + lap]
    tile[..., :lap] = torch.lerp(tile[..., period:], tile[..., :lap], torch.linspace(0, 1, lap))
    return resize(broad, (height, width)) + tile[..., torch.arange(width) % period]


def lift(picture: Tensor, backdrop: Tensor, least_alpha: Tensor) -> Tensor:
    """The thinnest premultiplied layer, of at least `least_alpha`, that turns `backdrop` into `picture`."""
    change = picture - backdrop
    room = torch.where(change > 0, 1 - backdrop, backdrop)
    alpha = (change.abs() / room.clamp_min(0.1)).amax(1, keepdim=True).clamp(max=1).maximum(least_alpha)
    alpha = alpha.minimum(picture[:, 3:])
    return torch.cat([(picture - (1 - alpha) * backdrop)[:, :3], alpha], 1)


def covering(picture: Tensor, size: Size) -> Tensor:
    """The largest middle part of `picture` with the proportions of `size`, at that size."""
    own = size_of(picture)
    zoom = max(wanted / has for wanted, has in zip(size, own, strict=True))
    for axis, wanted, has in zip((2, 3), size, own, strict=True):
        length = max(1, round(wanted / zoom))
        picture = picture.narrow(axis, (has - length) // 2, length)
    if size_of(picture) == (1, 1):
        return picture.expand(-1, -1, *size)
    return resize(picture, size, "bicubic").clamp(0, 1)
