"""Fonts: opening them, shaping text and drawing glyphs."""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import torch
import uharfbuzz as hb
from fontTools.ttLib import TTFont
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.interface.tensors import Glyphs
from glyphstyle.read.files import read_bytes, read_text
from glyphstyle_weights import DEFAULT_FONT

SUFFIXES = {".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"}


@dataclass(frozen=True)
class Run:
    """Placed glyphs. Lengths are in ems from the start of the baseline, y upward."""

    glyphs: tuple[tuple[int, float, float], ...]
    """Glyph id, x, y."""
    advance: float


class Font:
    """One face of a font file."""

    def __init__(self, data: bytes, index: int = 0, name: str = "the font") -> None:
        self.data, self.index, self.name = data, index, name
        self.face = hb.Face(hb.Blob(data), index)
        self.units: int = self.face.upem
        self.shaper = hb.Font(self.face)

    @cached_property
    def characters(self) -> frozenset[str]:
        return frozenset(map(chr, self.face.unicodes))

    @property
    def family(self) -> str:
        return self.face.get_name(hb.OTNameIdPredefined.FONT_FAMILY) or ""

    def glyph_id(self, character: str) -> int:
        """0 where the font lacks it."""
        return self.shaper.get_nominal_glyph(ord(character)) or 0

    def shape(self, text: str, tracking: float = 0) -> Run:
        """Set one line, with `tracking` ems more after each glyph that advances."""
        buffer = hb.Buffer()
        buffer.add_str(text)
        buffer.guess_segment_properties()
        buffer.language = "und"  # not the machine's locale, which would choose regional forms
        hb.shape(self.shaper, buffer)
        placed, pen = [], 0
        for info, at in zip(buffer.glyph_infos, buffer.glyph_positions or [], strict=True):
            placed.append((info.codepoint, (pen + at.x_offset) / self.units, at.y_offset / self.units))
            pen += at.x_advance + (tracking * self.units if at.x_advance else 0)
        return Run(tuple(placed), pen / self.units)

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


def read_font(name: str | Path) -> Font:
    """Open `FILE`, or `FILE#N` for face N of a collection, whose default is its Simplified Chinese face."""
    path, index = Path(name), None
    if not path.exists() and (match := re.fullmatch(r"(.+)#(\d+)", str(name))):
        path, index = Path(match[1]), int(match[2])
    data = _unpacked(path)
    faces = [Font(data, number, str(path)) for number in range(hb.Face(hb.Blob(data)).count)]
    if index is None:
        index = next((face.index for face in faces if re.search(r"\b(SC|CN)\b", face.family)), 0)
    if index >= len(faces):
        raise InputError(f"{path} has no face {index}. Choose one from 0 to {len(faces) - 1}.")
    if not faces[index].characters or not {"glyf", "CFF ", "CFF2"} & set(faces[index].face.table_tags):
        raise InputError(f"{path} has no outlines mapped to Unicode characters. Use another font.")
    return faces[index]


@cache
def default_font() -> Font:
    return Font(read_bytes(DEFAULT_FONT), name="The default font")


def _unpacked(path: Path) -> bytes:
    """The file as HarfBuzz reads it. HarfBuzz takes a cut table for an empty one, so fontTools checks."""
    data = read_bytes(path)
    try:
        font = TTFont(io.BytesIO(data), fontNumber=0, lazy=True, recalcBBoxes=False, recalcTimestamp=False)
        if font.flavor:
            font.flavor, plain = None, io.BytesIO()
            font.save(plain)
            return plain.getvalue()
        if any(table.offset + table.length > len(data) for table in font.reader.tables.values()):
            raise EOFError
    except Exception as error:  # fontTools raises whatever its parsers run into
        raise InputError(
            f"{path} is damaged or is not a font. Use a whole TTF, OTF, TTC, WOFF or WOFF2 file."
        ) from error
    return data


def read_fonts(paths: Sequence[str | Path]) -> list[Font]:
    """Open font files, all the fonts below folders, and those that `.txt` files list a line each."""
    files = []
    for path in map(Path, paths):
        if path.is_dir():
            found = sorted(file for file in path.rglob("*") if file.suffix.lower() in SUFFIXES)
        elif path.suffix == ".txt":
            lines = map(str.strip, read_text(path).splitlines())
            found = [path.parent / line for line in lines if line and not line.startswith("#")]
        else:
            found = [path]
        if not found:
            raise InputError(f"{path} holds no fonts. Name font files, or a folder or a list of them.")
        files += found
    fonts = {file: read_font(file) for file in dict.fromkeys(files)}
    return [fonts[file] for file in files]
