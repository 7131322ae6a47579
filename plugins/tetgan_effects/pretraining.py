"""Pretraining on random layer styles: the autoencoder, destylization and stylization together."""

from __future__ import annotations

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphstyle.imaging.filters import coordinates, over
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Course, Typeface
from glyphstyle.learning.critics import Critic
from glyphstyle_plugins.tetgan_effects.networks import TetGan, distance_channels
from glyphstyle_plugins.tetgan_effects.procedural.layers import decorate
from glyphstyle_plugins.tetgan_effects.procedural.scene import Scene
from glyphstyle_plugins.tetgan_effects.shader import POINTS_PER_EM, Geometry
from glyphstyle_plugins.tetgan_effects.shapes import Shapes

SIDE = 128
EMS = (95, 150)  # the range of sizes, in pixels, at which the lettering is seen
SHAPES_PER_FONT = 200
# Finding the glyph is the hard task and gets the whole batch; the other two use its first few pictures.
BATCH, STYLIZED, AUTOENCODED = 16, 6, 1
SHADED = 512  # pixels of each picture that the shader is asked for
PATCH = 32  # side of what the critics see
ADVERSARIAL = 0.01 / 8  # the paper's weight beside the pixel losses, cut as the patch's side is from its 256


def photographed(scene: Scene, pictures: Tensor) -> Tensor:
    """`pictures` as they arrive: a little soft, a little noisy, their colour coarser than their tone."""
    if len(rows := scene.some(0.35)):
        part = scene[rows]
        tone = pictures[rows].mean(1, keepdim=True)
        soft = part.soften(tone, part.uniform(0.4, 1.0)) + part.length(0.002, 0.03) * torch.randn_like(tone)
        pictures[rows] = soft + part.soften(pictures[rows] - tone, part.uniform(0.4, 1.6))
    return pictures.clamp(0, 1)


def pretraining(fonts: Sequence[Typeface], context: Context) -> Course:
    shapes = Shapes(fonts, SHAPES_PER_FONT * len(fonts), context)
    model, glyph_critic, effect_critic = TetGan(), Critic(1 + 3), Critic(3 + 3)
    networks = nn.ModuleDict({"model": model, "glyph_critic": glyph_critic, "effect_critic": effect_critic})
    grid = coordinates((SIDE, SIDE), context.device).flatten(2).mT
    middle = slice((SIDE - PATCH) // 2, (SIDE + PATCH) // 2)
    patch = torch.arange(SIDE * SIDE).view(SIDE, SIDE)[middle, middle].flatten()

    def losses() -> dict[str, Tensor]:
        em = float(torch.empty(()).uniform_(*EMS))
        depth, point = shapes.take(BATCH, SIDE, em), em / POINTS_PER_EM
        scene = Scene.of(depth, point)
        layer, backdrop = decorate(scene)
        pictures = photographed(scene, over(layer, backdrop))
        few = slice(STYLIZED)
        ink, glyphs = scene.ink, distance_channels(depth[few], point)

        logits, content = model.destylizer(pictures, glyphs[:AUTOENCODED])
        found, copied = logits.split([BATCH, AUTOENCODED])
        likely, each = found.sigmoid(), (1, 2, 3)
        overlap = (2 * (likely * ink).sum(each) + 1) / ((likely + ink).sum(each) + 1)
        content = F.layer_norm(content, content.shape[1:])  # or shrinking the features would lower the loss

        pixels = torch.cat([patch, torch.randint(SIDE * SIDE, (SHADED,))])
        features = Geometry(ink[few], depth[few], point).at(grid[:, pixels].expand(STYLIZED, -1, -1))
        shaded = model.shader(features, model.style_encoder(pictures[few], glyphs)).mT
        on_backdrop = over(
            shaded[..., : PATCH**2].unflatten(2, (PATCH, PATCH)), backdrop[few, :, middle, middle]
        )

        real, plain = pictures[few, :, middle, middle], glyphs[..., middle, middle]
        glyph_adversarial, glyph_own = glyph_critic.losses(plain[:, :1], likely[few, :, middle, middle], real)
        effect_adversarial, effect_own = effect_critic.losses(real, on_backdrop, plain)
        return {
            "reconstruction": 0.1 * F.binary_cross_entropy_with_logits(copied, ink[:AUTOENCODED]),
            "feature": 0.02 * F.l1_loss(content[:AUTOENCODED], content[BATCH:].detach()),
            "destylize": F.binary_cross_entropy_with_logits(found, ink) + 1 - overlap.mean(),
            "stylize": F.l1_loss(shaded, layer[few].flatten(2)[..., pixels]),
            "adversarial": ADVERSARIAL * (glyph_adversarial + effect_adversarial),
            "critics": ADVERSARIAL * (glyph_own + effect_own),
        }

    return Course(networks.to(context.device), losses, rate=3e-3)
