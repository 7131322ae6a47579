"""Text effects from one picture, and whole fonts from a few glyphs.

Each job is imported when first used, so importing this package loads no torch.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from glyphstyle.errors import EngineError, GlyphstyleError, InputError
from glyphstyle.interface.context import Reporter

if TYPE_CHECKING:
    from glyphstyle.jobs.atlas import atlas
    from glyphstyle.jobs.color_font import color_font
    from glyphstyle.jobs.destylize import destylize
    from glyphstyle.jobs.evaluate import evaluate
    from glyphstyle.jobs.exchange import exchange
    from glyphstyle.jobs.font_transfer import font_transfer
    from glyphstyle.jobs.learn_style import learn_style
    from glyphstyle.jobs.mix import mix
    from glyphstyle.jobs.plugins import plugins
    from glyphstyle.jobs.proof import proof
    from glyphstyle.jobs.styles import styles
    from glyphstyle.jobs.stylize import stylize
    from glyphstyle.jobs.template import template
    from glyphstyle.jobs.train import train
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'glyphstyle' has no attribute '{name}'")
        return getattr(import_module(f"glyphstyle.jobs.{name}"), name)


__all__ = [
    "EngineError",
    "GlyphstyleError",
    "InputError",
    "Reporter",
    "atlas",
    "color_font",
    "destylize",
    "evaluate",
    "exchange",
    "font_transfer",
    "learn_style",
    "mix",
    "plugins",
    "proof",
    "styles",
    "stylize",
    "template",
    "train",
]
