"""The commands for text effects."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import glyphstyle
from glyphstyle.cli.options import (
    FONT,
    Background,
    Brightness,
    Charset,
    Device,
    EffectScale,
    Effort,
    Encoding,
    Engine,
    Force,
    Hue,
    Json,
    Method,
    Quiet,
    Saturation,
    Seed,
    Style,
    Texture,
    Weights,
)
from glyphstyle.cli.output import call, show
from glyphstyle.interface.context import Align

SCRIBBLE = "Red strokes on the lettering and blue ones off it, to correct what is found."


def stylize(
    style: Style,
    text: Annotated[str | None, Option(help="What to write.")] = None,
    text_file: Annotated[Path | None, Option(help="A file with what to write.")] = None,
    encoding: Encoding = "utf-8",
    glyph: Annotated[
        Path | None, Option(help="A picture of a shape, or a folder of them, instead of text.")
    ] = None,
    each: Annotated[bool, Option("--each", help="Write a picture of each character to a folder.")] = False,
    charset: Charset = None,
    font: Annotated[list[str] | None, Option(help=f"The font, and again for a fallback: {FONT}")] = None,
    size: Annotated[int | None, Option(help="Pixels to the em.", show_default="256")] = None,
    align: Annotated[Align, Option(help="Of lines; left is the top of a column.")] = "center",
    tracking: Annotated[float | None, Option(help="Ems added between letters.")] = None,
    line_height: Annotated[float, Option(help="Ems from one line to the next.")] = 1.25,
    vertical: Annotated[bool, Option("--vertical", help="Set columns, from the right.")] = False,
    background: Background = "keep",
    hue: Hue = 0,
    saturation: Saturation = 1,
    brightness: Brightness = 1,
    effect_scale: EffectScale = 1,
    texture: Texture = 1,
    output: Annotated[Path | None, Option("--output", "-o", help="The picture or folder to write.")] = None,
    method: Method = "auto",
    effort: Effort = "normal",
    engine: Engine = None,
    weights: Weights = None,
    seed: Seed = 0,
    device: Device = "auto",
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Put an effect on text or on shapes."""
    paths = call(glyphstyle.stylize, locals())
    show({"pictures": paths}, paths, as_json)


def learn_style(
    pictures: Annotated[list[Path], Argument(help="Lettering with the effect on it.")],
    mask: Annotated[
        list[Path] | None, Option(help="The same lettering, plain: once for each picture.")
    ] = None,
    scribble: Annotated[list[Path] | None, Option(help=f"{SCRIBBLE} Once for each picture.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="The .gstyle file to write.")] = None,
    method: Method = "auto",
    effort: Effort = "normal",
    engine: Engine = None,
    weights: Weights = None,
    seed: Seed = 0,
    device: Device = "auto",
    force: Force = False,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Learn an effect from a picture, and save it with a preview."""
    files = call(glyphstyle.learn_style, locals())
    show(asdict(files), [files.style, files.preview], as_json)


def destylize(
    picture: Annotated[Path, Argument(help="Lettering with an effect on it, or a folder of such pictures.")],
    scribble: Annotated[Path | None, Option(help=SCRIBBLE)] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="The picture, .svg or folder to write.")
    ] = None,
    engine: Engine = None,
    weights: Weights = None,
    device: Device = "auto",
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Recover the plain lettering from under an effect."""
    paths = call(glyphstyle.destylize, locals())
    show({"pictures": paths}, paths, as_json)
