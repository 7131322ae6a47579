"""From samples to a letterform: label them, pair them with the source, and learn."""

from __future__ import annotations

import random
from collections.abc import Sequence
from hashlib import sha256

import torch

from glyphstyle.errors import InputError
from glyphstyle.interface.tensors import Glyphs, Style
from glyphstyle.jobs.engines import Engine
from glyphstyle.jobs.labelling import label_samples
from glyphstyle.jobs.work_folder import WorkFolder
from glyphstyle.read.charsets import everyday
from glyphstyle.read.fonts import Font
from glyphstyle.read.grid import grid, nudge_of, on_grid
from glyphstyle.read.labels import Label, read_corrections
from glyphstyle.read.samples import Picture, Sample, place

MOST_TAUGHT = 1500  # samples; a larger set teaches no more in the time that learning has
STRANGERS = 200  # source glyphs that an engine gets at the least, for its unpaired losses
MOST_NAMED = 8  # files, in a message


def labelled(
    pictures: Sequence[Picture], source: Font, engine: Engine, work: WorkFolder
) -> tuple[list[Sample], dict[str, Label]]:
    """The pictures, labelled and placed; and the table of labels, brought up to date."""
    pairing, reporter = engine.context.settings.get("pairing"), engine.context.reporter
    corrections = read_corrections(work.labels)
    labels = label_samples(pictures, corrections, source, engine, recognise=pairing in (None, "soft"))
    if pairing == "strong" and not any(label.character in source.characters for label in labels.values()):
        raise InputError(
            f"No sample names a character of {source.name}. Name them, or leave out --pairing strong."
        )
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
    return place(pictures, [labels[picture.file] for picture in pictures], source), kept | labels


def learn_letterform(samples: Sequence[Sample], source: Font, engine: Engine, work: WorkFolder) -> Style:
    """The samples' letterform, which is learned again only when something that teaches it has changed."""
    side, pairing, chance = engine.side, engine.context.settings.get("pairing"), random.Random(0)
    nudges = {
        c: nudge
        for c in dict.fromkeys(sample.character for sample in samples)
        if c in source.characters and (nudge := nudge_of(source, source.glyph_id(c)))
    }
    if pairing == "strong":
        samples = [sample for sample in samples if sample.character in nudges]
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
    shown = Glyphs(torch.cat(placed), *grid(side), names)
    plain = on_grid(source, [source.glyph_id(c) for c in shared], side, shared)
    lesson = sha256(repr((engine.fingerprint(), names, shared)).encode())
    for glyphs in (shown, plain):
        lesson.update(glyphs.coverage.numpy().tobytes())
    if (style := work.learned(lesson.hexdigest())) is None:
        style = engine.learn_letterform(shown, plain)
        work.keep(style, lesson.hexdigest())
    return style
