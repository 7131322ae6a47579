"""Accented letters, built from the letter that the user drew and an accent that was made."""

import unicodedata

import numpy as np

from glyphstyle.outlines.outline import Outline

ABOVE, BELOW, HANGING = 230, 220, 202  # Unicode's classes of combining marks; a cedilla hangs
DOTTED = "ijіј"  # an accent above replaces the dot
CLEAR = 0.05  # ems between a letter and its accent
BASELINE = 0.02  # ems by which a round letter dips below it
HIGH = 0.45  # ems above which a part may be an accent


def base_letter(character: str) -> str:
    """The letter under the accents of `character`; `""` where it has none that stand above or below."""
    base, *marks = list(unicodedata.normalize("NFD", character))
    return base if marks and {*map(unicodedata.combining, marks)} <= {ABOVE, BELOW, HANGING} else ""


def _split(glyph: Outline) -> tuple[Outline, Outline]:
    """The parts that stand clear above the rest, and that rest."""
    parts = sorted(glyph.contours(), key=lambda part: part.box[1])
    for first in range(1, len(parts)):
        if parts[first].box[1] > max(HIGH, Outline.of(parts[:first]).box[3] - BASELINE):
            return Outline.of(parts[first:]), Outline.of(parts[:first])
    return Outline.of(), glyph


def _middle(outline: Outline, low: float, high: float) -> float:
    """Half-way across the ink between two heights, where a slanted letter has its accent."""
    points = outline.points(12)
    across = points.real[(points.imag >= low) & (points.imag <= high)]
    return float(across.min() + across.max()) / 2


def accented(character: str, letter: Outline, made: Outline) -> Outline | None:
    """`letter` with the accents of `made`, a drawing of `character`; None if they are not distinct."""
    base, *marks = list(unicodedata.normalize("NFD", character))
    classes, parts = {*map(unicodedata.combining, marks)}, []
    if ABOVE in classes:
        accent, _ = _split(made)
        letter = _split(letter)[1] if base in DOTTED else letter
        if not accent:
            return None
        left, bottom, right, _ = accent.box
        top = letter.box[3]
        x = _middle(letter, min(top - 0.25, HIGH) if base.islower() else top - 0.25, top)
        parts.append(accent.moved(complex(x - (left + right) / 2, top + CLEAR - bottom)))
    if classes - {ABOVE}:
        accent = made.merged(within=(-2, -2, 2, -BASELINE))
        if not accent or letter.box[1] < -3 * BASELINE:
            return None
        left, _, right, top = accent.box
        if HANGING in classes:  # it joins the letter's foot, as far across as it does in `made`
            share = (_middle(accent, top - 0.005, top) - made.box[0]) / (made.box[2] - made.box[0])
            points, (left, bottom, right, _) = letter.points(12), letter.box
            foot = points[np.abs(points - complex(left + share * (right - left), bottom - 0.1)).argmin()]
            parts.append(accent.moved(foot + 0.012j - complex(_middle(accent, top - 0.005, top), top)))
        else:
            bottom = letter.box[1]
            x = _middle(letter, bottom, bottom + 0.25)
            parts.append(accent.moved(complex(x - (left + right) / 2, bottom - CLEAR - top)))
    return Outline.of([letter, *parts]).merged()
