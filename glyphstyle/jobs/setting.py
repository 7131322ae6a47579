"""Sets drawn and made glyphs in their advances. Lengths are in ems."""

import unicodedata
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import median

from glyphstyle.interface.tensors import Style
from glyphstyle.outlines.accents import accented, base_letter
from glyphstyle.outlines.outline import Outline
from glyphstyle.outlines.spacing import spaced
from glyphstyle.read.fonts import Font, default_font
from glyphstyle.read.placement import Sample
from glyphstyle.read.samples import FONT_EM
from glyphstyle.read.text import is_wide
from glyphstyle.write.fonts import SPACES

Placed = tuple[Outline, float]
"""An outline from its origin, and its advance."""
WORD_SPACE = 0.3  # at the least, for written letters, whose uneven gaps would hide a narrower one
BEARING = 0.06  # of a glyph that no font speaks for


@dataclass(frozen=True)
class Frame:
    """Takes made glyphs from the source's size and place to those of the font that gave the samples."""

    zoom: float = 1
    x: float = 0
    y: float = 0
    advance: float = 1
    """With the three above, for wide glyphs."""
    letter_zoom: float = 1
    pitch: float = 0
    """The advance of every letter, if that font is monospaced."""

    @classmethod
    def of(cls, samples: Sequence[Sample], font: Font, source: Font) -> Frame:
        known, measures = (
            [sample for sample in samples if sample.character in source.characters],
            dict[str, float](),
        )
        if wide := [sample for sample in known if is_wide(sample.character)]:
            (x, y), (own_x, own_y) = wide[0].origin, wide[0].picture.origin or (0, 0)
            widths = [
                font.shape(s.character).advance / (source.shape(s.character).advance or 1) for s in wide
            ]
            measures |= {"zoom": wide[0].em / FONT_EM, "x": (x - own_x) / FONT_EM, "y": (own_y - y) / FONT_EM}
            measures["advance"] = median(widths)
        if letters := [sample for sample in known if not is_wide(sample.character)]:
            measures["letter_zoom"] = letters[0].em / FONT_EM
            measures["pitch"] = font.monospaced * median(font.shape(s.character).advance for s in letters)
        return cls(**measures)


class Setter:
    """Knows the user's glyphs: the outlines of the font `own`, or the drawings in `style`."""

    def __init__(self, source: Font, style: Style, own: Font | None) -> None:
        self.source, self.own, self.drawings = source, own, style.drawings
        self.frame = Frame(
            **{name: style.example.get(name, usual) for name, usual in asdict(Frame()).items()}
        )
        self.characters = own.drawn if own else frozenset(style.drawings)
        self.squares = {1, *(source.shape(c).advance for c in source.characters if "\uac00" <= c <= "\uac1f")}

    def spaces(self) -> dict[str, float]:
        """The advances of those that are not the source's."""
        if self.own:
            return {c: self.own.shape(c).advance for c in SPACES if c in self.own.characters}
        written = any(c.isalpha() and not is_wide(c) for c in self.drawings) and not self.source.monospaced
        return (
            dict.fromkeys(" \xa0", WORD_SPACE)
            if written and self.source.shape(" ").advance < WORD_SPACE
            else {}
        )

    def drawn(self, character: str) -> Placed:
        if self.own:
            glyph = self.own.glyph_id(character)
            return self.own.outline(glyph).merged(), self.own.alone(glyph).advance
        outline = Outline(self.drawings[character].numpy().astype(float).view(complex)[..., 0])
        for font in self.source, default_font():
            if glyph := font.glyph_id(character):
                return self._set(font, glyph, outline)
        left, _, right, _ = outline.box
        if is_wide(character) or max(self.source.characters) >= "\u3400":
            return outline.moved(0.5), 1
        return outline.moved(BEARING - left), right - left + 2 * BEARING

    def made(self, glyph: int, outline: Outline) -> Placed:
        """An accented letter is built on the user's own letter, where there is one."""
        character = self.source.spelled.get(glyph, "")
        placed = self._set(self.source, glyph, outline)
        if character and (base := base_letter(character)) in self.characters:
            letter, advance = self.drawn(base)
            if letter and (built := accented(character, letter, placed[0])):
                return built, advance
        return placed

    def _set(self, font: Font, glyph: int, outline: Outline) -> Placed:
        frame, advance, character = self.frame, font.alone(glyph).advance, font.spelled.get(glyph, "")
        if is_wide(character) if character and advance not in self.squares else advance in self.squares:
            advance *= frame.advance
            return outline.moved(complex(frame.x + advance / 2, frame.y), frame.zoom), advance
        zoom = frame.letter_zoom
        outline, advance = outline.moved(scale=zoom), advance and (frame.pitch or advance * zoom)
        half = character and unicodedata.east_asian_width(character) == "H"
        tabular = character.isdecimal() and font.shape("0").advance == font.shape("1").advance
        if (
            frame.pitch
            or font.monospaced
            or half
            or (tabular and outline.box[2] - outline.box[0] < 0.95 * advance)
        ):
            return outline.moved(advance / 2), advance
        return spaced(
            outline, font.outline(glyph).moved(scale=zoom), advance, character.lower() == character.upper()
        )
