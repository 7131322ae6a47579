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
    Engine,
    Family,
    Force,
    Json,
    Quiet,
    Seed,
    Text,
    TextFile,
    Weights,
)
from glyphstyle.cli.output import reporting, show
from glyphstyle.interface.context import Pairing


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
    pairing: Annotated[Pairing, Option(help="How samples are matched with the source's glyphs.")] = "auto",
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
    with reporting(quiet) as reporter:
        made = glyphstyle.font_transfer(
            source, target_samples, output, charset=charset, text=text, text_file=text_file, effort=effort,
            sheet_text=sheet_text, format=format, family=family, extend=extend, redo=redo, relearn=relearn,
            pairing=pairing, gan_weight=gan_weight, const_weight=const_weight, tid_weight=tid_weight,
            tv_weight=tv_weight, engine=engine, weights=weights, force=force, seed=seed, device=device,
            reporter=reporter,
        )  # fmt: skip
    show(asdict(made), [made.font, made.proof], as_json)


def template(
    font: Annotated[str | None, Option(help=f"The source font: {FONT}")] = None,
    count: Annotated[int, Option(help="How many characters; a page holds 56.")] = 224,
    have: Annotated[Path | None, Option(help="Samples that are drawn already.")] = None,
    charset: Charset = None,
    text: Text = None,
    text_file: TextFile = None,
    output: Annotated[Path | None, Option("--output", "-o", help="The .pdf or .png to write.")] = None,
    force: Force = False,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Make sheets to draw on, with the characters that teach most."""
    with reporting(quiet) as reporter:
        made = glyphstyle.template(
            output, font=font, count=count, have=have, charset=charset, text=text, text_file=text_file,
            force=force, reporter=reporter,
        )  # fmt: skip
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
    with reporting(quiet) as reporter:
        made = glyphstyle.proof(
            font,
            output,
            source=source,
            engine=engine,
            weights=weights,
            force=force,
            device=device,
            reporter=reporter,
        )
    show(asdict(made), [made.page], as_json)
