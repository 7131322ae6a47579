"""The commands for engines."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from rich.console import Console
from typer import Argument, Option
lazy from rich.table import Table

import glyphstyle
from glyphstyle.cli.options import (
    Charset,
    Device,
    Effort,
    Encoding,
    Engine,
    Force,
    Json,
    Method,
    Pairing,
    Quiet,
    Seed,
    Text,
    TextFile,
    Weights,
)
from glyphstyle.cli.output import call, show


def train(
    engine: Annotated[
        str | None, Argument(help="tetgan-effects, unpaired-font-transfer, or a plugin's engine.")
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="The folder to keep the run in.")] = None,
    config: Annotated[Path | None, Option(help="A TOML file of settings, which options override.")] = None,
    fonts: Annotated[
        list[Path] | None, Option(help="A font, a folder or a .txt list to train on. Repeatable.")
    ] = None,
    sources: Annotated[
        list[Path] | None, Option(help="For letterforms: one source font, or one for each.")
    ] = None,
    pairs: Annotated[
        list[Path] | None, Option(help="For effects: a folder of them, laid out like TE141K. Repeatable.")
    ] = None,
    weights: Annotated[Path | None, Option(help="Weights to start from.")] = None,
    steps: Annotated[int | None, Option(help="Steps in all.", show_default="the engine's")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with the folder's run.")] = False,
    seed: Annotated[int | None, Option(help="The same seed gives the same result.", show_default="0")] = None,
    device: Device = "auto",
    force: Force = False,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Train an engine's networks."""
    trained = call(glyphstyle.train, locals())
    show(asdict(trained), [trained.weights], as_json)


def evaluate(
    truth: Annotated[str, Argument(help="A designer's font, or a folder of effects laid out like TE141K.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="The sheet, or the blind test's .html.")
    ] = None,
    source: Annotated[
        str | None, Option(help="The font to start from.", show_default="the bundled one")
    ] = None,
    made: Annotated[str | None, Option(help="A finished font to score, instead of learning one.")] = None,
    samples: Annotated[int, Option(help="How many of the font's characters to learn from.")] = 200,
    count: Annotated[int, Option(help="How many other glyphs to compare.")] = 200,
    charset: Charset = None,
    text: Text = None,
    text_file: TextFile = None,
    encoding: Encoding = "utf-8",
    turing: Annotated[bool, Option("--turing", help="Also write a blind test for a person to take.")] = False,
    method: Method = "auto",
    pairing: Pairing = "auto",
    effort: Effort = "normal",
    engine: Engine = None,
    weights: Weights = None,
    seed: Seed = 0,
    device: Device = "auto",
    force: Force = False,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Score an engine against a designer's own work."""
    found = call(glyphstyle.evaluate, locals())
    rows = [f"{name:12}{value:9.4f}" for name, value in found.scores.items()]
    show(
        asdict(found),
        [f"{'glyphs':12}{found.glyphs:4}", *rows, *filter(None, [found.sheet, found.page])],
        as_json,
    )


def plugins(as_json: Json = False) -> None:
    """List the engines and font formats."""
    installed = glyphstyle.plugins()
    rows = [{"name": e.name, "kind": e.kind, "summary": e.summary} for e in installed.engines]
    if as_json:
        show(asdict(installed) | {"engines": rows}, [], as_json)
        return
    table = Table("Engine", "Kind", "What it does", box=None, pad_edge=False)
    table.columns[0].no_wrap = True
    for row in rows:
        table.add_row(*row.values())
    Console(markup=False, highlight=False).print(
        table, f"\nFont formats: {', '.join(installed.font_formats)}"
    )
