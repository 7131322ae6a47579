"""`atlas`: an effect as packed pages and a BMFont file, for game engines."""

import io
import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import uharfbuzz as hb
from PIL import Image

from glyphstyle.errors import InputError
from glyphstyle.imaging.filters import size_of
from glyphstyle.interface.context import Reporter
from glyphstyle.interface.tensors import Painted
from glyphstyle.jobs.batches import spread_out
from glyphstyle.jobs.engines import make_context
from glyphstyle.jobs.lettering import SpriteMaker, characters_of, check_set, check_size
from glyphstyle.jobs.open_style import open_style
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import Font, default_font
from glyphstyle.read.looks import Look
from glyphstyle.read.text import is_wide
from glyphstyle.write.bmfont import Description, Row, plain
from glyphstyle.write.files import check_output, free_name, write_files
from glyphstyle.write.packing import pack

LARGEST_SIZE, LARGEST_PAGE, WIDEST_PADDING = 1024, 8192, 64
MOST_PIXELS = 1_000_000_000
MOST_KERNED = 600  # characters whose pairs are listed


@dataclass(frozen=True)
class Atlas:
    fnt: Path
    xml: Path
    pages: list[Path]
    characters: str
    fill: float
    """The share of the pages that the glyphs take, with their padding."""


def atlas(
    style: str | Path,
    output: str | Path | None = None,
    *,
    font: str | Path | None = None,
    charset: str | None = None,
    text: str | None = None,
    text_file: str | Path | None = None,
    encoding: str = "utf-8",
    size: int = 64,
    padding: int = 1,
    page_size: int = 2048,
    hue: float = 0,
    saturation: float = 1,
    brightness: float = 1,
    effect_scale: float = 1,
    texture: float = 1,
    engine: str | None = None,
    weights: str | Path | None = None,
    force: bool = False,
    seed: int = 0,
    device: str = "auto",
    reporter: Reporter | None = None,
) -> Atlas:
    """Put `style` on the characters of `font`, `size` pixels to the em, on pages up to `page_size` a side.

    One of `charset`, `text` and `text_file` may choose the characters; otherwise all are drawn.
    """
    check_size(size, LARGEST_SIZE)
    if not (0 <= padding <= WIDEST_PADDING and 16 <= page_size <= LARGEST_PAGE):
        raise InputError(
            f"Keep --padding from 0 to {WIDEST_PADDING}, and --page-size from 16 to {LARGEST_PAGE}."
        )
    look = Look(hue, saturation, brightness, effect_scale, texture)
    context = make_context(device, seed, reporter)
    face = read_font(font) if font else default_font()
    path = Path(output) if output else free_name(Path(f"{Path(style).stem}.fnt"), _taken)
    if path.suffix.lower() not in (".fnt", ".xml"):
        raise InputError(f"{path} would hold a BMFont description. End it in .fnt.")
    fnt, xml, inputs = path.with_suffix(".fnt"), path.with_suffix(".xml"), [Path(style)]
    for file in fnt, xml, _page(path, 0):
        check_output(file, inputs, replace=force)
    characters = characters_of(face, charset, text, text_file, encoding, context.reporter)
    check_set(len(characters), size, MOST_PIXELS)
    maker = SpriteMaker(open_style(style, context, engine, weights, look), face, face, size)

    def cell(character: str) -> tuple[bytes, int, int, int, int]:
        sprite = maker(face.glyph_id(character)).trimmed()
        height, width = size_of(sprite.layer)
        if max(height, width) + 2 * padding > page_size:
            raise InputError(
                f"{character} does not fit on a page. Give a larger --page-size or a smaller --size."
            )
        pixels = (255 * Painted.from_premultiplied(sprite.layer).rgba[0]).round().byte().permute(1, 2, 0)
        return zlib.compress(pixels.numpy().tobytes(), 1), sprite.left, sprite.top, width, height

    cells = list(spread_out(cell, characters, context, "Painting"))
    sizes = [(width + 2 * padding, height + 2 * padding) for *_, width, height in cells]
    packing = pack(sizes, page_size)
    pages = [_page(path, number) for number in range(packing.pages)]
    for file in pages:
        check_output(file, inputs, replace=force)

    def page(number: int) -> bytes:
        picture = Image.new("RGBA", (packing.width, packing.height))
        for (pixels, _, _, *shape), (on, x, y) in zip(cells, packing.places, strict=True):
            if on == number:
                picture.paste(
                    Image.frombytes("RGBA", (shape[0], shape[1]), zlib.decompress(pixels)),
                    (x + padding, y + padding),
                )
        picture.save(file := io.BytesIO(), "PNG", compress_level=3)
        return file.getvalue()

    shaper = hb.Font(face.face)
    shaper.scale = size, size
    line, spaces = shaper.get_font_extents("ltr"), [c for c in " \xa0\u3000" if c in face.characters]
    chars = [
        _char(shaper, c, x, y, *shape, left - padding, line.ascender + top - padding, on)
        for c, (_, left, top, _, _), shape, (on, x, y) in zip(
            characters, cells, sizes, packing.places, strict=True
        )
    ]
    description = Description(
        {
            "face": f"{face.family} {Path(style).stem}", "size": size, "bold": 0, "italic": 0, "charset": "",
            "unicode": 1, "stretchH": 100, "smooth": 1, "aa": 1, "padding": ",".join([str(padding)] * 4),
            "spacing": "0,0", "outline": 0,
        },
        {
            "lineHeight": line.ascender - line.descender + line.line_gap, "base": line.ascender,
            "scaleW": packing.width, "scaleH": packing.height, "pages": len(pages), "packed": 0,
            "alphaChnl": 0, "redChnl": 0, "greenChnl": 0, "blueChnl": 0,
        },
        [{"id": number, "file": file.name} for number, file in enumerate(pages)],
        sorted([*chars, *(_char(shaper, c, *[0] * 7) for c in spaces)], key=lambda row: row["id"]),
        list(_kernings(face, shaper, [*characters, *spaces])),
    )  # fmt: skip
    pictures = ((pages[n], page(n)) for n in context.reporter.track(range(len(pages)), "Writing the pages"))
    write_files(chain(pictures, [(fnt, description.as_text()), (xml, description.as_xml())]))
    fill = sum(map(math.prod, sizes)) / (len(pages) * packing.width * packing.height)
    return Atlas(fnt, xml, pages, "".join(characters), round(fill, 3))


