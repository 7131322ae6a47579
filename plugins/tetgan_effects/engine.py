"""The engine that the host calls."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from glyphstyle.imaging.filters import size_of
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Course, Typeface, Weights
from glyphstyle.interface.tensors import Example, Glyphs, Painted, Style
from glyphstyle.learning.layers import with_weights
from glyphstyle_plugins.tetgan_effects import painting
from glyphstyle_plugins.tetgan_effects.destylizing import find_ink, flattened, lettering_area
from glyphstyle_plugins.tetgan_effects.networks import TetGan, distance_channels
from glyphstyle_plugins.tetgan_effects.pretraining import pretraining
from glyphstyle_plugins.tetgan_effects.shader import POINTS_PER_EM
from glyphstyle_plugins.tetgan_effects.tuning import tune


class TetGanEffects:
    steps = 17_000

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def _model(self, context: Context) -> TetGan:
        return with_weights(TetGan(), self.weights, context.device, "model.")

    def destylize(self, pictures: Painted, context: Context) -> Tensor:
        network = self._model(context).destylizer
        return torch.cat([find_ink(network, picture) for picture in pictures.premultiplied.split(1)])

    def learn(self, examples: Sequence[Example], context: Context) -> Style:
        picture, glyph = examples[0].picture, examples[0].glyph
        model = self._model(context)
        area, _ = lettering_area(glyph.coverage, size_of(glyph.coverage))
        seen = (flattened(picture.premultiplied), distance_channels(glyph.depth, glyph.em / POINTS_PER_EM))
        steering = model.style_encoder(*(part[area].to(context.device) for part in seen))
        return tune(model.shader.steered(steering[0]), examples, context)

    def paint(self, style: Style, glyphs: Glyphs, context: Context) -> Painted:
        return painting.paint(style, glyphs, context)

    def course(self, fonts: Sequence[Typeface], sources: Sequence[Typeface], context: Context) -> Course:
        return pretraining(fonts, context)
