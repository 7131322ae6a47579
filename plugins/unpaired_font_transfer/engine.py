"""The engine that the host calls."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Course, Typeface, Weights
from glyphstyle.interface.tensors import Glyphs, Style
from glyphstyle.learning.layers import with_weights
from glyphstyle_plugins.unpaired_font_transfer.networks import SIDE, Generator, Pretrained
from glyphstyle_plugins.unpaired_font_transfer.pretraining import pretraining
from glyphstyle_plugins.unpaired_font_transfer.tuning import Letterform, tune


class FontTransfer:
    side = SIDE
    steps = 22_000

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._loaded: tuple[Style, Letterform] | None = None  # a font is drawn in many calls

    def learn(self, samples: Glyphs, source: Glyphs, context: Context) -> Style:
        pretrained = with_weights(Pretrained(len(self.weights["codes"])), self.weights, context.device)
        return tune(pretrained, samples, source, context)

    def draw(self, style: Style, source: Glyphs, context: Context) -> Glyphs:
        if self._loaded is None or self._loaded[0] is not style:
            self._loaded = style, with_weights(Letterform(Generator()), style.tensors, context.device)
        return replace(source, coverage=self._loaded[1](source.coverage))

    def course(self, fonts: Sequence[Typeface], sources: Sequence[Typeface], context: Context) -> Course:
        return pretraining(fonts, sources, context)
