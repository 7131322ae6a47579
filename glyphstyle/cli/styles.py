"""The commands for ready-made and mixed styles."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import glyphstyle
from glyphstyle.cli.options import (
    Background,
    Brightness,
    Device,
    EffectScale,
    Engine,
    Force,
    Hue,
    Json,
    Quiet,
    Saturation,
    Seed,
    Texture,
    Weights,
)
from glyphstyle.cli.output import call, show


def styles(
    output: Annotated[Path | None, Option("--output", "-o", help="A picture to draw them all in.")] = None,
    text: Annotated[str, Option(help="What to write in that gallery.")] = "字Ag",
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """List the ready-made styles, or draw a gallery of them."""
    found = call(glyphstyle.styles, locals())
    show(asdict(found), [found.gallery] if found.gallery else found.names, as_json)


def mix(
    styles: Annotated[list[str], Argument(help="Styles, each perhaps with a weight, as in gold:2.")],
    output: Annotated[Path | None, Option("--output", "-o", help="The .gstyle file to write.")] = None,
    background: Background = "keep",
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
    """Blend styles, or save one with its adjustments."""
    files = call(glyphstyle.mix, locals())
    show(asdict(files), [files.style, files.preview], as_json)


def exchange(
    first: Annotated[Path, Argument(help="Lettering with an effect on it.")],
    second: Annotated[Path, Argument(help="Lettering with another.")],
    output: Annotated[Path | None, Option("--output", "-o", help="The folder to write to.")] = None,
    engine: Engine = None,
    weights: Weights = None,
    seed: Seed = 0,
    device: Device = "auto",
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Swap the effects of two pictures."""
    paths = call(glyphstyle.exchange, locals())
    show({"pictures": paths}, paths, as_json)
