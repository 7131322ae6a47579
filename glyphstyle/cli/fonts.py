"""The commands for fonts."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import glyphstyle
from glyphstyle.cli.options import Device, Effort, Engine, Force, Json, Quiet, Seed, Weights
from glyphstyle.cli.output import reporting, show
from glyphstyle.interface.context import Pairing


def _weight(loss: str) -> object:
    return Option(help=f"The weight of {loss}.", rich_help_panel="Losses")


def font_transfer(
    source: Annotated[
        str, Argument(help="The font whose characters are redrawn; FILE#N for a face of a collection.")
    ],
    target_samples: Annotated[
        Path, Option(help="A folder of glyph pictures, a partial font, or a learned .gstyle.")
    ],
    charset: Annotated[str | None, Option(help="Draw only this set: ascii, gb2312, gbk or big5.")] = None,
    text: Annotated[str | None, Option(help="Draw only these characters.")] = None,
    text_file: Annotated[Path | None, Option(help="Draw only the characters of this UTF-8 file.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="The .ttf or .woff2 font to write.")] = None,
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
            pairing=pairing, gan_weight=gan_weight, const_weight=const_weight, tid_weight=tid_weight,
            tv_weight=tv_weight, engine=engine, weights=weights, force=force, seed=seed, device=device,
            reporter=reporter,
        )  # fmt: skip
    show(asdict(made), [made.font, made.proof], as_json)
