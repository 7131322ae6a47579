"""The paper's method: the convolutional generator draws the whole picture, backdrop and all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphstyle.imaging.backdrop import lift
from glyphstyle.imaging.filters import resize, size_of
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Course
from glyphstyle.interface.tensors import Example, Glyphs, Style
from glyphstyle.learning.layers import stored, with_weights
from glyphstyle.learning.loop import fit
from glyphstyle.quality.measures import ink_area
from glyphstyle_plugins.tetgan_effects.destylizing import flattened
from glyphstyle_plugins.tetgan_effects.networks import CELL, Stylizer, distance_channels, padded
from glyphstyle_plugins.tetgan_effects.pretraining import ADVERSARIAL, Networks, ink_loss
from glyphstyle_plugins.tetgan_effects.shader import POINTS_PER_EM
from glyphstyle_plugins.tetgan_effects.stages import GROWN

STEPS = {"quick": 0, "normal": 800, "best": 3000}
CROP, RATE = 128, 2e-3
LARGEST_EM = 256  # pixels; the networks have seen no larger lettering
REACH = 0.3  # ems; the generator's own view ends about here


@dataclass(frozen=True)
class Pair:
    """An example as the networks take it."""

    picture: Tensor
    glyph: Tensor
    exact: bool

    @classmethod
    def of(cls, example: Example, em: float, device: str) -> Pair:
        glyph = example.glyph.at_em(em)
        picture = resize(flattened(example.picture.premultiplied), size_of(glyph.coverage))
        area = ink_area(glyph.coverage, REACH * em)
        plain = distance_channels(glyph.depth, em / POINTS_PER_EM)
        return cls(padded(picture[area]).to(device), padded(plain[area]).to(device), example.exact)

    def crop(self, chart: Tensor) -> list[Tensor]:
        """A random part of the picture, of the glyph and of the `chart`."""
        both = torch.cat([self.picture, self.glyph, resize(chart, size_of(self.picture))], 1)
        for axis, length in zip((2, 3), size_of(both), strict=True):
            side = min(CROP, length)
            start = int(torch.randint(-CELL, length - side + CELL + 1, ()).clamp(0, length - side))
            both = both.narrow(axis, start, side)
        return list(both.split([3, 3, chart.shape[1]], 1))


def self_stylize(networks: Networks, examples: Sequence[Example], context: Context) -> Style:
    """Read the style from the first example, and unless the effort is quick, tune on random crops of all."""
    model, em = networks.model, min(examples[0].glyph.em, LARGEST_EM)
    pairs = [Pair.of(example, em, context.device) for example in examples]
    code, chart = (nn.Parameter(part) for part in model.style_encoder(pairs[0].picture, pairs[0].glyph))

    def losses() -> dict[str, Tensor]:
        pair = pairs[int(torch.randint(len(pairs), ()))]
        picture, glyph, local = pair.crop(chart)
        plain = model.stylizer.content(glyph)
        made = model.stylizer.generator(plain, code, local, GROWN)
        fooling, own = networks.effect_critic.losses(
            picture, made, torch.cat([glyph, pair.crop(chart)[0]], 1)
        )
        named = {"stylize": F.l1_loss(made, picture), "adversarial": ADVERSARIAL * (fooling + own)}
        if not pair.exact:  # the lettering may be wrong, so the picture's own content has to redraw it too
            styled = model.content(picture, torch.zeros_like(picture[:, :1]))
            redrawn = model.stylizer.generator([*plain[:-1], styled[-1]], code, local, GROWN)
            named["style_reconstruction"] = F.l1_loss(redrawn, picture)
            named["destylize"] = ink_loss(model.plain(styled)[:, :1], glyph[:, :1])
        return named

    if steps := STEPS[context.effort]:
        tuned = nn.ModuleList([networks, nn.ParameterList([code, chart])])
        fit(Course(tuned, losses, RATE), steps, context, "Learning the effect")
    tensors = stored(model.stylizer, "stylizer.") | {"code": code.half().cpu(), "chart": chart.half().cpu()}
    style = Style(tensors, examples[0].glyph.em, REACH, settings={"method": "paper", "em": em})
    return replace(style, backdrop=Generator(style, context.device).backdrop(examples[0].glyph))


class Generator:
    """One style, unpacked."""

    def __init__(self, style: Style, device: str) -> None:
        self.style, self.network = style, with_weights(Stylizer(), style.tensors, device, "stylizer.")
        self.code, self.chart = (style.tensors[name].float().to(device) for name in ("code", "chart"))

    def _drawn(self, glyph: Glyphs, blank: bool) -> Tensor:
        """The opaque picture of `glyph`, or of its backdrop alone."""
        em = float(self.style.settings["em"])
        small = glyph.at_em(em)
        depth = torch.full_like(small.depth, -em) if blank else small.depth
        # The generator marks the borders of what it sees, so those are kept out of the picture.
        seen = padded(F.pad(distance_channels(depth, em / POINTS_PER_EM), [CELL] * 4, "replicate"))
        # The chart spans the lettering and its reach, as it did in the example.
        *_, rows, columns = ink_area(small.coverage, REACH * em)
        (height, width), inner = size_of(seen), size_of(depth[..., rows, columns])
        left, top = CELL + columns.start, CELL + rows.start
        margins = [left, width - left - inner[1], top, height - top - inner[0]]
        chart = F.pad(resize(self.chart, inner), margins, "replicate")
        made = self.network(seen.to(self.code.device), self.code, chart).cpu()
        made = made.narrow(2, CELL, depth.shape[2]).narrow(3, CELL, depth.shape[3])
        picture = resize(made, size_of(glyph.coverage), "bicubic")
        return F.pad(picture.clamp(0, 1), [0, 0, 0, 0, 0, 1], value=1)

    def backdrop(self, glyph: Glyphs) -> Tensor:
        return self._drawn(glyph, blank=True)

    def paint(self, glyph: Glyphs, context: Context) -> Tensor:
        """The generator's picture, lifted off the backdrop that it draws for no ink."""
        return lift(self._drawn(glyph, blank=False), self.backdrop(glyph), glyph.coverage) * glyph.within(
            REACH
        )