def _page(path: Path, number: int) -> Path:
    return path.with_name(f"{plain(path.stem)}_{number}.png")


def _taken(path: Path) -> bool:
    return any(file.exists() for file in (path, path.with_suffix(".xml"), _page(path, 0)))


def _char(shaper: hb.Font, character: str, *numbers: int) -> Row:
    *place, page = numbers
    advance = shaper.get_glyph_h_advance(shaper.get_nominal_glyph(ord(character)))
    placed = dict(zip(("x", "y", "width", "height", "xoffset", "yoffset"), place, strict=True))
    return {"id": ord(character), **placed, "xadvance": advance, "page": page, "chnl": 15}


def _kernings(font: Font, shaper: hb.Font, characters: Sequence[str]) -> Iterator[Row]:
    """As HarfBuzz sets each pair at this size. Ideographs and Hangul are not kerned."""
    kerned = sorted(c for c in characters if not is_wide(c) or "\u3041" <= c <= "\u30ff")[:MOST_KERNED]
    buffer, features = hb.Buffer(), dict.fromkeys(("liga", "clig", "calt", "locl"), False)
    for first in kerned:
        alone = shaper.get_glyph_h_advance(font.glyph_id(first))
        for second in kerned:
            buffer.clear_contents()
            buffer.add_str(first + second)
            buffer.guess_segment_properties()
            hb.shape(shaper, buffer, features)
            places = buffer.glyph_positions
            spacing = buffer.direction == "ltr" and len(places) == 2 and places[1].x_advance
            if spacing and (amount := places[0].x_advance + places[1].x_offset - alone):
                yield {"first": ord(first), "second": ord(second), "amount": amount}
