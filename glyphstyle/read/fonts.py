"""A font: shaping text and drawing glyphs."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import torch
import uharfbuzz as hb
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.interface.tensors import Glyphs
from glyphstyle.outlines.outline import Outline
from glyphstyle.read.files import read_bytes
from glyphstyle.read.text import visible
from glyphstyle_weights import DEFAULT_FONT


@dataclass(frozen=True)
class Run:
    """Placed glyphs. Lengths are in ems from the start of the baseline, y upward."""

    glyphs: tuple[tuple[int, float, float], ...]
    """Glyph id, x, y."""
    advance: float

    def moved(self, right: float, up: float) -> Run:
        return Run(tuple((glyph, x + right, y + up) for glyph, x, y in self.glyphs), self.advance)


class Font:
    """One face of a font file."""

    def __init__(self, data: bytes, index: int = 0, name: str = "the font") -> None:
        self.data, self.index, self.name = data, index, name
        self.face = hb.Face(hb.Blob(data), index)
        self.units: int = self.face.upem
        self.shaper = hb.Font(self.face)
        self.cubic, self.instanced = "glyf" not in self.face.table_tags, False

    def __reduce__(self) -> tuple[type, tuple[bytes, int, str]]:
        return Font, (self.data, self.index, self.name)

    @cached_property
    def characters(self) -> frozenset[str]:
        return frozenset(map(chr, self.face.unicodes))

    def draws(self, character: str) -> bool:
        """A font in the making often maps characters to glyphs that are still blank."""
        return character in self.characters and bool(
            self.bounds(self.alone(self.glyph_id(character))) or not visible(character)
        )

    @cached_property
    def drawn(self) -> frozenset[str]:
        """The characters that it `draws`, which takes a large font half a second to tell."""
        return frozenset(filter(self.draws, self.characters))

    @property
    def family(self) -> str:
        return self.face.get_name(hb.OTNameIdPredefined.FONT_FAMILY) or ""

    @cached_property
    def spelled(self) -> dict[int, str]:
        """The character of each glyph that has one; of several, the ordinary one before its radical."""
        order = sorted(
            self.characters,
            key=lambda c: (unicodedata.normalize("NFKC", c) != c or "\u2e80" <= c <= "\u2eff", c),
        )
        return {self.glyph_id(character): character for character in reversed(order)}

    @cached_property
    def monospaced(self) -> bool:
        return any(self.face.reference_table("post").data[12:16])  # isFixedPitch

    def outline(self, glyph: int) -> Outline:
        """In ems."""
        drawn = Outline.recorded(lambda pen: self.shaper.draw_glyph_with_pen(glyph, pen))
        return (drawn if self.cubic else drawn.reversed()).moved(scale=1 / self.units)

    def glyph_id(self, character: str) -> int:
        """0 where the font lacks it."""
        return self.shaper.get_nominal_glyph(ord(character)) or 0

    def shape(self, text: str, tracking: float = 0, direction: str = "", ligatures: bool = True) -> Run:
        """Set one line, with `tracking` ems more after each cluster. `direction` is `ltr`, `rtl` or `ttb`."""
        buffer = hb.Buffer()
        buffer.add_str(text)
        buffer.guess_segment_properties()
        buffer.language = "und"  # not the machine's locale, which would choose regional forms
        buffer.direction = direction or buffer.direction
        hb.shape(self.shaper, buffer, None if ligatures else {"liga": False, "clig": False})
        placed, pen, cluster = [], 0.0, None
        for info, at in zip(buffer.glyph_infos, buffer.glyph_positions or [], strict=True):
            if at.x_advance or at.y_advance:  # a mark or an unseen character takes no room
                pen += tracking * self.units * (cluster not in (None, info.cluster))
                cluster = info.cluster
            x, y = (
                (at.x_offset, at.y_offset - pen) if direction == "ttb" else (pen + at.x_offset, at.y_offset)
            )
            placed.append((info.codepoint, x / self.units, y / self.units))
            pen += at.x_advance - at.y_advance
        return Run(tuple(placed), pen / self.units + tracking * (cluster is not None))

    def alone(self, glyph: int) -> Run:
        """One glyph, by id."""
        return Run(((glyph, 0, 0),), self.shaper.get_glyph_h_advance(glyph) / self.units)

    def bounds(self, run: Run) -> tuple[float, float, float, float] | None:
        """Left, bottom, right and top of the ink, in ems; None where there is none."""
        boxes = []
        for glyph, x, y in run.glyphs:
            extents = self.shaper.get_glyph_extents(glyph)
            if extents and extents.width and extents.height:
                left, top, width, height = (value / self.units for value in extents)
                boxes.append((x + left, y + top + height, x + left + width, y + top))
        if not boxes:
            return None
        lefts, bottoms, rights, tops = zip(*boxes, strict=True)
        return min(lefts), min(bottoms), max(rights), max(tops)

    def rasterize(
        self,
        runs: Sequence[Run],
        size: tuple[int, int],
        em: float,
        origin: tuple[float, float],
        bolder: tuple[float, float] = (0, 0),
    ) -> Tensor:
        """Coverage `[N, 1, *size]`, each run with the middle of its advance at `origin`."""
        height, width = size
        outlines = self.shaper
        if any(bolder):
            outlines = hb.Font(self.face)
            outlines.synthetic_bold = (*bolder, True)
        scale, raster = em / self.units, hb.RasterDraw()
        planes = np.zeros((len(runs), 1, height, width), np.uint8)
        for plane, run in zip(planes, runs, strict=True):
            raster.extents = hb.RasterExtents(0, 0, width, height, width)
            for glyph, x, y in run.glyphs:
                # HarfBuzz stores its lowest row first, so a flipped glyph comes out upright.
                shift = origin[0] + (x - run.advance / 2) * em, origin[1] - y * em
                raster.transform = (scale, 0, 0, -scale, *shift)
                raster.draw_glyph(outlines, glyph)
            plane[0] = np.frombuffer(raster.render().buffer, np.uint8).reshape(height, width)
        return torch.from_numpy(planes) / 255

    def draw(
        self,
        texts: Sequence[str],
        size: tuple[int, int],
        em: float,
        origin: tuple[float, float],
        bolder: tuple[float, float] = (0, 0),
    ) -> Glyphs:
        """Set each text on a (height, width) grid, its stems and bars `bolder` ems thicker."""
        coverage = self.rasterize([self.shape(text) for text in texts], size, em, origin, bolder)
        return Glyphs(coverage, em, origin, tuple(texts))


def subset(font: Font, plan: hb.SubsetInput) -> Font:
    try:
        return Font(hb.subset(font.face, plan).blob.data, name=font.name)
    except RuntimeError as error:
        raise InputError(
            f"{font.name} is damaged: its glyphs cannot be extracted. Use another copy."
        ) from error


@cache
def default_font() -> Font:
    return Font(read_bytes(DEFAULT_FONT), name="The default font")
