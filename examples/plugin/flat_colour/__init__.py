"""An example plugin with one engine, one font format and one command. It loads no torch."""

import gzip

from typer import Typer

from glyphstyle.interface.hooks import EngineInfo, FontFormat, hookimpl


@hookimpl
def glyphstyle_engines() -> list[EngineInfo]:
    summary = "Fills lettering with the example's mean colour."
    return [EngineInfo("flat-colour", "effect", summary, factory="flat_colour.engine:FlatColour")]


@hookimpl
def glyphstyle_font_formats() -> list[FontFormat]:
    return [FontFormat(".gz", gzip.compress)]


@hookimpl
def glyphstyle_commands(app: Typer) -> None:
    @app.command()
    def pangram() -> None:
        """Print a sentence to try an effect on."""
        print("Sphinx of black quartz, judge my vow")
