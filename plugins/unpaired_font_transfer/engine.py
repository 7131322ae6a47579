"""The engine that the host calls."""

from dataclasses import replace

import torch
from torch import Tensor, nn

from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import FAULTS, Course, TrainingData, Weights
from glyphstyle.interface.tensors import Glyphs, Style
from glyphstyle.learning.layers import with_weights
from glyphstyle_plugins.unpaired_font_transfer.content import ContentEncoder
from glyphstyle_plugins.unpaired_font_transfer.inspector import Inspector
from glyphstyle_plugins.unpaired_font_transfer.letterform import Letterform, in_batches, unpacked
from glyphstyle_plugins.unpaired_font_transfer.networks import SIDE
from glyphstyle_plugins.unpaired_font_transfer.pretraining import Pretrained, pretraining
from glyphstyle_plugins.unpaired_font_transfer.tuning import tune


class FontTransfer:
    side = SIDE
    steps = 30_000

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._loaded: tuple[Style, Letterform] | None = None  # a font is drawn in many calls
        self._networks: dict[str, nn.Module] = {}

    def _form(self, style: Style, device: str) -> Letterform:
        if self._loaded is None or self._loaded[0] is not style:
            self._loaded = style, unpacked(style, device)
        return self._loaded[1]

    def _shipped(self, kind: type[nn.Module], name: str, device: str) -> nn.Module:
        if name not in self._networks:
            self._networks[name] = with_weights(kind(), self.weights, device, f"{name}.")
        return self._networks[name]

    def embed(self, glyphs: Tensor, context: Context) -> Tensor:
        encoder = self._shipped(ContentEncoder, "content_encoder", context.device)
        return in_batches(encoder, glyphs.to(context.device), 64).cpu()

    def learn(self, samples: Glyphs, source: Glyphs, context: Context) -> Style:
        return tune(with_weights(Pretrained(), self.weights, context.device), samples, source, context)

    def draw(self, style: Style, source: Glyphs, context: Context) -> Glyphs:
        form = self._form(style, context.device)
        return replace(source, coverage=form(source.coverage, source.labels, context.caution))

    def inspect(self, style: Style | None, glyphs: Glyphs, source: Glyphs, context: Context) -> Tensor:
        if style is None:
            inspector = self._shipped(Inspector, "inspector", context.device)
        elif style.engine_version == 1:
            return torch.zeros(len(glyphs), len(FAULTS), 2, 2)
        else:
            inspector = self._form(style, context.device).inspector
        logits = inspector(glyphs.coverage.to(context.device), source.coverage.to(context.device))
        return logits.softmax(1)[:, 1:].cpu()

    def course(self, data: TrainingData, context: Context) -> Course:
        return pretraining(data, context)
