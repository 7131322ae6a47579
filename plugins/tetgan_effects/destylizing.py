"""Finding the lettering in a picture of any size."""

import cv2
import torch
from torch import Tensor

from glyphstyle.imaging.filters import Size, blur, crisp, over, resize, rim_of, scaled, size_of
from glyphstyle.quality.measures import has_ink, ink_area, letter_height, stroke_widths
from glyphstyle.read.lettering import BODY
from glyphstyle_plugins.tetgan_effects.networks import TetGan, padded
from glyphstyle_plugins.tetgan_effects.shader import POINTS_PER_EM
from glyphstyle_plugins.tetgan_effects.snapping import snapped

SURVEY = (176, 288, 480)  # mean sides at which the whole picture is searched
HEIGHTS = (184, 216, 248)  # of the lettering, for the close looks: the range that training covers best
TALLEST = 400  # pixels of lettering at which edges are placed; a larger picture's are enlarged from that
MOST_PIXELS = 600_000  # in one look
SURE = 0.52  # designers' lettering scores from 0.66 up; most textures show no ink at all
COLOURS, SWAY = 10, 0.8  # levels of each channel that are told apart, and how much they count
MIRAGE = 0.65  # of the mean belief in the ink
CONTEXT = 0.18  # share of the lettering's height that is seen around it


def flattened(picture: Tensor) -> Tensor:
    """A premultiplied picture as RGB, on whichever of black and white shows it better."""
    tone = picture[:, :3].mean() / picture[:, 3].mean().clamp_min(1e-6)
    return over(picture, torch.full_like(picture[:, :3], float(tone < 0.4)))


def lettering_area(coverage: Tensor, size: Size, context: float = CONTEXT) -> tuple[tuple[slice, ...], float]:
    """The area of a picture of `size` around the ink of its scaled `coverage`, and a letter's height."""
    zoom = size[0] / coverage.shape[2]
    tall = max(letter_height(coverage) * zoom, 24)
    return ink_area(coverage, context * tall, zoom), tall


def look(model: TetGan, picture: Tensor, zoom: float, mirrored: bool = False) -> Tensor:
    """Where the ink is, and where the effect is: `[1, 2, H, W]`, from -1 for surely not to 1.

    `picture` is RGB with hints as a fourth channel, and the network sees it `zoom` times as large.
    """
    size = size_of(picture)
    height, width = scaled(size, min(zoom, (MOST_PIXELS / (size[0] * size[1])) ** 0.5))
    seen = resize(picture, (height, width), "bicubic").to(next(model.parameters()).device)
    colours, hints = padded(seen.flip(3) if mirrored else seen).split([3, 1], 1)
    logits = model.plain(model.content(colours, (2 * hints).clamp(-1, 1)))[..., :height, :width]
    return resize((logits.flip(3) if mirrored else logits).cpu().div(2).tanh(), size, "bicubic")


def _conviction(sight: Tensor) -> float:
    """The area that is surely ink, less the area in doubt. At a wrong scale the network wavers."""
    return float((sight > 0.75).sum() - 0.5 * (sight.abs() < 0.5).sum())


def find_ink(model: TetGan, picture: Tensor, hints: Tensor) -> Tensor:
    """Coverage `[1, 1, H, W]` for a premultiplied `picture`: a search of the whole, then close looks."""
    picture, (height, width) = torch.cat([flattened(picture), hints], 1), size_of(picture)
    if picture[:, :3].std((2, 3)).max() < 0.004:
        return torch.zeros_like(hints)
    small = resize(picture, scaled((height, width), min(1, SURVEY[-1] / (height * width) ** 0.5)))
    side = small[0, 0].numel() ** 0.5
    sight = max((look(model, small, s / side)[:, :1] for s in SURVEY), key=_conviction)
    coverage = _cleaned(sight, small[:, 3:])
    # The search may take in some backdrop, or miss a stroke. A first, wider look settles the area.
    for heights, context in ((HEIGHTS[:1], 2 * CONTEXT), (HEIGHTS, CONTEXT)):
        if not has_ink(coverage):
            return torch.zeros_like(hints)
        area, tall = lettering_area(coverage, (height, width), context)
        size = size_of(picture[area])
        part, tall = resize(picture[area], scaled(size, min(1, TALLEST / tall))), min(tall, TALLEST)
        sights = [look(model, part, seen / tall, n % 2 == 1)[:, :1] for n, seen in enumerate(heights)]
        sight, coverage = torch.stack(sights).mean(0), torch.zeros_like(hints)
        ink = _cleaned(_by_colour(_without_mirages(sight), part[:, :3], tall), part[:, 3:])
        if len(heights) > 1 and has_ink(ink):
            ink = snapped(ink, part[:, :3], tall / BODY / POINTS_PER_EM)
        coverage[area] = ink if size_of(ink) == size else crisp(resize(blur(ink, 0.7), size, "bicubic") - 0.5)
    # In a texture the network may still find shapes, but unsurely, and they run off the picture.
    return coverage * bool(hints.max() > 0 or sight[sight > 0].mean() - rim_of(coverage).mean() > SURE)


