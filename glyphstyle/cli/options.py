"""The options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Option

from glyphstyle.interface import context

Engine = Annotated[str | None, Option(help="An engine from `glyphstyle plugins`.")]
Weights = Annotated[
    Path | None, Option(help="Weights from `glyphstyle train`, in place of the engine's own.")
]
Effort = Annotated[context.Effort, Option(help="How long to learn.")]
Method = Annotated[context.Method, Option(help="paper draws with TET-GAN's networks alone.")]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
Device = Annotated[str, Option(help="auto, cpu, cuda or cuda:N.")]
Force = Annotated[bool, Option("--force", help="Replace the output if it exists.")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Show no progress and no notes.")]
