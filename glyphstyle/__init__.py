"""Text effects from one picture, and whole fonts from a few glyphs.

Each job is imported when first used, so importing this package loads no torch.
"""

from glyphstyle.errors import EngineError, GlyphstyleError, InputError
from glyphstyle.interface.context import Reporter
lazy from glyphstyle.jobs.atlas import atlas
lazy from glyphstyle.jobs.color_font import color_font
lazy from glyphstyle.jobs.destylize import destylize
lazy from glyphstyle.jobs.evaluate import evaluate
lazy from glyphstyle.jobs.exchange import exchange
lazy from glyphstyle.jobs.font_transfer import font_transfer
lazy from glyphstyle.jobs.learn_style import learn_style
lazy from glyphstyle.jobs.mix import mix
lazy from glyphstyle.jobs.plugins import plugins
lazy from glyphstyle.jobs.proof import proof
lazy from glyphstyle.jobs.styles import styles
lazy from glyphstyle.jobs.stylize import stylize
lazy from glyphstyle.jobs.template import template
lazy from glyphstyle.jobs.train import train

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
