"""A style, ready to draw: with its engine, its adjustments and, if it is a mix, its parts."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

import torch
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.imaging.backdrop import covering, extend
from glyphstyle.imaging.colour import OPAQUE, blended, recoloured
from glyphstyle.imaging.filters import Size, resize, scaled
from glyphstyle.interface.context import Context
from glyphstyle.interface.tensors import Glyphs, Style
from glyphstyle.jobs.engines import Engine
from glyphstyle.read.looks import Look

WIDEST_BODY = 0.1  # the most ems by which outlines thicken a letter


class Painter:
    """Errors call the style `name`. `engine` and `weights` are what the user asked for, if anything."""

    def __init__(
        self,
        style: Style,
        context: Context,
        name: str,
        engine: str | None = None,
        weights: str | Path | None = None,
    ) -> None:
        self.style, self.context, self.look = style, context, Look(**style.look)
        context = replace(context, texture=context.texture * self.look.texture)
        self.parts = [(weight, Painter(part, context, name, engine, weights)) for weight, part in style.parts]
        if not self.parts:
            self.engine = Engine.for_style(style, "effect", context, name, engine, weights)
            if self.look.texture != 1 and "texture" not in self.engine.info.settings:
                raise InputError(f"The engine {style.engine} has no --texture. Leave it out.")
        if not all(style.example.get(key, 0) > 0 for key in ("width", "height", "em", "stroke")):
            raise InputError(f"{name} is damaged. Make it again, or use a copy.")

    @cached_property
    def reach(self) -> float:
        """In ems."""
        inner = [part.reach + self._body - part.body for _, part in self.parts]
        return max(inner, default=self.style.reach) * self.look.effect_scale

    @cached_property
    def body(self) -> float:
        """By how many ems its outlines thicken a letter, on the side where they do so least."""
        em, inset = 128, 32
        square = torch.zeros(1, 1, em, em)
        square[..., inset:-inset, inset:-inset] = 1
        opaque = self.paint(Glyphs(square, em, (em / 2, 0.88 * em)))[0, 3]
        rays = [opaque.rot90(turn)[:inset, 48:-48].mean(1) for turn in range(4)]
        return min(WIDEST_BODY, min(float((ray > OPAQUE).cumsum(0).count_nonzero()) for ray in rays) / em)

    @cached_property
    def _body(self) -> float:
        return sum(weight * part.body for weight, part in self.parts)

    def paint(self, glyph: Glyphs) -> Tensor:
        """The premultiplied layer for one shape."""
        look = self.look
        if look.effect_scale != 1:
            glyph = replace(glyph, em=glyph.em * look.effect_scale)
        if self.parts:
            layers = [part._with_body(glyph, self._body) for _, part in self.parts]
            layer = blended(layers, [weight for weight, _ in self.parts], glyph.coverage)
        else:
            layer = self.engine.paint(self.style, glyph).premultiplied
        return recoloured(layer, look.hue, look.saturation, look.brightness)

    def _with_body(self, glyph: Glyphs, body: float) -> Tensor:
        """With outlines that end `body` ems out. Edges in one place blend to one, not two faint ones."""
        layer, grown = self.paint(glyph), (body - self.body) * glyph.em
        if abs(grown) < 0.3:
            return layer
        outer = self.paint(replace(glyph, coverage=(glyph.depth + grown + 0.5).clamp(0, 1)))
        return torch.lerp(outer, layer, (glyph.depth + min(body, self.body) * glyph.em / 2 + 0.5).clamp(0, 1))

    def backdrop(self, size: Size, em: float) -> Tensor:
        """At `size`, to the scale of lettering `em` pixels high."""
        style = self.style
        if style.backdrop is None and self.parts:
            return torch.stack([weight * part.backdrop(size, em) for weight, part in self.parts]).sum(0)
        if style.backdrop is None:
            return torch.zeros(1, 4, *size)
        if style.fit == "cover":
            return covering(style.backdrop, size)
        own = size == (style.example["height"], style.example["width"]) and em == style.example["em"]
        whole = style.backdrop if own or style.fit else extend(style.backdrop, scaled(size, style.em / em))
        return resize(whole, size, "bicubic").clamp(0, 1)
