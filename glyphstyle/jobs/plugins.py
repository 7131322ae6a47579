"""`plugins`: what is installed."""

from dataclasses import dataclass

from glyphstyle.host import host
from glyphstyle.interface.hooks import EngineInfo


@dataclass(frozen=True)
class Installed:
    engines: list[EngineInfo]
    """Effects, then letterforms, each with its default first."""
    font_formats: list[str]
    failures: dict[str, str]
    """The plugins that did not load, and why."""


def plugins() -> Installed:
    """List the engines and font formats that plugins offer."""
    found = host()
    engines = [*found.engines_of("effect"), *found.engines_of("letterform")]
    return Installed(engines, list(found.font_formats), dict(found.failures))
