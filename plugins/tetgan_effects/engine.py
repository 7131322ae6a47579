"""The engine that the host calls."""

from collections.abc import Callable, Sequence
from typing import Protocol

import torch
from torch import Tensor

from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Course, TrainingData, Weights
from glyphstyle.interface.tensors import Example, Glyphs, Painted, Style
from glyphstyle.learning.layers import with_weights
from glyphstyle_plugins.tetgan_effects import material, painting, paper
from glyphstyle_plugins.tetgan_effects.destylizing import find_ink
from glyphstyle_plugins.tetgan_effects.pretraining import Networks, pretraining
from glyphstyle_plugins.tetgan_effects.tuning import tune


class Painter(Protocol):
    style: Style

    def paint(self, glyph: Glyphs, context: Context) -> Tensor:
        """The premultiplied layer for one glyph."""


PAINTERS: dict[object, Callable[[Style, str], Painter]] = {
    None: painting.Painter,
    "paper": paper.Generator,
    "material": material.Cutter,
}


class TetGanEffects:
    steps = 20_000

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._painter: Painter | None = None  # a folder of glyphs is painted in many calls

    def _networks(self, context: Context) -> Networks:
        return with_weights(Networks(), self.weights, context.device)

    def destylize(self, pictures: Painted, context: Context) -> Tensor:
        return self.destylize_with(pictures, torch.zeros_like(pictures.rgba[:, :1]), context)

    def destylize_with(self, pictures: Painted, hints: Tensor, context: Context) -> Tensor:
        model = self._networks(context).model
        pairs = zip(pictures.premultiplied.split(1), hints.split(1), strict=True)
        return torch.cat([find_ink(model, picture, hint) for picture, hint in pairs])

    def learn(self, examples: Sequence[Example], context: Context) -> Style:
        if context.settings.get("method") == "paper":
            return paper.self_stylize(self._networks(context), examples, context)
        return tune(self._networks(context).model, examples, context)

    def learn_material(self, picture: Painted, context: Context) -> Style:
        return material.learn_material(picture)

    def paint(self, style: Style, glyphs: Glyphs, context: Context) -> Painted:
        if self._painter is None or self._painter.style is not style:
            self._painter = PAINTERS[style.settings.get("method")](style, context.device)
        layers = [self._painter.paint(glyphs.take([row]), context) for row in range(len(glyphs))]
        return Painted.from_premultiplied(torch.cat(layers))

    def course(self, data: TrainingData, context: Context) -> Course:
        return pretraining(data, context)
