"""Drawing a font's glyphs in a letterform, each checked and, if it fails, drawn again."""

import random
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256
from importlib.metadata import version

from glyphstyle.interface.tensors import Style
from glyphstyle.jobs.engines import Engine
from glyphstyle.jobs.glyph_store import GlyphStore, Made, storable
from glyphstyle.learning.ranks import among_ranks
from glyphstyle.outlines.tracing import TOLERANCE, trace_glyph
from glyphstyle.quality.strokes import Verdict
from glyphstyle.read.charsets import charset_of
from glyphstyle.read.fonts import Font
from glyphstyle.read.grid import grid, nudge_of, on_grid

BATCH, CHUNK = 16, 128  # glyphs that are drawn together, and whose failures are
CAUTIONS = (0.15, 0.55)  # of the second and third tries
VERSIONS = (0.0, 0.3, 0.6, 0.15, 0.9, 0.45)  # the caution with which each redoing starts
JITTER = 0.012  # ems by which a later try moves the source, so that the networks see it afresh
# Box drawing and blocks must meet exactly, and solid shapes and white-on-black figures have no strokes.
FIGURES = charset_of("U+24EB-24F4,U+24FF-27BF,U+2B00-2BFF,U+1F150-1F18F")


def fingerprint(style: Style) -> str:
    """Differs whenever `style` could draw differently."""
    digest = sha256(
        repr(
            (version("glyphstyle"), style.engine, style.engine_version, sorted(style.settings.items()))
        ).encode()
    )
    for _, tensor in sorted(style.tensors.items()):
        digest.update(tensor.float().numpy().tobytes())
    return digest.hexdigest()


def _draw(source: Font, glyphs: Sequence[int], style: Style, engine: Engine, edition: int) -> dict[int, Made]:
    """Each glyph's first drawing that passes the stroke check, or else its first that is no wreck."""
    best: dict[int, Made] = {}
    tolerance, drift = (float(style.settings.get(name, TOLERANCE)) for name in ("unevenness", "drift"))
    for attempt, caution in enumerate((VERSIONS[edition % len(VERSIONS)], *CAUTIONS)):
        chance = random.Random(f"{edition} {attempt}")
        dx, dy = (chance.uniform(-JITTER, JITTER) * bool(edition or attempt) for _ in range(2))
        pending = [glyph for glyph in glyphs if glyph not in best or best[glyph].verdict.doubtful]
        for start in range(0, len(pending), BATCH):
            batch = pending[start : start + BATCH]
            plain = on_grid(source, batch, engine.side, (dx, dy))
            drawn = engine.draw(style, plain, caution)
            verdicts = engine.check(drawn, plain, style)
            for row, (glyph, verdict) in enumerate(zip(batch, verdicts, strict=True)):
                # Caution costs some of the letterform's look, which is only worth paying for a cure.
                if glyph not in best or not verdict.doubtful or best[glyph].verdict.wrecked > verdict.wrecked:
                    x, y = nudge_of(source, glyph) or (0, 0)
                    one = replace(drawn.take([row]), origin=grid(engine.side, (x + dx, y + dy))[1])
                    outline = storable(trace_glyph(one, tolerance, drift))
                    verdict = verdict.in_ems(one) if outline else Verdict(2, "blank")
                    best[glyph] = Made(outline, verdict, edition)
    return best


def draw_glyphs(
    source: Font,
    skipped: Collection[int],
    redo: Collection[int],
    style: Style,
    engine: Engine,
    store: GlyphStore,
) -> Iterator[tuple[int, Made]]:
    """Each glyph that can be redrawn, even those that only layout rules reach. Wrecks are left out."""
    kept = {0, *skipped, *map(source.glyph_id, FIGURES)}
    glyphs = [
        glyph for glyph in range(source.face.glyph_count) if glyph not in kept and nudge_of(source, glyph)
    ]
    begun: deque[tuple[dict[int, bytes], dict[int, Made]]] = deque()

    def orders() -> Iterator[dict[int, int]]:
        for start in engine.context.reporter.track(range(0, len(glyphs), CHUNK), "Drawing the glyphs"):
            keys = {glyph: _key(source, glyph) for glyph in glyphs[start : start + CHUNK]}
            found = {glyph: made for glyph, key in keys.items() if (made := store.get(key))}
            begun.append((keys, found))
            yield {
                glyph: found[glyph].version + 1 if glyph in found else int(glyph in redo)
                for glyph in keys
                if glyph in redo or glyph not in found
            }

    for new in among_ranks(partial(_draw_editions, source, style, engine), orders()):
        keys, found = begun.popleft()
        store.put({keys[glyph]: made for glyph, made in new.items()})
        yield from ((glyph, made) for glyph, made in (found | new).items() if not made.verdict.wrecked)


def _draw_editions(source: Font, style: Style, engine: Engine, editions: dict[int, int]) -> dict[int, Made]:
    made: dict[int, Made] = {}
    for edition in set(editions.values()):
        made |= _draw(
            source, [glyph for glyph in editions if editions[glyph] == edition], style, engine, edition
        )
    return made


def _key(source: Font, glyph: int) -> bytes:
    """The same for a glyph in whatever part of its font."""
    plain = on_grid(source, [glyph], 64)
    about = repr((plain.labels, source.bounds(source.alone(glyph))))
    return sha256(about.encode() + plain.coverage.numpy().tobytes()).digest()
