"""The `glyphstyle` command: its subcommands, and how it ends."""

from __future__ import annotations

import atexit
import gc
import io
import logging
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from glyphstyle.cli import colour_fonts, effects, engines, fonts, styles
from glyphstyle.cli.output import say
from glyphstyle.errors import GlyphstyleError
from glyphstyle.host import host


def _show_version(wanted: bool) -> None:
    if wanted:
        print(version("glyphstyle"))
        raise typer.Exit


def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Text effects from one picture, and whole fonts from a few glyphs."""
    for name, cause in host().failures.items():
        say(f"The plugin {name} did not load ({cause}). Repair or uninstall it.", "yellow")


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    for command in (
        effects.stylize,
        effects.learn_style,
        effects.destylize,
        styles.styles,
        styles.mix,
        styles.exchange,
        colour_fonts.color_font,
        colour_fonts.atlas,
        fonts.font_transfer,
        fonts.template,
        fonts.proof,
        engines.train,
        engines.evaluate,
        engines.plugins,
    ):
        app.command()(command)
    host().add_commands(app)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Its remarks on odd fonts are not the user's concern.
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    # Importing torch makes a million lasting objects. Searching them for garbage takes half a second.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        build_app()(prog_name="glyphstyle")
    except GlyphstyleError as error:
        say(str(error), "red")
        sys.exit(error.exit_code)
    except MemoryError:
        say("There is not enough memory. Use smaller input, or close other programs.", "red")
        sys.exit(1)
    except Exception as error:
        say(f"glyphstyle failed unexpectedly ({type(error).__name__}: {error}). Please report this.", "red")
        sys.exit(1)
