"""`color-font`: an effect as a font that can be installed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from glyphstyle.errors import InputError
from glyphstyle.imaging.filters import size_of
from glyphstyle.interface.context import Reporter
from glyphstyle.jobs.batches import spread_out
from glyphstyle.jobs.engines import make_context
from glyphstyle.jobs.font_output import choose_family
from glyphstyle.jobs.lettering import SpriteMaker, characters_of, check_set, check_size
from glyphstyle.jobs.open_style import open_style
from glyphstyle.learning.ranks import led
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import default_font
from glyphstyle.read.looks import Look
from glyphstyle.write.colour_fonts import TABLES, Bitmap, encode_colour_font
from glyphstyle.write.files import check_output, free_name, write_file
from glyphstyle.write.fonts import cut
from glyphstyle.write.palettes import Palette

LARGEST_SIZE = 1024
TRIED = 16  # glyphs from which the palette is chosen and the size is told
COLOURS = (255, 160, 112, 80, 56, 40)  # fewer are used while a table would be larger than it should
TABLE_BYTES, MOST_BYTES = 27_500_000, 1_000_000_000
LARGE = 300  # glyphs


@dataclass(frozen=True)
class ColorFont:
    font: Path
    characters: str
    colours: int


@led
def color_font(
    style: str | Path,
    output: str | Path | None = None,
    *,
    font: str | Path | None = None,
    charset: str | None = None,
    text: str | None = None,
    text_file: str | Path | None = None,
    encoding: str = "utf-8",
    size: int = 128,
    tables: str | Sequence[str] = "svg,sbix",
    family: str | None = None,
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
) -> ColorFont:
    """Put `style` on the characters of `font`, as pictures `size` pixels to the em.

    One of `charset`, `text` and `text_file` may choose the characters; otherwise all are drawn.
    """
    check_size(size, LARGEST_SIZE)
    kinds = dict.fromkeys(
        name.strip().lower() for name in (tables.split(",") if isinstance(tables, str) else tables)
    )
    if not kinds or kinds.keys() - TABLES.keys():
        raise InputError(f"There is no colour table '{tables}'. Give --tables some of: {','.join(TABLES)}.")
    look = Look(hue, saturation, brightness, effect_scale, texture)
    context = make_context(device, seed, reporter)
    whole = read_font(font) if font else default_font()
    path = Path(output) if output else free_name(Path(f"{Path(style).stem}.ttf"))
    if path.suffix.lower() != ".ttf":
        raise InputError(f"{path} would hold a TrueType font. End it in .ttf.")
    check_output(path, [Path(whole.name)], replace=force)
    name = choose_family(family, path, whole, extending=False)
    characters = characters_of(whole, charset, text, text_file, encoding, context.reporter)
    check_set(len(characters), size)
    source = cut(whole, characters)
    glyphs = [glyph for glyph in range(1, source.face.glyph_count) if source.bounds(source.alone(glyph))]
    if not glyphs:
        raise InputError(f"{whole.name} draws nothing for these characters. Name another font with --font.")
    maker = SpriteMaker(open_style(style, context, engine, weights, look), whole, source, size)

    samples = [maker(glyph).trimmed().layer for glyph in glyphs[:: -(-len(glyphs) // TRIED)]]
    for count in COLOURS:
        palette = Palette(samples, count)
        expected = sum(len(palette.encode(layer)) for layer in samples) * len(glyphs) / len(samples)
        if expected <= TABLE_BYTES:
            break
    about = f"{len(glyphs):,} glyphs will take about {expected * len(kinds) / 1e6:,.0f} MB"
    if expected * len(kinds) > MOST_BYTES:
        raise InputError(f"{about}. Choose fewer with --charset, or a smaller --size.")
    if len(glyphs) > LARGE:
        context.reporter.note(f"{about}, in {count} colours.")

    painted = spread_out(partial(_bitmap, maker, palette), glyphs, context, "Painting")
    bitmaps = dict(zip(glyphs, painted, strict=True))
    write_file(path, encode_colour_font(source, bitmaps, size, kinds, name))
    return ColorFont(path, "".join(characters), count)


def _bitmap(maker: SpriteMaker, palette: Palette, glyph: int) -> Bitmap:
    sprite = maker(glyph).trimmed()
    return Bitmap(palette.encode(sprite.layer), sprite.left, sprite.top, *size_of(sprite.layer)[::-1])
