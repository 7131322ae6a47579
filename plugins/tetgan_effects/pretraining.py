"""Pretraining on random layer styles: destylization and stylization together."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphstyle.imaging.filters import coordinates, resize
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Course, TrainingData, Turn
from glyphstyle.learning.critics import Critic
from glyphstyle_plugins.tetgan_effects.batches import SIDE, Batch, Batches
from glyphstyle_plugins.tetgan_effects.networks import TetGan
from glyphstyle_plugins.tetgan_effects.shader import Geometry
from glyphstyle_plugins.tetgan_effects.stages import Stage

CPU_BATCH, GPU_BATCH = 5, 48  # pictures in each part of a step
STYLIZED = 1 / 5  # finding the glyph is the hard task, so the others get only this share of a batch
SHADED = 1024  # pixels of each picture that the shader is asked for
PATCH = 64  # side of what the critics see
GROWTH, FADE = (0.04, 0.4), 0.02  # shares of the steps: when 128 and 256 pixels begin, and how slowly
ADVERSARIAL = 0.02  # of the pixel loss's gradient
RATE = 1.5e-3
SHOWN = 8


def stage_at(progress: float) -> Stage:
    begun = [start for start in GROWTH if progress > start]
    return Stage(len(GROWTH) - len(begun), min(1, (progress - begun[-1]) / FADE) if begun else 1)


def ink_loss(logits: Tensor, ink: Tensor) -> Tensor:
    """Cross-entropy, which places the edge within its pixel, and Dice overlap, which keeps thin strokes."""
    likely, each = logits.sigmoid(), (1, 2, 3)
    overlap = (2 * (likely * ink).sum(each) + 20) / ((likely + ink).sum(each) + 20)
    return F.binary_cross_entropy_with_logits(logits, ink) + 0.5 * (1 - overlap.mean())


class Networks(nn.Module):
    """What the weights file holds."""

    def __init__(self) -> None:
        super().__init__()
        self.model, self.glyph_critic, self.effect_critic = TetGan(), Critic(1 + 3), Critic(3 + 3 + 3)

    def losses(self, batch: Batch, stage: Stage, autoencoder: bool = True) -> dict[str, Tensor]:
        """The `autoencoder`'s two losses are the paper's, and measure as no help."""
        model, scene, few = self.model, batch.scene, slice(len(batch.cousins))
        depth, ink = scene.depth[few] * scene.point, scene.ink[few]
        pixels = torch.randint(depth[0].numel(), (SHADED,), device=depth.device)
        places = coordinates(scene.size, depth.device).flatten(2).mT[:, pixels].expand(len(depth), -1, -1)
        features = Geometry(ink, depth, scene.point).at(places)
        seen, wanted, real, cousins = batch.seen, batch.wanted, batch.pictures[few], batch.cousins
        touched = torch.maximum((16 * batch.layer[:, 3:]).clamp(0, 1), wanted)
        glyphs, cousin_glyphs = batch.glyphs()

        styled, plain = model.content(seen, batch.hints, stage), model.stylizer.content(glyphs, stage)
        found, reached = model.plain(styled, stage).chunk(2, 1)
        code, chart = model.style_encoder(cousins, cousin_glyphs, stage)
        made = model.stylizer.generator(plain, code, chart, stage)
        shaded = model.shader(features, model.steer(code)).mT
        layer, layered = (plane[few].flatten(2)[..., pixels] for plane in (batch.layer, batch.known))
        named = {}
        if autoencoder:
            copied = model.plain([level[:1] for level in plain], stage)[:, :1]
            named["reconstruction"] = 0.1 * ink_loss(copied, glyphs[:1, :1])
            # Normalized, or shrinking the features would lower the loss.
            ours, theirs = (
                F.layer_norm(x.float(), x.shape[1:]) for x in (styled[-1][few], plain[-1].detach())
            )
            named["feature"] = 0.02 * F.l1_loss(ours, theirs)

        # A patch critic learns the same from a part of each picture as from the whole.
        top, left = torch.randint(real.shape[2] - PATCH + 1, (2, 2)).sum(0).div(2).int().tolist()
        patch = few, slice(None), slice(top, top + PATCH), slice(left, left + PATCH)
        glyph_fooling, glyph_own = self.glyph_critic.losses(
            wanted[patch], found[patch].sigmoid(), seen[patch]
        )
        condition = torch.cat([glyphs, cousins], 1)
        effect_fooling, effect_own = self.effect_critic.losses(real[patch], made[patch], condition[patch])
        return named | {
            "destylize": ink_loss(found, wanted),
            "reach": 0.15 * F.binary_cross_entropy_with_logits(reached, touched, batch.known),
            "stylize": F.l1_loss(made, real),
            "shade": 0.5 * ((shaded - layer).abs() * layered).mean(),
            "adversarial": ADVERSARIAL * (0.1 * glyph_fooling + effect_fooling),
            "critics": ADVERSARIAL * (glyph_own + effect_own),
        }

    def sheet(self, batch: Batch, stage: Stage) -> Tensor:
        """Rows: pictures, the lettering found in them, their cousins, and the pictures drawn from those."""
        model, seen, cousins = self.model, batch.seen, batch.cousins
        glyphs, cousin_glyphs = batch.glyphs()
        found = model.plain(model.content(seen, 0 * seen[:, :1], stage), stage)[:, :1].sigmoid()
        style = model.style_encoder(cousins, cousin_glyphs, stage)
        made = model.stylizer.generator(model.stylizer.content(glyphs, stage), *style, stage)
        rows = seen, found.expand_as(seen), cousins, made
        return torch.stack([resize(row[:SHOWN], (SIDE, SIDE)) for row in rows])


def pretraining(data: TrainingData, context: Context) -> Course:
    size = data.batch or (GPU_BATCH if context.device.startswith("cuda") else CPU_BATCH)
    networks, batches, stage = Networks().to(context.device), Batches(data, size, context), Stage()

    def prepare(turn: Turn) -> None:
        nonlocal stage
        stage = stage_at(1 if data.pretrained else turn.step / max(1, turn.steps - 1))
        batches.prepare(turn, stage.level)

    def losses() -> dict[str, Tensor]:
        batch = batches.take(max(1, round(STYLIZED * size)))
        return networks.losses(batch, stage, autoencoder=context.settings.get("method") == "paper")

    return Course(networks, losses, RATE, prepare, lambda: networks.sheet(batches.take(size), stage))
