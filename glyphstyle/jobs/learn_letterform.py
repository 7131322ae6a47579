"""From samples to a letterform: label them, pair them with the source, and learn."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256

import torch

from glyphstyle.errors import InputError
from glyphstyle.interface.tensors import Glyphs, Style
from glyphstyle.jobs.engines import Engine
from glyphstyle.jobs.labelling import label_samples
from glyphstyle.jobs.work_folder import LessonCheckpoints, WorkFolder
from glyphstyle.read.charsets import everyday
from glyphstyle.read.fonts import Font
from glyphstyle.read.grid import grid, nudge_of, on_grid
from glyphstyle.read.labels import Label, read_corrections
from glyphstyle.read.pictured import Picture
from glyphstyle.read.placement import Sample
from glyphstyle.read.samples import MOST_TAUGHT
from glyphstyle.read.styles import read_style
from glyphstyle.write.styles import encode_style

STRANGERS = 200  # source glyphs that an engine gets at the least, for its unpaired losses
MOST_NAMED = 8  # files, in a message
GROWTH = 2  # times as many samples as taught it, from which a letterform is learned again


def labelled(
    pictures: Sequence[Picture], source: Font, engine: Engine, work: WorkFolder, encoding: str
) -> dict[str, Label]:
    """The table of labels, brought up to date."""
    pairing, reporter = engine.context.settings.get("pairing"), engine.context.reporter
    corrections = read_corrections(work.labels, encoding)
    labels = label_samples(pictures, corrections, source, engine, recognise=pairing in (None, "soft"))
    # A correction outlives its file, which may only have been moved out for a while.
    kept = {file: Label(character, 1, "user", "no such file") for file, character in corrections.items()}

    misnamed = [p.file for p in pictures if p.name and labels[p.file].origin == "recognised"]
    for file in misnamed[:MOST_NAMED]:
        reporter.note(f"{file} is {labels[file].note}, so it is not put in the font. See {work.labels}.")
    if len(misnamed) > MOST_NAMED:
        reporter.note(f"The same goes for {len(misnamed) - MOST_NAMED} more samples.")
    if guessed := [labels[p.file] for p in pictures if not p.name and labels[p.file].origin == "recognised"]:
        reporter.note(
            f"Of {len(guessed)} unnamed samples, {sum(bool(label.character) for label in guessed)} were "
            f"recognised. All teach, but only those that you check in {work.labels} go into the font."
        )
    return kept | labels


def _lesson(samples: Sequence[Sample], source: Font, side: int, pairing: object) -> tuple[Glyphs, Glyphs]:
    """The samples and the source's glyphs that an engine learns from."""
    chance, named = random.Random(0), dict.fromkeys(sample.character for sample in samples)
    nudges = {
        c: nudge for c in named if c in source.characters and (nudge := nudge_of(source, source.glyph_id(c)))
    }
    if pairing == "strong" and not (samples := [sample for sample in samples if sample.character in nudges]):
        raise InputError(
            f"No sample names a character of {source.name}. Name them, or leave out --pairing strong."
        )
    if len(samples) > MOST_TAUGHT:
        samples = chance.sample(list(samples), MOST_TAUGHT)
    shared = [c for c in dict.fromkeys(sample.character for sample in samples) if c in nudges]
    if pairing == "random" or not (pairing and shared):
        others = [c for c in everyday(source.characters) if c not in nudges] or shared
        shared = shared * (pairing != "random")
        others = chance.sample(others, min(len(others), max(0, STRANGERS - len(shared))))
        shared = [*dict.fromkeys(shared + [c for c in others if nudge_of(source, source.glyph_id(c))])]
    names = tuple(sample.character * (pairing not in ("soft", "random")) for sample in samples)
    placed = [sample.on_grid(side, nudges.get(sample.character, (0, 0))) for sample in samples]
    plain = on_grid(source, [source.glyph_id(c) for c in shared], side)
    return Glyphs(torch.cat(placed), *grid(side), names), replace(plain, labels=tuple(shared))


def learn_letterform(
    samples: Sequence[Sample],
    source: Font,
    engine: Engine,
    work: WorkFolder,
    relearn: bool,
    drawings: Mapping[str, torch.Tensor],
    example: Mapping[str, float],
) -> Style:
    """The samples' letterform, saved with `drawings` and `example`. A few more samples leave it as it is."""

    def digest(*parts: bytes) -> str:
        return sha256(b"".join(parts)).hexdigest()[:16]

    given = {digest(engine.fingerprint().encode(), source.data, bytes([source.index]))}
    given |= {digest(sample.character.encode(), sample.picture.ink.numpy().tobytes()) for sample in samples}
    taught = set((work.about(work.letterform) or "").split())
    checkpoints = LessonCheckpoints(work, digest(repr(sorted(given)).encode()))
    if taught <= given and len(given) - 1 < GROWTH * (len(taught) - 1) and not (relearn and taught != given):
        style = read_style(work.letterform)
        if new := len(given - taught):
            engine.context.reporter.note(
                f"Added {new} of the samples without learning from them. To learn, add --relearn."
            )
    else:
        lesson = _lesson(samples, source, engine.side, engine.context.settings.get("pairing"))
        style, taught = engine.learn_letterform(*lesson, checkpoints), given
    style = replace(style, drawings=drawings, example=example)
    work.write({work.letterform: encode_style(style)}, " ".join(sorted(taught)))
    checkpoints.clear()
    return style
