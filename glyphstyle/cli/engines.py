"""The commands for engines."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from rich.console import Console
from typer import Argument, Option

import glyphstyle
from glyphstyle.cli.options import Device, Force, Json, Quiet, Seed
from glyphstyle.cli.output import reporting, show


def train(
    engine: Annotated[str, Argument(help="tetgan-effects, unpaired-font-transfer, or a plugin's engine.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="The folder for weights and checkpoint.")
    ] = None,
    fonts: Annotated[
        list[Path] | None, Option(help="A font, a folder or a .txt list to train on. Repeatable.")
    ] = None,
    sources: Annotated[
        list[Path] | None, Option(help="For letterforms: one source font, or one for each.")
    ] = None,
    steps: Annotated[int | None, Option(help="Steps in all.", show_default="as the shipped weights")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from the folder's checkpoint.")] = False,
    seed: Seed = 0,
    device: Device = "auto",
    force: Force = False,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Train an engine's networks."""
    with reporting(quiet) as reporter:
        trained = glyphstyle.train(
            engine, output, fonts=fonts or (), sources=sources or (), steps=steps, resume=resume,
            force=force, seed=seed, device=device, reporter=reporter,
        )  # fmt: skip
    show(asdict(trained), [trained.weights], as_json)


def plugins(as_json: Json = False) -> None:
    """List the engines and font formats."""
    installed = glyphstyle.plugins()
    rows = [{"name": e.name, "kind": e.kind, "summary": e.summary} for e in installed.engines]
    if as_json:
        show(asdict(installed) | {"engines": rows}, [], as_json)
        return
    from rich.table import Table  # slow to import

    table = Table("Engine", "Kind", "What it does", box=None, pad_edge=False)
    table.columns[0].no_wrap = True
    for row in rows:
        table.add_row(*row.values())
    Console(markup=False, highlight=False).print(
        table, f"\nFont formats: {', '.join(installed.font_formats)}"
    )
