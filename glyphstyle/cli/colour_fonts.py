"""The commands that put an effect on a whole set of characters."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

import glyphstyle
from glyphstyle.cli.options import (
    FONT,
    Brightness,
    Charset,
    Device,
    EffectScale,
    Encoding,
    Engine,
    Family,
    Force,
    Hue,
    Json,
    Quiet,
    Saturation,
    Seed,
    Style,
    Text,
    TextFile,
    Texture,
    Weights,
)
from glyphstyle.cli.output import call, show

Font = Annotated[str | None, Option(help=f"The shapes: {FONT}", show_default="the bundled font")]
Size = Annotated[int, Option(help="Pixels to the em.")]


def color_font(
    style: Style,
    font: Font = None,
    charset: Charset = None,
    text: Text = None,
    text_file: TextFile = None,
    encoding: Encoding = "utf-8",
    output: Annotated[Path | None, Option("--output", "-o", help="The .ttf to write.")] = None,
    size: Size = 128,
    tables: Annotated[str, Option(help="svg, sbix, or both.")] = "svg,sbix",
    family: Family = None,
    hue: Hue = 0,
    saturation: Saturation = 1,
    brightness: Brightness = 1,
    effect_scale: EffectScale = 1,
    texture: Texture = 1,
    engine: Engine = None,
    weights: Weights = None,
    seed: Seed = 0,
    device: Device = "auto",
    force: Force = False,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Make an effect into a colour font that can be installed."""
    made = call(glyphstyle.color_font, locals())
    show(asdict(made), [made.font], as_json)


def atlas(
    style: Style,
    font: Font = None,
    charset: Charset = None,
    text: Text = None,
    text_file: TextFile = None,
    encoding: Encoding = "utf-8",
    output: Annotated[Path | None, Option("--output", "-o", help="The .fnt to write.")] = None,
    size: Size = 64,
    padding: Annotated[int, Option(help="Clear pixels around each glyph.")] = 1,
    page_size: Annotated[int, Option(help="The most pixels along a page's side.")] = 2048,
    hue: Hue = 0,
    saturation: Saturation = 1,
    brightness: Brightness = 1,
    effect_scale: EffectScale = 1,
    texture: Texture = 1,
    engine: Engine = None,
    weights: Weights = None,
    seed: Seed = 0,
    device: Device = "auto",
    force: Force = False,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Pack an effect's glyphs into pages with a BMFont file, for game engines."""
    made = call(glyphstyle.atlas, locals())
    show(asdict(made), [made.fnt, made.xml, *made.pages], as_json)
