"""Trained weights and the default font."""

from pathlib import Path

FOLDER = Path(__file__).parent
DEFAULT_FONT = FOLDER / "GlyphstyleSans-Bold.otf"
