"""`template`: sheets to draw samples on."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

from glyphstyle.errors import InputError
from glyphstyle.host import host
from glyphstyle.interface.context import Reporter
from glyphstyle.jobs.engines import Engine, make_context
from glyphstyle.jobs.labelling import label_samples
from glyphstyle.quality.teaching import SIDE, most_teaching
from glyphstyle.read.charsets import COMMON, charset_of, chosen_characters, everyday
from glyphstyle.read.font_files import is_font, read_font
from glyphstyle.read.fonts import Font, default_font
from glyphstyle.read.grid import on_grid
from glyphstyle.read.samples import MOST_SAMPLES, read_samples
from glyphstyle.read.text import listed
from glyphstyle.write.files import check_output, free_name, write_files
from glyphstyle.write.templates import encode_template

MOST_CANDIDATES = 10_000


@dataclass(frozen=True)
class Template:
    sheets: list[Path]
    characters: str
    """In the order of the boxes: those that teach most come first."""


def template(
    output: str | Path | None = None,
    *,
    font: str | Path | None = None,
    count: int = 224,
    have: str | Path | None = None,
    charset: str | None = None,
    text: str | None = None,
    text_file: str | Path | None = None,
    encoding: str = "utf-8",
    force: bool = False,
    reporter: Reporter | None = None,
) -> Template:
    """Write sheets for the `count` characters of `font` that add most to the samples in `have`.

    One of `charset`, `text` and `text_file` may name those to choose from, in place of the common ones.
    """
    reporter, path = reporter or Reporter(), Path(output) if output else free_name(Path("template.pdf"))
    if path.suffix.lower() not in (".pdf", ".png"):
        raise InputError(f"Cannot tell what kind of sheet {path} is. End it in .pdf or .png.")
    if not 0 < count <= MOST_SAMPLES:
        raise InputError(f"Cannot make sheets for {count} characters. Give --count 1 to {MOST_SAMPLES:,}.")
    face = read_font(font) if font else default_font()
    asked = chosen_characters(charset, text, text_file, encoding) or _common(face)
    if missing := [c for c in asked if c not in face.characters]:
        reporter.note(f"Left out, because {face.name} lacks them: {listed(missing)}.")
    drawn = _drawn(Path(have), face, reporter) if have else set()
    wanted = [c for c in asked if c in face.characters and c not in drawn]
    if not wanted:
        raise InputError(
            f"None of those characters of {face.name} is left to draw. Choose others with --charset."
        )
    characters = (
        wanted if len(wanted) <= count else choose(face, wanted, sorted(drawn & face.characters), count)
    )
    files = encode_template(characters, face, path)
    for file in files:
        check_output(file, [Path(have)] if have else [], replace=force)
    write_files(files.items())
    return Template([*files], "".join(characters))


def choose(font: Font, wanted: list[str], drawn: list[str], count: int) -> list[str]:
    """The `count` of `wanted` that add most to `drawn`."""
    square = [c for c in everyday(wanted) if _is_composed(c)]
    if len(square) <= count:  # an alphabet has no components to share: its plain letters come first
        return sorted(wanted, key=lambda c: (not c.isascii(), not c.isalnum()))[:count]
    square, drawn = (part[:: len(part) // MOST_CANDIDATES + 1] for part in (square, drawn))
    glyphs = on_grid(font, [font.glyph_id(c) for c in drawn + square], SIDE).coverage
    return [square[row - len(drawn)] for row in most_teaching(glyphs, len(drawn), count)]


def _is_composed(character: str) -> bool:
    """Of components, as ideographs and Hangul are."""
    return unicodedata.name(character, "").startswith(("CJK UNIFIED", "HANGUL SYLLABLE"))


def _common(font: Font) -> list[str]:
    """The first level of the national standard that `font` covers best, or else ASCII."""
    levels = [[c for c in charset_of(name) if _is_composed(c)] for name in COMMON]
    best = max(levels, key=lambda level: round(len(font.characters.intersection(level)) / len(level), 2))
    found = [c for c in best if c in font.characters] or [
        c for c in charset_of("ascii") if c in font.characters
    ]
    return found or everyday(font.characters)


def _drawn(samples: Path, font: Font, reporter: Reporter) -> set[str]:
    if is_font(samples):
        return set(read_font(samples).drawn)
    engine = Engine(host().engine(None, "letterform"), make_context("cpu", 0, reporter))
    labels = label_samples(read_samples(samples, font, reporter), {}, font, engine, recognise=True)
    return {label.character for label in labels.values()}