def _without_mirages(sight: Tensor) -> Tensor:
    """Drop outlying parts that are seen far less surely than the rest, as in a busy backdrop."""
    parts, areas = _parts(sight)
    means = parts.flatten().bincount(sight.flatten(), len(areas)) / areas
    sure = ((means > MIRAGE * sight[sight > 0].mean())[parts] & (parts > 0))[None, None]
    kept = sure | (parts == 0)
    kept[ink_area(sure.float(), 0)] = True  # among the strokes, a faint part is a dot
    return sight.where(kept, -0.9)


def _by_colour(sight: Tensor, picture: Tensor, tall: float) -> Tensor:
    """`sight`, swayed by which colours this picture gives its ink and which its surroundings.

    The network goes by shape too, and can take a small stroke among large ones for a counter.
    """
    bins = (picture[0] * (COLOURS - 1)).round().long().flatten(1)
    bins = (bins[0] * COLOURS + bins[1]) * COLOURS + bins[2]
    near = blur(sight.clamp_min(0), tall / 50) > 0.05
    ink, paper = (
        bins.bincount((side.clamp_min(0).square() * near).flatten(), COLOURS**3) for side in (sight, -sight)
    )
    floor = 1 + 0.002 * near.sum()  # a rare colour says little
    odds = ((ink + floor) / (paper + floor)).log()[bins].view_as(sight)
    logits = 2 * sight.clamp(-0.995, 0.995).atanh()
    return ((logits + SWAY * blur(odds * near, max(0.5, tall / 300))) / 2).tanh()


def _parts(coverage: Tensor) -> tuple[Tensor, Tensor]:
    """The number `[H, W]` of each pixel's connected part of the ink, 0 for none; and the parts' areas."""
    _, parts, stats, _ = cv2.connectedComponentsWithStats((coverage[0, 0] > 0).byte().numpy())
    return torch.from_numpy(parts).long(), torch.from_numpy(stats[:, cv2.CC_STAT_AREA])


def _obeying(sight: Tensor, hints: Tensor) -> Tensor:
    """`sight` without the parts that have only blue on them, and with the rest of the strokes drawn in."""
    blue = (hints < -0.5) & (blur((sight > 0).float(), max(1, min(size_of(hints)) / 60)) > 0.05)
    parts, areas = _parts((sight > 0) | blue)
    kept, crossed = (parts[where[0, 0]].bincount(minlength=len(areas)) for where in (hints > 0.5, blue))
    # A stroke that only grazes a letter does not strike it out.
    struck = ((kept == 0) & (crossed > 0.08 * areas))[parts] & (parts > 0)
    return sight.where(~struck, -1) + 2.5 * blur(hints, max(1, min(size_of(hints)) / 200)) ** 3


def _cleaned(sight: Tensor, hints: Tensor) -> Tensor:
    """The coverage that `sight` shows, less parts and holes far smaller than a dot of the strokes' width."""
    coverage = crisp(_obeying(sight, hints) if hints.any() else sight)
    least = 0.12 * float(stroke_widths(coverage)) ** 2
    for _ in range(2):  # the ink, then the paper
        parts, areas = _parts(coverage)
        coverage = 1 - coverage * (areas >= least)[parts]
    return coverage
