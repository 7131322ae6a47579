"""Kinds of characters, and naming them in a message."""

import unicodedata
from collections.abc import Sequence


def visible(text: str) -> list[str]:
    """The distinct characters of `text` that need a glyph with ink, in order."""
    return [c for c in dict.fromkeys(text) if unicodedata.category(c)[0] != "Z" and not _is_control(c)]


def is_wide(character: str) -> bool:
    """Whether it stands in a square of its own, as an ideograph does, and not on a baseline."""
    return unicodedata.east_asian_width(character) in "WF"


def _is_control(character: str) -> bool:
    selector = "VARIATION SELECTOR" in unicodedata.name(character, "")
    return selector or unicodedata.category(character) in ("Cc", "Cf")


def listed(characters: Sequence[str], most: int = 12) -> str:
    """For a message."""
    shown = ", ".join(f"{c if c.isprintable() else ''} (U+{ord(c):04X})".strip() for c in characters[:most])
    return shown + (f" and {len(characters) - most:,} more" if len(characters) > most else "")
