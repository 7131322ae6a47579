"""`proof`: a page that shows every glyph of a font, the most doubtful first."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from glyphstyle.errors import InputError
from glyphstyle.host import host
from glyphstyle.interface.context import Reporter
from glyphstyle.jobs.engines import Engine, make_context
from glyphstyle.jobs.work_folder import WorkFolder
from glyphstyle.quality.strokes import doubtful_first
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import default_font
from glyphstyle.read.grid import grid, nudge_of, on_grid
from glyphstyle.read.text import visible
from glyphstyle.write.files import check_output, free_name, write_file
from glyphstyle.write.fonts import cut
from glyphstyle.write.proofs import encode_proof

BATCH = 32


@dataclass(frozen=True)
class Proof:
    page: Path
    doubtful: dict[str, str]
    """The characters that fail the stroke check, the worst first, each with its fault."""


def proof(
    font: str | Path,
    output: str | Path | None = None,
    *,
    source: str | Path | None = None,
    engine: str | None = None,
    weights: str | Path | None = None,
    force: bool = False,
    device: str = "auto",
    reporter: Reporter | None = None,
) -> Proof:
    """Check each glyph of `font` against that of `source`, which defaults to the bundled font."""
    face, plain = read_font(font), read_font(source) if source else default_font()
    file, context = Path(face.name), make_context(device, 0, reporter)
    path = Path(output) if output else free_name(Path(f"{file.stem}-proof.html"))
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path} would hold a web page. End it in .html.")
    work = WorkFolder(file)
    check_output(path, [file], replace=force or not work.is_taken(path))
    history = json.loads(work.about(file) or "{}")
    drawn, characters = set(history.get("drawn", "")), visible("".join(sorted(face.characters)))
    shared = [
        c
        for c in characters
        if c in plain.characters and c not in drawn and nudge_of(plain, plain.glyph_id(c))
    ]
    inspector, verdicts = Engine(host().engine(engine, "letterform"), context, weights), {}
    for start in context.reporter.track(range(0, len(shared), BATCH), "Checking the glyphs"):
        batch = shared[start : start + BATCH]
        ours, theirs = (on_grid(one, [*map(one.glyph_id, batch)], inspector.side) for one in (face, plain))
        found = inspector.check(ours, theirs)
        for character, verdict in zip(batch, found, strict=True):
            origin = grid(inspector.side, nudge_of(face, face.glyph_id(character)) or (0, 0))[1]
            verdicts[character] = verdict.in_ems(replace(ours.take([0]), origin=origin))
    shown = cut(face, face.characters), cut(plain, characters, rules=False)
    write_file(path, encode_proof(*shown, characters, verdicts, drawn, history.get("command", "")))
    return Proof(path, doubtful_first(verdicts))
