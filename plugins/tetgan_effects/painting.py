"""Drawing a learned effect: the shader, then texture at the example's scale, then the edge of the ink."""

import zlib

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.imaging.filters import blur, coordinates, resize, sample, size_of, slopes
from glyphstyle.interface.context import Context
from glyphstyle.interface.tensors import Glyphs, Style
from glyphstyle.learning.layers import with_weights
from glyphstyle.quality.measures import stroke_widths
from glyphstyle_plugins.tetgan_effects.patchmatch import TEXTURE, Floats
from glyphstyle_plugins.tetgan_effects.shader import POINTS_PER_EM, Geometry, Shader
from glyphstyle_plugins.tetgan_effects.texture import Texture

CHUNK = 8192  # pixels shaded at once: their features stay in the processor's cache
FINEST = 2  # times the example's resolution; the shader has learned nothing finer
OPEN, DIM = 3.5, 0.55  # how much sooner flames end, and how much fainter they are, where strokes crowd
BEND = 0.2  # second difference of colour, over two pixels, up to which those between are interpolated


def shade(
    shader: Shader, geometry: Geometry, fade: Tensor, context: Context, flow: Tensor | float = 0
) -> Tensor:
    """The shader's premultiplied layer `[1, 4, H, W]` for one glyph, moved by `flow`, times `fade`.

    One pixel in four is shaded first, and the others only at the ink's edge and where the colour bends.
    """
    height, width = size = size_of(fade)
    places = (coordinates(size) + flow)[0]

    def fill(layer: Tensor, places: Tensor, wanted: Tensor) -> None:
        rows, places = wanted.flatten().nonzero()[:, 0], places.flatten(1)
        for chunk in context.reporter.track(rows.split(CHUNK), "Shading") if len(rows) else ():
            # Each new length would have its own kernel compiled.
            whole = F.pad(places[:, chunk], [0, -len(chunk) % 1024]).T[None].to(context.device)
            layer.flatten(1)[:, chunk] = shader(geometry.at(whole))[0, : len(chunk)].T.cpu()

    wanted = fade[0, 0] > 0
    sparse = torch.zeros(4, (height + 1) // 2, (width + 1) // 2)
    fill(sparse, places[:, ::2, ::2], _grown(wanted[::2, ::2]))
    # Where two strokes are equally far, a sliver of another colour can pass between the shaded pixels.
    deep = geometry.deep[0].cpu()
    sparse = torch.cat([sparse, deep[:, ::2, ::2] * BEND / 1.5])
    around = F.pad(sparse, [1] * 4, "replicate")
    bends = [around[:, 1:-1, 2:] + around[:, 1:-1, :-2], around[:, 2:, 1:-1] + around[:, :-2, 1:-1]]
    bent = (torch.cat(bends) - 2 * sparse.repeat(2, 1, 1)).abs().amax(0, keepdim=True) > BEND
    between = torch.empty(5, 2 * sparse.shape[1], 2 * sparse.shape[2])
    known = torch.cat([around[:4, 1:, 1:], F.pad(bent, [0, 1, 0, 1])])
    for row, line in enumerate((known[:, :-1], (known[:, :-1] + known[:, 1:]) / 2)):
        between[:, row::2, ::2], between[:, row::2, 1::2] = (
            line[..., :-1],
            (line[..., :-1] + line[..., 1:]) / 2,
        )
    layer, unsure = between[:, :height, :width].contiguous().split([4, 1])
    unsure = wanted & ((unsure[0] > 0) | (deep[0].abs() < 1.5))
    unsure[::2, ::2] = False
    fill(layer, places, unsure)
    return layer[None] * fade


def _grown(where: Tensor) -> Tensor:
    around = F.pad(where, [1] * 4)
    rows = around[:-2] | around[1:-1] | around[2:]
    return rows[:, :-2] | rows[:, 1:-1] | rows[:, 2:]


def guides(glyph: Glyphs, depth: Tensor, shaded: Tensor) -> Tensor:
    """`[1, 6, H, W]`: what two places must share for the texture of one to suit the other."""
    point = glyph.em / POINTS_PER_EM
    near, far = (0.4 * (depth / (span * point)).tanh() for span in (4, 24))
    return torch.cat([shaded[:, :3], near, far, 0.3 * blur(glyph.coverage, 8 * point)], 1)


def _crowding(glyph: Glyphs) -> Tensor:
    """From 0 outside an open shape to 1 in a narrow counter."""
    return (4 * (blur(glyph.coverage, 7 * glyph.em / POINTS_PER_EM) - 0.33)).clamp(0, 1)


def seed_of(glyph: Glyphs, context: Context) -> int:
    """Each shape gets its own texture, whatever else is in the batch."""
    return zlib.crc32((glyph.coverage > 0.5).numpy().tobytes(), context.seed % 2**32)


def _interleaved(picture: Tensor) -> Floats:
    return picture[0].float().permute(1, 2, 0).contiguous().numpy()


class Painter:
    """One style, unpacked."""

    def __init__(self, style: Style, device: str) -> None:
        self.style, self.shader = style, with_weights(Shader(), style.tensors, device, "shader.")
        texture, guide = (_interleaved(style.tensors[name]) for name in ("texture", "guide"))
        self.texture = Texture(texture, guide, bool(style.settings.get("wild")))

    def _depth(self, glyph: Glyphs) -> Tensor:
        """The distance field. Fire and smoke have no fixed widths, so for them it is fitted to the glyph:
        their rim grows with the strokes, and they thin out in narrow gaps, which keeps counters open."""
        if not self.style.settings.get("wild"):
            return glyph.depth
        heavier = float(stroke_widths(glyph.coverage)) / glyph.em / float(self.style.settings["stroke"])
        return torch.where(
            glyph.depth > 0,
            glyph.depth / min(max(heavier, 0.5), 2),
            glyph.depth * (1 + OPEN * _crowding(glyph)),
        )

    def paint(self, glyph: Glyphs, context: Context) -> Tensor:
        """The premultiplied layer for one glyph."""
        style = self.style
        small, fine = glyph.at_em(style.em), glyph.at_em(min(glyph.em, FINEST * style.em))
        enlarged = glyph.em > small.em
        # The shader knows only edges as soft as its example's pixels, and outlines a sharper one.
        ink = (fine.depth * style.em / fine.em + 0.5).clamp(0, 1) if enlarged else fine.coverage
        depth = self._depth(fine)
        geometry = Geometry(ink.to(context.device), depth.to(context.device), fine.em / POINTS_PER_EM)
        layer = shade(self.shader, geometry, fine.within(style.reach), context)

        wanted = small.within(style.reach)
        guide = F.pad(
            guides(small, depth if small is fine else self._depth(small), resize(layer, size_of(wanted))),
            [0, 0, 0, 0, TEXTURE, 0],
        )
        made = self.texture.lay(_interleaved(guide), wanted[0, 0].numpy(), seed_of(small, context))
        layer += context.texture * resize(
            torch.from_numpy(made).permute(2, 0, 1)[None], size_of(layer), "bicubic"
        )
        if style.settings.get("wild"):
            layer *= 1 - DIM * _crowding(fine) * (-fine.depth * POINTS_PER_EM / fine.em / 2).clamp(0, 1)
        return _sharpened(layer, ink, fine.depth, glyph.coverage, glyph.em / style.em) if enlarged else layer


def _sharpened(layer: Tensor, ink: Tensor, depth: Tensor, coverage: Tensor, softness: float) -> Tensor:
    """`layer` on the grid of `coverage`, the edge of its `ink` squeezed from `softness` pixels to one."""
    height, width = size = size_of(coverage)
    result, short = resize(layer, size, "bicubic").clone(), (coverage - resize(ink, size))[0, 0]
    ys, xs = (short.abs() > 0.01).nonzero().T
    half = torch.tensor([width, height]) / 2
    places = (torch.stack([xs, ys], 1)[None] + 0.5) / half - 1
    inward = F.normalize(sample(torch.cat(slopes(depth), 1), places).mT, dim=2)
    result[..., ys, xs] = sample(layer, places + inward * (softness * short[ys, xs, None]) / half)
    return result
