"""The commands for fonts."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import glyphstyle
from glyphstyle.cli.options import (
    FONT,
    Charset,
    Device,
    Effort,
    Encoding,
    Engine,
    Family,
    Force,
    Json,
    Pairing,
    Quiet,
    Seed,
    Text,
    TextFile,
    Weights,
)
from glyphstyle.cli.output import call, show


def _weight(loss: str) -> object:
    return Option(help=f"The weight of {loss}.", rich_help_panel="Losses")


def font_transfer(
    source: Annotated[str, Argument(help=f"The font whose characters are redrawn: {FONT}")],
    target_samples: Annotated[
        Path,
        Option(help="A folder of glyph pictures or sheets, one sheet, a partial font, or a learned .gstyle."),
    ],
    charset: Charset = None,
    text: Text = None,
    text_file: TextFile = None,
    encoding: Encoding = "utf-8",
    sheet_text: Annotated[str | None, Option(help="The characters in the boxes of a ruled sheet.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .ttf, .otf, .woff2 or .ufo, or a folder for pictures.")
    ] = None,
    format: Annotated[
        str | None, Option(help="Where the name does not say: png, svg, otf and so on.")
    ] = None,
    family: Family = None,
    extend: Annotated[bool, Option("--extend", help="Add to the samples' font only what it lacks.")] = False,
    redo: Annotated[
        str | None, Option(help="Draw these characters, or codes like U+4E00, differently.")
    ] = None,
    relearn: Annotated[
        bool, Option("--relearn", help="Learn from samples added since the last run.")
    ] = False,
    effort: Effort = "normal",
    pairing: Pairing = "auto",
    gan_weight: Annotated[float | None, _weight("L_GAN")] = None,
    const_weight: Annotated[float | None, _weight("L_CONST")] = None,
    tid_weight: Annotated[float | None, _weight("L_TID")] = None,
    tv_weight: Annotated[float | None, _weight("total variation")] = None,
    engine: Engine = None,
    weights: Weights = None,
    seed: Seed = 0,
    device: Device = "auto",
    force: Force = False,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Make a whole font in the letterform of a few samples."""
    made = call(glyphstyle.font_transfer, locals())
    show(asdict(made), [made.font, made.proof], as_json)


def template(
    font: Annotated[str | None, Option(help=f"The source font: {FONT}")] = None,
    count: Annotated[int, Option(help="How many characters; a page holds 56.")] = 224,
    have: Annotated[Path | None, Option(help="Samples that are drawn already.")] = None,
    charset: Charset = None,
    text: Text = None,
    text_file: TextFile = None,
    encoding: Encoding = "utf-8",
    output: Annotated[Path | None, Option("--output", "-o", help="The .pdf or .png to write.")] = None,
    force: Force = False,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Make sheets to draw on, with the characters that teach most."""
    made = call(glyphstyle.template, locals())
    show(asdict(made), made.sheets, as_json)


def proof(
    font: Annotated[str, Argument(help=f"The font to check: {FONT}")],
    source: Annotated[
        str | None, Option(help="The font to compare with.", show_default="the bundled one")
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="The .html page to write.")] = None,
    engine: Engine = None,
    weights: Weights = None,
    device: Device = "auto",
    force: Force = False,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Show every glyph of a font on one page, the most doubtful first."""
    made = call(glyphstyle.proof, locals())
    show(asdict(made), [made.page], as_json)
