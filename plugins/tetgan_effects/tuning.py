"""Self-stylization: tune the shader on the examples, and keep what it cannot draw as texture."""

from __future__ import annotations

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphstyle.imaging.backdrop import lift, separate
from glyphstyle.imaging.filters import blur, coordinates, over, resize, sample, scaled, side_by_side, size_of
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Course
from glyphstyle.interface.tensors import Example, Style
from glyphstyle.learning.layers import stored
from glyphstyle.learning.loop import fit
from glyphstyle.quality.measures import ink_area
from glyphstyle_plugins.tetgan_effects.painting import guides, shade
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
        self.size, point = size_of(self.picture), self.glyph.em / POINTS_PER_EM
        self.geometry = Geometry(self.glyph.coverage.to(device), self.glyph.depth.to(device), point)
        near = (self.glyph.depth > -self.parts.reach).flatten()
        planes = [coordinates(self.size), self.picture, self.parts.backdrop, self.glyph.depth]
        self.pixels = torch.cat(planes, 1)[0].flatten(1).T[near].to(device)
        self.noise = jitter(self.pixels[:, -1:] / point)
        cells = scaled(self.size, 0 if example.exact else 1 / (SLIP_CELL * point))
        self.slips = nn.Parameter(torch.zeros(1, 2, *cells, device=device), not example.exact)

    def slip(self) -> Tensor:
        """`[1, 2, h, w]`: the correction, in points."""
        return SLIP_SPEED * blur(self.slips, 0.7)

    def losses(self, shader: Shader) -> dict[str, Tensor]:
        rows = torch.randint(len(self.pixels), (PIXELS,), device=self.pixels.device)
        places, wanted, backdrop, depth = self.pixels[rows].split([2, 4, 4, 1], 1)
        slip = sample(self.slip(), places[None])[0].T
        features = self.geometry.at((places + slip * self.geometry.per_point)[None])[0]
        layer = shader(features + (torch.rand_like(features) - 0.5) * self.noise[rows])
        colour, alpha, inside = layer[:, :3], layer[:, 3:], (depth - 0.5).clamp(0, 1)
        miss = F.smooth_l1_loss(over(layer, backdrop), wanted, beta=0.03)
        return {
            "colour": miss,
            "solid": 0.1 * (inside * (alpha - wanted[:, 3:]).abs()).mean(),
            "thin": THIN * ((1 - inside) * alpha).mean(),
            "gamut": (colour - colour.clamp(torch.zeros_like(alpha), alpha)).abs().mean(),
            "slip": SLIP_PRICE * miss.detach().square() * slip.square().mean(),
        }

    def remainder(self, shader: Shader, context: Context) -> Tensor:
        """The texture `[1, 4, h, w]` that `shader` leaves unexplained, stacked on its guides."""
        flow = resize(self.slip() * self.geometry.per_point.view(1, 2, 1, 1), self.size).cpu()
        shaded = shade(
            shader, self.geometry, self.glyph.within(self.parts.reach / self.glyph.em), context, flow
        )
        texture = lift(self.picture, self.parts.backdrop, shaded[:, 3:]) - shaded
        # Where the backdrop shows through, a small difference is more likely an error in filling it in.
        noise = (4 * self.parts.doubt * (1 - shaded[:, 3:])).square()
        power = blur(texture[:, :3].square().sum(1, keepdim=True), 2.0)
        near = self.glyph.depth > -self.parts.reach
        texture *= (1 - noise / power.clamp_min(1e-9)).clamp_min(0) * near
        return torch.cat([texture, guides(self.glyph, shaded)], 1)[ink_area(near.float(), 2)]


def tune(shader: Shader, examples: Sequence[Example], context: Context) -> Style:
    lessons = [Lesson(example, context.device) for example in examples]

    def losses() -> dict[str, Tensor]:
        return lessons[int(torch.randint(len(lessons), ()))].losses(shader)

    steps = round(STEPS[context.effort] * len(lessons) ** 0.5)
    fit(Course(nn.ModuleList([shader, *lessons]), losses, RATE), steps, context, "Learning the effect")
    remainders = side_by_side([lesson.remainder(shader, context) for lesson in lessons]).half()
    tensors = stored(shader, "shader.") | {"texture": remainders[:, :4], "guide": remainders[:, 4:]}
    em = examples[0].glyph.em
    return Style(tensors, em, max(lesson.parts.reach for lesson in lessons) / em, lessons[0].parts.backdrop)
