"""The square grid on which letterform engines see every glyph."""

from collections.abc import Sequence

from glyphstyle.interface.tensors import Glyphs
from glyphstyle.read.fonts import Font, Run
from glyphstyle.read.lettering import MIDDLE

EM = 0.77  # share of the side; the rest is room for heavier strokes and flourishes
CLEAR, EDGE = 0.53, 0.49 / EM  # ems from the centre: where ink should end, and where it must

Nudge = tuple[float, float]


def grid(side: int, nudge: Nudge = (0, 0)) -> tuple[float, tuple[float, float]]:
    """The em and the origin of a grid `side` pixels wide, for a glyph moved by `nudge`."""
    em = EM * side
    return em, (side / 2 + nudge[0] * em, side / 2 + (MIDDLE - nudge[1]) * em)


def nudge_of(font: Font, glyph: int) -> Nudge | None:
    """The ems, right and up, that bring a descender or an accent clear of the grid's edge.

    None for a glyph that has no ink or is too large for the grid.
    """
    run = font.alone(glyph)
    if not (box := font.bounds(run)) or max(box[2] - box[0], box[3] - box[1]) > 2 * EDGE:
        return None

    def shift(low: float, high: float) -> float:
        return -(low + high) / 2 if high - low > 2 * CLEAR else max(0, -CLEAR - low) - max(0, high - CLEAR)

    return shift(box[0] - run.advance / 2, box[2] - run.advance / 2), shift(box[1] - MIDDLE, box[3] - MIDDLE)


def on_grid(font: Font, glyphs: Sequence[int], side: int, shift: Nudge = (0, 0)) -> Glyphs:
    """`glyphs`, each moved by its nudge and by `shift`."""
    em, origin = grid(side)
    nudges = [nudge_of(font, glyph) or (0, 0) for glyph in glyphs]
    runs = [
        Run(((g, x + shift[0], y + shift[1]),), font.alone(g).advance)
        for g, (x, y) in zip(glyphs, nudges, strict=True)
    ]
    return Glyphs(
        font.rasterize(runs, (side, side), em, origin),
        em,
        origin,
        tuple(font.spelled.get(g, "") for g in glyphs),
    )
