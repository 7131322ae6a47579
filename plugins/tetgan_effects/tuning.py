"""Self-stylization: tune the shader on one example, and keep what it cannot draw as texture."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.imaging.backdrop import Separation, lift, separate
from glyphstyle.imaging.filters import blur, coordinates, over, size_of
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Course
from glyphstyle.interface.tensors import Glyphs, Painted, Style
from glyphstyle.learning.layers import stored
from glyphstyle.learning.loop import fit
from glyphstyle.quality.measures import ink_boxes
from glyphstyle_plugins.tetgan_effects.painting import guides, shade
from glyphstyle_plugins.tetgan_effects.shader import POINTS_PER_EM, Geometry, Shader, jitter

STEPS = {"quick": 100, "normal": 400, "best": 1500}
PIXELS = 2048  # a step
RATE = 1.2e-2
THIN = 0.01  # price of alpha outside the ink, which makes a glow transparent rather than backdrop-coloured


def tune(shader: Shader, picture: Painted, glyph: Glyphs, context: Context) -> Style:
    parts = separate(picture.premultiplied, glyph.depth, glyph.em)
    _fit(shader, picture.premultiplied, glyph, parts, context)
    shaded = shade(shader, glyph, parts.reach / glyph.em)
    texture = lift(picture.premultiplied, parts.backdrop, shaded[:, 3:]) - shaded
    # Where the backdrop shows through, a small difference is more likely an error in filling it in.
    noise = (4 * parts.doubt * (1 - shaded[:, 3:])).square()
    power = blur(texture[:, :3].square().sum(1, keepdim=True), 2.0)
    texture *= (1 - noise / power.clamp_min(1e-9)).clamp_min(0) * (glyph.depth > -parts.reach)
    left, top, right, bottom = ink_boxes((glyph.depth > -parts.reach - 2).float())[0].int().tolist()
    patches = {"texture": texture, "guide": guides(glyph, shaded)}
    tensors = stored(shader, "shader.") | {
        name: part[..., top:bottom, left:right].half() for name, part in patches.items()
    }
    return Style(tensors, glyph.em, parts.reach / glyph.em, parts.backdrop)


def _fit(shader: Shader, picture: Tensor, glyph: Glyphs, parts: Separation, context: Context) -> None:
    near = (glyph.depth > -parts.reach).flatten()

    def pixels(planes: Tensor) -> Tensor:
        return planes.flatten(2)[..., near].mT.to(context.device)

    geometry = Geometry(glyph.coverage, glyph.depth, glyph.em / POINTS_PER_EM)
    features = geometry.at(pixels(coordinates(size_of(picture))).cpu())[0].contiguous().to(context.device)
    known = pixels(torch.cat([picture, parts.backdrop, (glyph.depth - 0.5).clamp(0, 1)], 1))[0].contiguous()
    noise = jitter(pixels(glyph.depth)[0] * POINTS_PER_EM / glyph.em)

    def losses() -> dict[str, Tensor]:
        rows = torch.randint(len(features), (PIXELS,), device=context.device)
        seen = features[rows]
        layer = shader(torch.addcmul(seen, torch.rand_like(seen) - 0.5, noise[rows]))
        wanted, backdrop, inside = known[rows].split([4, 4, 1], 1)
        alpha = layer[:, 3:]
        return {
            "colour": F.smooth_l1_loss(over(layer, backdrop), wanted, beta=0.03),
            "solid": 0.1 * (inside * (alpha - wanted[:, 3:]).abs()).mean(),
            "thin": THIN * ((1 - inside) * alpha).mean(),
            "gamut": (layer[:, :3] - layer[:, :3].clamp(torch.zeros_like(alpha), alpha)).abs().mean(),
        }

    fit(Course(shader, losses, RATE), STEPS[context.effort], context, "Learning the effect")
