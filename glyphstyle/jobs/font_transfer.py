"""`font-transfer`: a source font, redrawn in the letterform of some samples."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

import torch

from glyphstyle.errors import InputError
from glyphstyle.host import host
from glyphstyle.interface.context import Effort, Reporter
from glyphstyle.interface.tensors import Glyphs, Style
from glyphstyle.jobs.engines import Engine, make_context
from glyphstyle.jobs.work_folder import WorkFolder
from glyphstyle.quality.strokes import is_sound
from glyphstyle.read.charsets import chosen_characters
from glyphstyle.read.fonts import Font, read_font
from glyphstyle.read.grid import grid, nudge_of, on_grid
from glyphstyle.read.samples import Sample, read_samples
from glyphstyle.read.styles import is_style, read_style
from glyphstyle.read.text import listed, visible
from glyphstyle.write.files import check_output, free_name
from glyphstyle.write.fonts import FontDraft, cut
from glyphstyle.write.naming import family_name
from glyphstyle.write.pictures import encode_picture
from glyphstyle.write.proofs import proof

BATCH = 8
JOINING = [chr(code) for code in range(0x2500, 0x25A0)]  # box drawing and blocks, which must meet exactly


@dataclass(frozen=True)
class MadeFont:
    font: Path
    proof: Path
    letterform: Path
    drawn: str
    """The characters that keep the user's drawing."""
    made: str
    unchanged: str
    """Those that keep the source's outline."""
    missing: str
    """Those asked for that neither the source nor the samples have."""


def font_transfer(
    source: str | Path,
    target_samples: str | Path,
    output: str | Path | None = None,
    *,
    charset: str | None = None,
    text: str | None = None,
    text_file: str | Path | None = None,
    effort: Effort = "normal",
    engine: str | None = None,
    weights: str | Path | None = None,
    force: bool = False,
    seed: int = 0,
    device: str = "auto",
    reporter: Reporter | None = None,
) -> MadeFont:
    """Redraw the font `source` like `target_samples`, a folder of glyph pictures or a learned `.gstyle`.

    One of `charset`, `text` and `text_file` may choose the characters; otherwise all are drawn.
    """
    context, target = make_context(device, seed, reporter, effort), Path(target_samples)
    if not (target.is_dir() or is_style(target)):
        raise InputError(
            f"{target} is not a folder. Give --target-samples a folder of glyph pictures, or a .gstyle."
        )
    face, asked = read_font(source), chosen_characters(charset, text, text_file)
    path = _output(output, target, face, force)
    work = WorkFolder(path)

    samples = read_samples(target, face, context.reporter) if target.is_dir() else []
    drawings = {sample.character: sample for sample in reversed(samples) if sample.character}
    available = face.characters | drawings.keys()
    missing = [c for c in asked or () if c not in available]
    characters = [c for c in asked or sorted(available) if c in available]
    if not visible("".join(characters)):
        raise InputError(
            f"{face.name} has none of the characters asked for. Choose others, or another source."
        )
    if missing:
        context.reporter.note(f"Left out, because {face.name} lacks them: {listed(missing)}.")

    if samples:
        drawer = Engine(host().engine(engine, "letterform"), context, weights)
        style, letterform = _learn(samples, face, drawer, work), work.letterform
    else:
        style, letterform = read_style(target), target
        drawer = Engine.for_style(style, "letterform", context, str(target), engine, weights)

    draft = FontDraft(cut(face, characters))
    drawn = [c for c in characters if c in drawings]
    for character in drawn:
        glyph = draft.source.glyph_id(character) or draft.add(character)
        draft.trace(glyph, drawings[character].drawing())
    _draw_the_rest(draft, style, drawer)
    rest = [c for c in visible("".join(characters)) if c not in drawings]
    made = [c for c in rest if draft.source.glyph_id(c) in draft.outlines]
    if unchanged := [c for c in rest if draft.source.glyph_id(c) not in draft.outlines]:
        context.reporter.note(f"These keep the source's outline: {listed(unchanged)}.")

    plain = draft.finish(family_name(path.stem, face.family), context.reporter)
    sheet = proof(Font(plain), {"Made": made, "From the samples": drawn, "Unchanged": unchanged})
    proof_path = free_name(path.with_name(f"{path.stem}-proof.png"), work.is_taken)
    work.write(
        {
            path: host().font_formats[path.suffix.lower()].encode(plain),
            proof_path: encode_picture(sheet, proof_path),
        }
    )
    return MadeFont(path, proof_path, letterform, *map("".join, (drawn, made, unchanged, missing)))


def _output(output: str | Path | None, target: Path, source: Font, force: bool) -> Path:
    def taken(path: Path) -> bool:
        return WorkFolder(path).is_taken(path)

    name = target.resolve().name if target.is_dir() else target.stem
    path = Path(output) if output else free_name(Path(f"{name}.ttf"), taken)
    if path.suffix.lower() not in host().font_formats:
        raise InputError(
            f"Cannot tell what kind of font {path} is. End it in one of: {', '.join(host().font_formats)}."
        )
    check_output(path, [Path(source.name)], replace=force or not taken(path))
    check_output(WorkFolder(path).letterform, [])
    return path


def _learn(samples: Sequence[Sample], source: Font, engine: Engine, work: WorkFolder) -> Style:
    """The samples' letterform, which is learned again only when something that teaches it has changed."""
    side, names = engine.side, tuple(sample.character for sample in samples)
    if unnamed := names.count(""):
        engine.context.reporter.note(
            f"The names of {unnamed} samples give no character, so they only teach the look. "
            "Name a sample after its character, as in 永.png, to have it in the font."
        )
    nudges = {c: nudge_of(source, source.glyph_id(c)) for c in names if c in source.characters}
    shared = [c for c, nudge in nudges.items() if nudge]
    placed = [sample.on_grid(side, nudges.get(sample.character) or (0, 0)) for sample in samples]
    shown = Glyphs(torch.cat(placed), *grid(side), names)
    plain = on_grid(source, [source.glyph_id(c) for c in shared], side, shared)
    lesson = sha256(repr((engine.fingerprint(), names, shared)).encode())
    for glyphs in (shown, plain):
        lesson.update(glyphs.coverage.numpy().tobytes())
    if (style := work.learned(lesson.hexdigest())) is None:
        style = engine.learn_letterform(shown, plain)
        work.keep(style, lesson.hexdigest())
    return style


def _draw_the_rest(draft: FontDraft, style: Style, engine: Engine) -> None:
    """Redraw each glyph that can be, including those that only layout rules reach."""
    source = draft.source
    kept = {0, *draft.outlines, *map(source.glyph_id, JOINING)}
    nudges = {
        g: nudge for g in range(source.face.glyph_count) if g not in kept and (nudge := nudge_of(source, g))
    }
    glyphs = list(nudges)
    for start in engine.context.reporter.track(range(0, len(glyphs), BATCH), "Drawing the glyphs"):
        batch = glyphs[start : start + BATCH]
        plain = on_grid(source, batch, engine.side)
        drawn = engine.draw(style, plain)
        for row in is_sound(drawn.coverage, plain.coverage).nonzero()[:, 0].tolist():
            _, origin = grid(engine.side, nudges[batch[row]])
            draft.trace(batch[row], replace(drawn.take([row]), origin=origin))
