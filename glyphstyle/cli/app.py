"""The subcommands, the plugins' among them."""

from importlib.metadata import version
from typing import Annotated

import typer

from glyphstyle.cli import colour_fonts, effects, engines, fonts, styles
from glyphstyle.cli.output import say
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
