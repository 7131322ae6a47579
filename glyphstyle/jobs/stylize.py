"""`stylize`: an effect on text or on shapes."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.imaging.filters import over, size_of
from glyphstyle.interface.context import Align, Effort, Method, Reporter
from glyphstyle.jobs.batches import plan_outputs, spread_out
from glyphstyle.jobs.engines import check_choice, make_context
from glyphstyle.jobs.lettering import AIR, SpriteMaker, characters_of, check_set, check_size, paint_text
from glyphstyle.jobs.open_style import open_style
from glyphstyle.jobs.painter import Painter
from glyphstyle.read.files import read_text
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import Font, default_font
from glyphstyle.read.headlines import Layout, laid_out, lines_of, with_fallbacks
from glyphstyle.read.lettering import as_glyph
from glyphstyle.read.looks import Look, read_background
from glyphstyle.read.pictures import read_ink
from glyphstyle.write.files import check_output, free_name, write_file, write_files
from glyphstyle.write.pictures import encode_picture, picture_format

DEFAULT_SIZE, LARGEST_SIZE = 256, 4096


def stylize(
    style: str | Path,
    text: str | None = None,
    output: str | Path | None = None,
    *,
    text_file: str | Path | None = None,
    encoding: str = "utf-8",
    glyph: str | Path | None = None,
    each: bool = False,
    charset: str | None = None,
    font: str | Path | Sequence[str | Path] | None = None,
    size: int | None = None,
    align: Align = "center",
    tracking: float | None = None,
    line_height: float = 1.25,
    vertical: bool = False,
    background: str | Path = "keep",
    hue: float = 0,
    saturation: float = 1,
    brightness: float = 1,
    effect_scale: float = 1,
    texture: float = 1,
    method: Method = "auto",
    effort: Effort = "normal",
    engine: str | None = None,
    weights: str | Path | None = None,
    seed: int = 0,
    device: str = "auto",
    reporter: Reporter | None = None,
) -> list[Path]:
    """Put `style`, a name, a picture or a `.gstyle`, on text or on the picture or folder `glyph`.

    `size` is the em in pixels. Later fonts draw what earlier ones lack. With `each`, every character
    gets a picture of its own. `background` is `keep`, `transparent`, a colour or a picture.
    `method`, `effort`, `engine` and `weights` say how a picture is learned.
    """
    layout = Layout(align, tracking, line_height, vertical)
    look = Look(hue, saturation, brightness, effect_scale, texture)
    if sum(given is not None for given in (text, text_file, glyph, charset)) != 1:
        raise InputError(
            "There must be one thing to draw. Give either --text, --text-file, --charset or --glyph."
        )
    if glyph is not None and (font or size is not None or each or layout != Layout()):
        raise InputError(
            "--font, --size and the options that set text do not apply. Leave them out with --glyph."
        )
    if charset is not None and not each:
        raise InputError("A character set is not one text. Add --each for a picture of each character.")
    check_size(em := DEFAULT_SIZE if size is None else size, LARGEST_SIZE)
    check_choice("method", method, Method)
    context, name = make_context(device, seed, reporter, effort, method=method), Path(style).stem
    behind, inputs = read_background(background), [Path(style), Path(background)]
    fonts = [read_font(one) for one in ([font] if isinstance(font, str | Path) else font or ())] or [
        default_font()
    ]

    def opened() -> Painter:
        return open_style(style, context, engine, weights, look, behind)

    if glyph is not None:
        plan = plan_outputs(Path(glyph), output, name, inputs)
        for path in plan.values():
            picture_format(path)
        write_files(_shapes(opened(), plan))
        return list(plan.values())
    if each:
        characters = characters_of(fonts[0], charset, text, text_file, encoding, context.reporter)
        check_set(len(characters), em)
        folder = Path(output) if output else free_name(Path(f"{name}-glyphs"))
        paths = {folder / f"U+{ord(c):04X}.png": fonts[0].glyph_id(c) for c in characters}
        for path in paths:
            check_output(path, inputs)
        write_files(_characters(opened(), fonts[0], paths, em))
        return list(paths)
    lines = lines_of(read_text(Path(text_file), encoding) if text_file else text or "")
    fonts = with_fallbacks(lines, fonts, context.reporter)
    words = re.sub(r"\W+", "-", " ".join(lines)).strip("-")[:24] or "text"
    path = Path(output) if output else free_name(Path(f"{name}-{words}.png"))
    picture_format(path)
    check_output(path, inputs)
    laid_out(lines, fonts, layout, em, AIR)  # what is too large in any style is refused before one is learned
    painter = opened()
    write_file(path, _encoded(paint_text(painter, lines, em, fonts, layout), painter, em, path))
    return [path]


def _encoded(layer: Tensor, painter: Painter, em: float, path: Path) -> bytes:
    return encode_picture(over(layer, painter.backdrop(size_of(layer), em)), path)


def _shapes(painter: Painter, plan: dict[Path, Path]) -> Iterator[tuple[Path, bytes]]:
    for shape, path in painter.context.reporter.track(list(plan.items()), "Painting"):
        glyph = as_glyph(read_ink(shape).coverage, painter.style.example["em"])
        yield path, _encoded(painter.paint(glyph), painter, glyph.em, path)


def _characters(
    painter: Painter, font: Font, paths: dict[Path, int], em: int
) -> Iterator[tuple[Path, bytes]]:
    """All of one height, with their baselines level."""
    boxes = {glyph: font.bounds(font.alone(glyph)) or (0, 0, 0, 0) for glyph in paths.values()}
    bottom, top = min(box[1] for box in boxes.values()), max(box[3] for box in boxes.values())
    maker = SpriteMaker(painter, font, font, em)

    def picture(path: Path) -> bytes:
        left, _, right, _ = boxes[glyph := paths[path]]
        sprite = maker(glyph, (min(left, 0), bottom, max(right, font.alone(glyph).advance), top))
        return _encoded(sprite.layer, painter, em, path)

    return zip(paths, spread_out(picture, [*paths], painter.context, "Painting"), strict=True)
