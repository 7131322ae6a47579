"""Drawing a font's glyphs in a letterform, each checked and, if it fails, drawn again."""

from __future__ import annotations

from dataclasses import replace

from glyphstyle.interface.tensors import Glyphs, Style
from glyphstyle.jobs.engines import Engine
from glyphstyle.quality.strokes import Verdict, judge
from glyphstyle.read.grid import grid, nudge_of, on_grid
from glyphstyle.write.fonts import FontDraft

BATCH = 16
CAUTIONS = (0.25, 0.6, 1.0)  # of the second and later tries
JOINING = [chr(code) for code in range(0x2500, 0x25A0)]  # box drawing and blocks, which must meet exactly


def draw_checked(plain: Glyphs, style: Style, engine: Engine) -> list[tuple[Verdict, Glyphs]]:
    """Each glyph's first drawing that passes the stroke check, or else its least doubtful."""

    def attempt(rows: list[int], caution: float) -> list[tuple[Verdict, Glyphs]]:
        source = plain.take(rows)
        drawn = engine.draw(style, source, caution)
        verdicts = judge(drawn.coverage, source.coverage, engine.inspect(style, drawn, source))
        return [(verdict, drawn.take([row])) for row, verdict in enumerate(verdicts)]

    best = attempt(list(range(len(plain))), 0)
    for caution in CAUTIONS:
        if failed := [row for row, (verdict, _) in enumerate(best) if verdict.doubtful]:
            for row, again in zip(failed, attempt(failed, caution), strict=True):
                # Caution costs some of the letterform's look, which is only worth paying for a cure.
                if not again[0].doubtful or (best[row][0].wrecked and not again[0].wrecked):
                    best[row] = again
    return best


def draw_the_rest(draft: FontDraft, style: Style, engine: Engine) -> dict[int, Verdict]:
    """Redraw each glyph that can be, even those that only layout rules reach; give those still in doubt."""
    source, doubts = draft.source, {}
    kept = {0, *draft.outlines, *map(source.glyph_id, JOINING)}
    nudges = {
        g: nudge for g in range(source.face.glyph_count) if g not in kept and (nudge := nudge_of(source, g))
    }
    glyphs = list(nudges)
    for start in engine.context.reporter.track(range(0, len(glyphs), BATCH), "Drawing the glyphs"):
        batch = glyphs[start : start + BATCH]
        results = draw_checked(on_grid(source, batch, engine.side), style, engine)
        for glyph, (verdict, drawn) in zip(batch, results, strict=True):
            if not verdict.wrecked:
                draft.trace(glyph, replace(drawn, origin=grid(engine.side, nudges[glyph])[1]))
                if verdict.doubtful:
                    doubts[glyph] = verdict
    return doubts
