"""The commands for text effects."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import glyphstyle
from glyphstyle.cli.options import Device, Effort, Engine, Force, Json, Method, Quiet, Seed, Weights
from glyphstyle.cli.output import reporting, show

SCRIBBLE = "Red strokes on the lettering and blue ones off it, to correct what is found."


def stylize(
    style: Annotated[Path, Option(help="A picture of an effect, or a .gstyle file.")],
    text: Annotated[str | None, Option(help="What to write.")] = None,
    glyph: Annotated[
        Path | None, Option(help="A picture of a shape, or a folder of them, instead of text.")
    ] = None,
    font: Annotated[str | None, Option(help="A font file or an installed family.")] = None,
    size: Annotated[int | None, Option(help="Pixels to the em.", show_default="256")] = None,
    background: Annotated[str, Option(help="keep, transparent, a colour or a picture.")] = "keep",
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
    with reporting(quiet) as reporter:
        paths = glyphstyle.stylize(
            style, text, output, glyph=glyph, font=font, size=size, background=background, method=method,
            effort=effort, engine=engine, weights=weights, seed=seed, device=device, reporter=reporter,
        )  # fmt: skip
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
    with reporting(quiet) as reporter:
        files = glyphstyle.learn_style(
            pictures, output, mask=mask, scribble=scribble, method=method, effort=effort, engine=engine,
            weights=weights, force=force, seed=seed, device=device, reporter=reporter,
        )  # fmt: skip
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
    with reporting(quiet) as reporter:
        paths = glyphstyle.destylize(
            picture,
            output,
            scribble=scribble,
            engine=engine,
            weights=weights,
            device=device,
            reporter=reporter,
        )
    show({"pictures": paths}, paths, as_json)
