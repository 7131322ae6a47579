"""Which characters to draw."""

import re
import sys
import unicodedata
from collections.abc import Callable, Collection, Iterable
from functools import cache
from pathlib import Path

from glyphstyle.errors import InputError
from glyphstyle.read.files import read_text
from glyphstyle.read.text import visible

SMALL_FONT = 8000  # characters
GB2312_TODAY = {
    0x30FB: [0xB7],
    0x2015: [0x2014, 0x2015],
}  # its dot and dash, as texts have had them since GBK
RANGE = r"(?i)U\+([0-9A-F]{1,6})(?:(?:-|\.\.)(?:U\+)?([0-9A-F]{1,6}))?"


def _encoded(codec: str, *spans: tuple[int, int]) -> Callable[[], Iterable[int]]:
    """What a national standard holds: all of it, or ASCII and the codes within `spans`."""

    def holds(code: bytes) -> bool:
        return bool(code) and (
            not spans or any(a <= int.from_bytes(code) <= b for a, b in [(0, 0x7F), *spans])
        )

    variants = GB2312_TODAY if codec == "gb2312" else {}
    return lambda: (
        own
        for point in range(0x10000)
        if holds(chr(point).encode(codec, "ignore"))
        for own in variants.get(point, [point])
    )


def _ranges(*spans: tuple[int, int]) -> Callable[[], Iterable[int]]:
    return lambda: (point for first, last in spans for point in range(first, last + 1))


CHARSETS = {
    "ascii": _ranges((0x21, 0x7E)),
    "latin": _ranges(
        (0x21, 0x17E), (0x218, 0x21B), (0x2013, 0x2014), (0x2018, 0x201A), (0x201C, 0x201E), (0x2020, 0x2022),
        (0x2026, 0x2026), (0x2039, 0x203A), (0x20AC, 0x20AC), (0x2122, 0x2122),
    ),
    "kana": _ranges((0x3001, 0x3002), (0x300C, 0x300F), (0x3041, 0x3096), (0x309B, 0x309E), (0x30A1, 0x30FE)),
    "gb2312": _encoded("gb2312"),
    "gb2312-1": _encoded("gb2312", (0xA1A1, 0xD7FE)),
    "gbk": _encoded("gbk"),
    "big5": _encoded("big5"),
    "big5-1": _encoded("big5", (0xA140, 0xC67E)),
    "jis": _encoded("euc_jp", (0xA1A1, 0xF4FE)),
    "jis-1": _encoded("euc_jp", (0xA1A1, 0xCFFE)),
    "ksx1001": _encoded("euc_kr", (0xA1A1, 0xFDFE)),
    "ksx1001-1": _encoded("euc_kr", (0xA1A1, 0xC8FE)),
}  # fmt: skip
COMMON = ("gb2312-1", "big5-1", "jis-1", "ksx1001-1")


@cache
def charset_of(names: str) -> str:
    """The characters of sets and Unicode ranges, such as `kana,U+4E00-4EFF`."""
    points: list[int] = []
    for name in re.split(r"[\s,]+", names.strip()):
        if match := re.fullmatch(RANGE, name):
            first, last = int(match[1], 16), int(match[2] or match[1], 16)
            if not first <= last <= sys.maxunicode:
                raise InputError(f"{name} is no range of Unicode. Write one like U+4E00-9FFF.")
            points += range(first, last + 1)
        elif name.lower() in CHARSETS:
            points += CHARSETS[name.lower()]()
        else:
            raise InputError(
                f"There is no character set '{name}'. Use a range like U+4E00-9FFF, or "
                f"one of: {', '.join(CHARSETS)}."
            )
    return "".join(visible("".join(chr(point) for point in points if not 0xD800 <= point <= 0xDFFF)))


def spelled_out(text: str) -> list[str]:
    """The characters of `text`, or those whose codes it gives, as in `U+4E00,U+4E07`."""
    return [*charset_of(text)] if re.match(RANGE, text) else visible(unicodedata.normalize("NFC", text))


def everyday(characters: Collection[str]) -> list[str]:
    """Those of a font's `characters` that a sample is likely to show: all, unless there are very many."""
    chosen = visible("".join(sorted(characters)))
    if len(chosen) <= SMALL_FONT:
        return chosen
    common = {c for c in charset_of(",".join(["gb2312", *COMMON])) if "\u3400" <= c < "\ud800"}
    return [c for c in chosen if c in common or c < "\u0100" or "\u3001" <= c <= "\u30fa"] or chosen


def chosen_characters(
    charset: str | None, text: str | None, text_file: str | Path | None, encoding: str = "utf-8"
) -> list[str] | None:
    """The characters that one of the three names, in order; None where none is given."""
    given = [choice is not None for choice in (charset, text, text_file)]
    if sum(given) > 1:
        raise InputError(
            "The characters are named twice. Give only one of --charset, --text and --text-file."
        )
    if charset is not None:
        text = charset_of(charset)
    elif text_file is not None:
        text = read_text(Path(text_file), encoding)
    if text is None:
        return None
    # Normalizing alone would lose the compatibility ideographs, which a text then shows as they are.
    composed = "" if charset else unicodedata.normalize("NFC", text)
    if not (characters := visible(composed + "".join(c for c in text if charset or c >= "\u2100"))):
        raise InputError(
            f"{text_file or charset or 'The text'} has nothing to draw. Give some visible characters."
        )
    return characters
