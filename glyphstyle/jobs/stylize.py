"""`stylize`: an effect on text or on shapes."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator
from hashlib import sha256
from pathlib import Path

import torch
from PIL import ImageColor
from platformdirs import user_cache_path
from torch import Tensor

from glyphstyle.errors import GlyphstyleError, InputError
from glyphstyle.host import host
from glyphstyle.imaging.filters import Size, over, resize, size_of
from glyphstyle.interface.context import Context, Effort, Method, Reporter
from glyphstyle.interface.tensors import Style
from glyphstyle.jobs.batches import plan_outputs
from glyphstyle.jobs.effects import kept_backdrop, learn_effect, paint_text, tell_if_material
from glyphstyle.jobs.engines import Engine, check_choice, make_context
from glyphstyle.read.examples import read_example
from glyphstyle.read.files import read_bytes
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import default_font
from glyphstyle.read.lettering import as_glyph
from glyphstyle.read.pictures import read_ink, read_picture
from glyphstyle.read.styles import SUFFIX, is_style, read_style
from glyphstyle.read.text import clean_text
from glyphstyle.write.files import check_output, free_name, write_file, write_files
from glyphstyle.write.pictures import encode_picture, picture_format
from glyphstyle.write.styles import encode_style

SIZES = range(8, 4097)
DEFAULT_SIZE = 256

Background = Callable[[Style, Size, float], Tensor]


def stylize(
    style: str | Path,
    text: str | None = None,
    output: str | Path | None = None,
    *,
    glyph: str | Path | None = None,
    font: str | Path | None = None,
    size: int | None = None,
    background: str | Path = "keep",
    method: Method = "auto",
    effort: Effort = "normal",
    engine: str | None = None,
    weights: str | Path | None = None,
    seed: int = 0,
    device: str = "auto",
    reporter: Reporter | None = None,
) -> list[Path]:
    """Put `style`, a picture or a `.gstyle`, on `text` or on the shapes in the picture or folder `glyph`.

    `size` is the em in pixels. `background` is `keep`, `transparent`, a colour or a picture.
    `method`, `effort`, `engine` and `weights` say how a picture is learned.
    """
    if (text is None) == (glyph is None):
        raise InputError("There must be one thing to draw. Give either --text or --glyph.")
    if glyph is not None and (font or size is not None):
        raise InputError("--font and --size apply to text. Leave them out with --glyph.")
    if size is not None and size not in SIZES:
        raise InputError(f"A size of {size} is out of range. Give --size from {SIZES[0]} to {SIZES[-1]}.")
    check_choice("method", method, Method)
    context, source = make_context(device, seed, reporter, effort, method=method), Path(style)
    behind, inputs = _background(str(background)), [source, Path(background)]

    if text is not None:
        face = read_font(font) if font else default_font()
        lines = clean_text(text, face)
        words = re.sub(r"\W+", "-", text).strip("-")[:24] or "text"
        path = Path(output) if output else free_name(Path(f"{source.stem}-{words}.png"))
        picture_format(path)
        check_output(path, inputs)
        effect, painter = _effect(source, engine, weights, context)
        em = size or DEFAULT_SIZE
        layer = paint_text(effect, painter, lines, face, em)
        write_file(path, encode_picture(over(layer, behind(effect, size_of(layer), em)), path))
        return [path]

    plan = plan_outputs(Path(glyph or ""), output, source.stem, inputs)
    for path in plan.values():
        picture_format(path)
    effect, painter = _effect(source, engine, weights, context)

    def results() -> Iterator[tuple[Path, bytes]]:
        for shape, path in context.reporter.track(list(plan.items()), "Painting"):
            glyphs = as_glyph(read_ink(shape).coverage, effect.example["em"])
            layer = painter.paint(effect, glyphs).premultiplied
            yield path, encode_picture(over(layer, behind(effect, size_of(layer), glyphs.em)), path)

    write_files(results())
    return list(plan.values())


def _effect(
    path: Path, name: str | None, weights: str | Path | None, context: Context
) -> tuple[Style, Engine]:
    """The style that `path` holds or shows, and its engine."""
    if not is_style(path):
        engine = Engine(host().engine(name, "effect"), context, weights)
        style = _learned_once(path, engine)
        tell_if_material(style, path, context.reporter)
        return style, engine.painter_of(style)
    style = read_style(path)
    return style, Engine.for_style(style, "effect", context, str(path), name, weights)


def _learned_once(picture: Path, engine: Engine) -> Style:
    """Learn `picture`, unless the cache has it. The cache may be unwritable or damaged, at no harm."""
    key = sha256(read_bytes(picture) + engine.fingerprint().encode()).hexdigest()
    cached = user_cache_path("glyphstyle") / (key + SUFFIX)
    with contextlib.suppress(InputError):
        return read_style(cached)
    style = learn_effect([read_example(picture)], engine)[0]
    with contextlib.suppress(GlyphstyleError):
        write_file(cached, encode_style(style))
    return style


def _background(choice: str) -> Background:
    if choice == "keep":
        return kept_backdrop
    try:
        *rgb, alpha = (0, 0, 0, 0) if choice == "transparent" else ImageColor.getcolor(choice, "RGBA")  # type: ignore[misc]
    except ValueError:
        if not Path(choice).is_file():
            raise InputError(
                f"The background '{choice}' is neither a colour nor a file. "
                "Use keep, transparent, a colour such as '#203040', or a picture."
            ) from None
        picture = read_picture(Path(choice)).premultiplied
        return lambda style, size, em: _cover(picture, size)
    colour = torch.tensor([*rgb, 255]).view(1, 4, 1, 1) / 255 * alpha / 255
    return lambda style, size, em: colour


def _cover(picture: Tensor, size: Size) -> Tensor:
    """The largest middle part of `picture` with the proportions of `size`, at that size."""
    own = size_of(picture)
    zoom = max(wanted / has for wanted, has in zip(size, own, strict=True))
    for axis, wanted, has in zip((2, 3), size, own, strict=True):
        length = max(1, round(wanted / zoom))
        picture = picture.narrow(axis, (has - length) // 2, length)
    return resize(picture, size, "bicubic").clamp(0, 1)
