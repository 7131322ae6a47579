"""What a plugin registers. Importing this module loads no torch, and neither should registering."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pluggy
lazy from typer import Typer

GROUP = "glyphstyle"
hookspec = pluggy.HookspecMarker(GROUP)
hookimpl = pluggy.HookimplMarker(GROUP)

Kind = Literal["effect", "letterform"]


@dataclass(frozen=True)
class EngineInfo:
    """An engine, described without importing it."""

    name: str
    kind: Kind
    summary: str
    factory: str
    """`module:Class`. The class is called with the weights, a mapping of names to tensors."""
    weights: Path | None = None
    """A safetensors file, which the host reads."""
    version: int = 1
    """Stored in each style. The engine must draw the styles of all its earlier versions."""
    priority: int = 0
    """The engine of a kind with the highest priority is the default."""
    settings: tuple[str, ...] = ()
    """The options that it heeds, such as `method`. Giving it any other is an error."""


@dataclass(frozen=True)
class FontFormat:
    """A kind of font file, chosen by the suffix of the output's name."""

    suffix: str
    encode: Callable[[bytes], bytes | Mapping[str, bytes]]
    """From the finished font file to this format's."""
    cubic: bool = False
    """Whether it is given CFF outlines and not TrueType's. An extended font always keeps its own."""
    folder: bool = False
    """Whether it gives a folder: the content of each file, by its path within."""


@hookspec
def glyphstyle_engines() -> Iterable[EngineInfo]:  # type: ignore[empty-body]
    """Offer engines."""


@hookspec
def glyphstyle_font_formats() -> Iterable[FontFormat]:  # type: ignore[empty-body]
    """Offer output formats for `font-transfer`."""


@hookspec
def glyphstyle_commands(app: Typer) -> None:
    """Add commands to `app`."""
