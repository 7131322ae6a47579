"""Which characters to draw."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection
from pathlib import Path

from glyphstyle.errors import InputError
from glyphstyle.read.files import read_text
from glyphstyle.read.text import visible

CHARSETS = ("ascii", "gb2312", "gbk", "big5")  # each is also the name of a codec


# The first bytes of the common characters in each national standard.
EVERYDAY = {
    "gb2312": range(0xB0, 0xF8),
    "big5": range(0xA4, 0xC7),
    "euc_jp": range(0xB0, 0xD0),
    "euc_kr": range(0xB0, 0xC9),
}
SMALL_FONT = 8000  # characters


def everyday(characters: Collection[str]) -> list[str]:
    """Those of a font's `characters` that a sample is likely to show: all, unless there are very many."""

    def common(character: str) -> bool:
        if character < "\u0100" or "\u3001" <= character <= "\u30fa":
            return True
        return any(
            next(iter(character.encode(codec, "ignore")), 0) in rows for codec, rows in EVERYDAY.items()
        )

    chosen = visible("".join(sorted(characters)))
    return chosen if len(chosen) <= SMALL_FONT else [c for c in chosen if common(c)] or chosen


def chosen_characters(
    charset: str | None, text: str | None, text_file: str | Path | None
) -> list[str] | None:
    """The characters that one of the three names, in order; None where none is given."""
    given = [choice is not None for choice in (charset, text, text_file)]
    if sum(given) > 1:
        raise InputError(
            "The characters are named twice. Give only one of --charset, --text and --text-file."
        )
    if charset is not None:
        if charset.lower() not in CHARSETS:
            raise InputError(f"There is no character set '{charset}'. Use one of: {', '.join(CHARSETS)}.")
        return visible("".join(c for c in map(chr, range(0x10000)) if c.encode(charset, "ignore")))
    if text_file is not None:
        text = read_text(Path(text_file))
    if text is None:
        return None
    if not (characters := visible(unicodedata.normalize("NFC", text))):
        raise InputError(f"{text_file or 'The text'} has nothing to draw. Give some visible characters.")
    return characters
