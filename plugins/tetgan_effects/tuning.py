"""Self-stylization: tune the shader on the examples, and keep what it cannot draw as texture."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphstyle.imaging.backdrop import Separation, separate
from glyphstyle.imaging.filters import blur, coordinates, over, resize, sample, scaled, side_by_side, size_of
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Course
from glyphstyle.interface.tensors import Example, Style
from glyphstyle.learning.layers import stored
from glyphstyle.learning.loop import fit
from glyphstyle.quality.measures import ink_area, stroke_widths
from glyphstyle_plugins.tetgan_effects.destylizing import HEIGHTS, flattened, lettering_area, look
from glyphstyle_plugins.tetgan_effects.networks import TetGan, distance_channels, padded
from glyphstyle_plugins.tetgan_effects.painting import guides, shade
from glyphstyle_plugins.tetgan_effects.patchmatch import TEXTURE
from glyphstyle_plugins.tetgan_effects.residue import residue_of
from glyphstyle_plugins.tetgan_effects.shader import POINTS_PER_EM, Geometry, Shader, jitter

STEPS = {"quick": 100, "normal": 400, "best": 1500}
PIXELS = 2048  # a step
RATE = 1.2e-2
THIN = 0.01  # price of alpha outside the ink, which makes a glow transparent rather than backdrop-coloured
SLIP_CELL = 3  # points between the places where an edge may be corrected
SLIP_SPEED = 8  # points of correction for a unit of its parameter, which sets how fast it learns
# Of a square point of correction, times the squared colour loss. Where that stays high the edge is truly
# ragged, as in fire, and must not be smoothed away.
SLIP_PRICE = 250
AROUND = (-14, -3)  # points from the ink between which flames and smoke show
UNREST = 0.04  # the mean miss there that fire leaves
PLAIN = 0.003  # error in filling a backdrop in, below which it has no pattern or grain
AGREED = 0.8  # the network's belief, from -1 to 1, below which found lettering may be wrong


class Lesson(nn.Module):
    """One example, with the correction that lays its lettering's edges on those in the picture.

    Lettering that was found is a pixel or two off here and there. Uncorrected, that blurs the shader and
    is copied as texture, which frays every edge. Minimizing the error of the redrawn example over the
    lettering too is the paper's style reconstruction loss.
    """

    def __init__(self, example: Example, device: str) -> None:
        super().__init__()
        self.picture, self.glyph = example.picture.premultiplied, example.glyph
        self.parts = separate(self.picture, self.glyph.depth, self.glyph.em)
        self.size, self.point = size_of(self.picture), self.glyph.em / POINTS_PER_EM
        self.geometry = Geometry(self.glyph.coverage.to(device), self.glyph.depth.to(device), self.point)
        near = (self.glyph.depth > -self.parts.reach).flatten()
        planes = [coordinates(self.size), self.picture, self.parts.backdrop, self.glyph.depth]
        self.pixels = torch.cat(planes, 1)[0].flatten(1).T[near].to(device)
        self.noise, self.crowding = jitter(self.pixels[:, -1:] / self.point)
        self.unrest = torch.zeros((), device=device)
        """The shader's recent mean miss around the ink."""
        cells = scaled(self.size, 0 if example.exact else 1 / (SLIP_CELL * self.point))
        self.slips = nn.Parameter(torch.zeros(1, 2, *cells, device=device), not example.exact)

    def slip(self) -> Tensor:
        """`[1, 2, h, w]`: the correction, in points."""
        return SLIP_SPEED * blur(self.slips, 0.7)

    def losses(self, shader: Shader) -> dict[str, Tensor]:
        rows = torch.randint(len(self.pixels), (PIXELS,), device=self.pixels.device)
        places, wanted, backdrop, depth = self.pixels[rows].split([2, 4, 4, 1], 1)
        slip = sample(self.slip(), places[None])[0].T
        features = self.geometry.at((places + slip * self.geometry.per_point)[None])[0]
        noise = self.noise[rows] + self.crowding * (self.unrest / UNREST - 0.5).clamp(0, 1.5)
        layer = shader(features + (torch.rand_like(features) - 0.5) * noise)
        colour, alpha, inside = layer[:, :3], layer[:, 3:], (depth - 0.5).clamp(0, 1)
        misses = F.smooth_l1_loss(over(layer, backdrop), wanted, reduction="none", beta=0.03).mean(1, True)
        miss, around = misses.mean(), (depth > AROUND[0] * self.point) & (depth < AROUND[1] * self.point)
        self.unrest.lerp_((misses.detach() * around).sum() / around.sum().clamp_min(1), 0.1)
        return {
            "colour": miss,
            "solid": 0.1 * (inside * (alpha - wanted[:, 3:]).abs()).mean(),
            "thin": THIN * ((1 - inside) * alpha).mean(),
            "gamut": (colour - colour.clamp(torch.zeros_like(alpha), alpha)).abs().mean(),
            "slip": SLIP_PRICE * miss.detach().square() * slip.square().mean(),
        }

    def residue(self, shader: Shader, trust: Tensor, context: Context) -> tuple[Tensor, bool]:
        """The texture that `shader` leaves unexplained, stacked on its guides; and whether it is wild."""
        glyph, reach = self.glyph, self.parts.reach
        flow = resize(self.slip() * self.geometry.per_point.view(1, 2, 1, 1), self.size).cpu()
        shaded = shade(shader, self.geometry, glyph.within(reach / glyph.em), context, flow)
        texture, wild = residue_of(self.picture, shaded, self.parts, glyph.depth / self.point, trust)
        near = (glyph.depth > -reach).float()
        return torch.cat([texture * near, guides(glyph, glyph.depth, shaded)], 1)[ink_area(near, 2)], wild


