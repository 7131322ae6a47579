"""The samples in a folder, on sheets or in a font."""

import random
import unicodedata
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from glyphstyle.errors import InputError
from glyphstyle.imaging.filters import resize, rim_of, scaled, size_of
from glyphstyle.interface.context import Reporter
from glyphstyle.quality.measures import has_ink
from glyphstyle.read.fonts import Font
from glyphstyle.read.grid import nudge_of
from glyphstyle.read.pages import PDF, Page, is_page, read_pages
from glyphstyle.read.pictured import Picture, cleaned
from glyphstyle.read.pictures import SUFFIXES, Ink, pictures_in, read_ink
from glyphstyle.read.ruled_sheets import ruled_samples
from glyphstyle.read.sample_names import name_samples
from glyphstyle.read.templates import template_samples
from glyphstyle.read.text import visible

MOST_SAMPLES = 5000
MOST_TAUGHT = 1500  # a larger set teaches no more in the time that learning has
FEW_BOXES, MANY_BOXES = 4, 24  # that make a picture in a folder a sheet, and not a glyph such as 畾
LARGEST_SIDE = 512  # pixels kept of a sample
FONT_EM = 0.62 * LARGEST_SIDE
UNREAD = (
    ".heic",
    ".heif",
    ".avif",
    ".psd",
    ".svg",
)  # meant as samples, so they are named and not passed over


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in {*SUFFIXES, PDF} and not path.is_dir()


def read_samples(
    path: Path, source: Font, reporter: Reporter, sheet_text: str | None = None
) -> list[Picture]:
    """The samples on a sheet or below a folder. Of several of one character, the preferred comes first."""
    alone, folder = is_sheet(path), path.parent if is_sheet(path) else path
    paths = [path] if alone else pictures_in(path, nested=True, also=(PDF, *UNREAD), most=MOST_SAMPLES)
    inks, sheets, ruled = {}, list[Picture](), list[Page]()
    for file in reporter.track(paths, "Reading the samples"):
        surely = alone or file.suffix.lower() == PDF
        try:
            for page in read_pages(file, _name(file, folder)) if surely or is_page(file) else [None]:
                if page and (cells := template_samples(page, reporter)) is not None:
                    sheets += cells
                elif page and (surely or len(page.boxes) >= (FEW_BOXES if sheet_text else MANY_BOXES)):
                    ruled.append(page)
                elif file not in inks:
                    inks[file] = _read(file)
        except InputError as error:
            if alone:
                raise
            reporter.note(f"Skipped: {error}")
    if ruled:
        sheets += ruled_samples(ruled, sheet_text, source, reporter)
    elif sheet_text:
        raise InputError(f"{path} has no ruled sheet without marks. Leave out --sheet-text.")
    if len(inks) + len(sheets) > MOST_SAMPLES:
        raise InputError(f"{path} holds over {MOST_SAMPLES:,} samples. Keep fewer sheets in it.")
    if not (inks or sheets):
        raise InputError(f"No picture in {path} shows a glyph. Use dark glyphs on light, or light on dark.")
    return _singles(inks, folder, source) + sheets


def _name(path: Path, folder: Path) -> str:
    """As the table of labels can hold it."""
    return (
        unicodedata.normalize("NFC", path.relative_to(folder).as_posix())
        .encode(errors="backslashreplace")
        .decode()
    )


def _singles(inks: dict[Path, Ink], folder: Path, source: Font) -> list[Picture]:
    if not inks:
        return []
    # Cropped tight, 国 looks like light ink on dark paper. The rest of its folder knows better.
    if fmean(int(rim_of(ink.coverage).max()) / 255 for ink in inks.values()) > 0.5:
        dark = fmean(ink.dark is not False for ink in inks.values()) >= 0.5
        inks |= {path: _read(path, dark) for path, ink in inks.items() if ink.dark is (not dark)}
    paths = sorted(inks, key=lambda path: len(path.stem))
    shapes = [inks[path].coverage for path in paths]
    names = name_samples([path.relative_to(folder) for path in paths], shapes, source)
    return [Picture(_name(p, folder), name, ink) for p, name, ink in zip(paths, names, shapes, strict=True)]


def _read(path: Path, dark: bool | None = None) -> Ink:
    """With its coverage in bytes."""
    ink = read_ink(path, dark)
    size = scaled(size_of(ink.coverage), min(1, LARGEST_SIDE / max(ink.coverage.shape)))
    if not (coverage := cleaned(resize(ink.coverage, size).clamp(0, 1))).any():
        raise InputError(f"{path} is blank but for specks. Draw the glyph larger or darker.")
    return replace(ink, coverage=coverage)


def font_samples(font: Font, source: Font, reporter: Reporter) -> list[Picture]:
    """The glyphs of a font that teach most, in a common frame."""
    characters = [c for c in visible("".join(sorted(font.characters))) if nudge_of(font, font.glyph_id(c))]
    random.Random(0).shuffle(characters)
    characters.sort(key=lambda c: (c not in source.characters, not c.isalnum()))
    origin, pictures = (LARGEST_SIDE / 2, 0.72 * LARGEST_SIDE), []
    for c in reporter.track(sorted(characters[:MOST_TAUGHT]), "Reading the samples"):
        coverage = font.rasterize([font.alone(font.glyph_id(c))], (LARGEST_SIDE,) * 2, FONT_EM, origin)
        if has_ink(coverage):
            pictures.append(Picture(f"U+{ord(c):04X}", c, (255 * coverage).round().byte(), origin))
    if not pictures:
        raise InputError(f"{font.name} draws no character. Give as samples a font that does.")
    return pictures
