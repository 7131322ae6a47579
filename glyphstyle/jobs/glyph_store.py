"""Finished glyphs, kept so that a later or an interrupted run draws only what is missing."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np

from glyphstyle.errors import GlyphstyleError
from glyphstyle.outlines.outline import Outline
from glyphstyle.quality.strokes import Verdict

TABLE = (
    "CREATE TABLE IF NOT EXISTS glyphs (source PRIMARY KEY, letterform, outline, version, doubt, fault, x, y)"
)
WAIT = 60  # seconds, for another run that is writing


@dataclass(frozen=True)
class Made:
    outline: Outline
    """In ems, from the middle of the advance. Its numbers are as precise as the store keeps them."""
    verdict: Verdict
    version: int = 0
    """How often the user has had it drawn again."""


def storable(outline: Outline) -> Outline:
    return Outline(outline.segments.astype(np.complex64).astype(complex))


class GlyphStore:
    """The glyphs of one letterform, by a digest of the source's glyph."""

    def __init__(self, database: sqlite3.Connection, letterform: str) -> None:
        self.database, self.letterform = database, letterform
        with database:
            database.execute(TABLE)
            database.execute("DELETE FROM glyphs WHERE letterform != ?", [letterform])

    def get(self, source: bytes) -> Made | None:
        query = "SELECT outline, version, doubt, fault, x, y FROM glyphs WHERE source = ? AND letterform = ?"
        for outline, version, *verdict in self.database.execute(query, [source, self.letterform]):
            segments = np.frombuffer(outline, np.complex64).astype(complex).reshape(-1, 4)
            return Made(Outline(segments), Verdict(*verdict), version)
        return None

    def put(self, glyphs: Mapping[bytes, Made]) -> None:
        rows = [
            (
                source,
                self.letterform,
                made.outline.segments.astype(np.complex64).tobytes(),
                made.version,
                *astuple(made.verdict),
            )
            for source, made in glyphs.items()
        ]
        with self.database:
            self.database.executemany("REPLACE INTO glyphs VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)


@contextmanager
def opened_store(path: Path, letterform: str) -> Iterator[GlyphStore]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=WAIT)) as database:
            yield GlyphStore(database, letterform)
    except sqlite3.Error as error:
        raise GlyphstyleError(f"Cannot use {path}: {error}. Make room on the disk, or delete it.") from error