def _first_guess(model: TetGan, example: Example, device: str) -> Shader:
    area, tall = lettering_area(example.glyph.coverage, size_of(example.glyph.coverage))
    plain = distance_channels(example.glyph.depth, example.glyph.em / POINTS_PER_EM)
    both = torch.cat([flattened(example.picture.premultiplied), plain], 1)[area]
    seen = padded(resize(both, scaled(size_of(both), HEIGHTS[1] / tall))).to(device)
    code, _ = model.style_encoder(*seen.chunk(2, 1))
    return model.shader.steered(model.steer(code)[0])


def _trust(model: TetGan, example: Example, parts: Separation) -> Tensor:
    """`[1, 1, H, W]` in 0..1: where the network surely sees the effect, and agrees with the lettering."""
    glyph = example.glyph
    picture = F.pad(flattened(example.picture.premultiplied), [0, 0, 0, 0, 0, 1])
    ink, touched = look(model, picture, POINTS_PER_EM / glyph.em).chunk(2, 1)
    agreed = 1 if example.exact else ((ink * glyph.depth.sign() - AGREED) / (0.99 - AGREED)).clamp(0, 1)
    # A plain backdrop has no marks of its own to be taken for the effect's.
    return agreed * (1 + touched + 2 * (parts.doubt < PLAIN)).clamp(0, 1)


def tune(model: TetGan, examples: Sequence[Example], context: Context) -> Style:
    shader, glyph = _first_guess(model, examples[0], context.device), examples[0].glyph
    lessons = [Lesson(example, context.device) for example in examples]

    def losses() -> dict[str, Tensor]:
        return lessons[int(torch.randint(len(lessons), ()))].losses(shader)

    steps = round(STEPS[context.effort] * len(lessons) ** 0.5)
    fit(Course(nn.ModuleList([shader, *lessons]), losses, RATE), steps, context, "Learning the effect")
    rests = [
        one.residue(shader, _trust(model, e, one.parts), context)
        for one, e in zip(lessons, examples, strict=True)
    ]
    texture, guide = side_by_side([stack for stack, _ in rests]).half().tensor_split([TEXTURE], 1)
    return Style(
        stored(shader, "shader.") | {"texture": texture, "guide": guide},
        glyph.em,
        max(lesson.parts.reach for lesson in lessons) / glyph.em,
        lessons[0].parts.backdrop,
        {"stroke": float(stroke_widths(glyph.coverage)) / glyph.em, "wild": float(rests[0][1])},
    )
