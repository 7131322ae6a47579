"""`font-transfer`: a source font, redrawn in the letterform of some samples."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from glyphstyle.errors import InputError
from glyphstyle.host import host
from glyphstyle.interface.context import Effort, Pairing, Reporter
from glyphstyle.jobs.draw_font import draw_the_rest
from glyphstyle.jobs.engines import Engine, check_choice, make_context
from glyphstyle.jobs.learn_letterform import labelled, learn_letterform
from glyphstyle.jobs.work_folder import WorkFolder
from glyphstyle.read.charsets import chosen_characters
from glyphstyle.read.fonts import SUFFIXES, Font, read_font
from glyphstyle.read.samples import Sample, font_samples, read_samples
from glyphstyle.read.styles import is_style, read_style
from glyphstyle.read.text import listed, visible
from glyphstyle.write.files import check_output, free_name, write_file
from glyphstyle.write.fonts import FontDraft, cut
from glyphstyle.write.labels import encode_labels, encode_table
from glyphstyle.write.naming import family_name
from glyphstyle.write.pictures import encode_picture
from glyphstyle.write.proofs import proof

LARGEST_WEIGHT = 100


@dataclass(frozen=True)
class MadeFont:
    font: Path
    proof: Path
    letterform: Path
    labels: Path | None
    """The table of what each sample shows, where there are samples."""
    drawn: str
    """The characters that keep the user's drawing."""
    made: str
    doubtful: dict[str, str]
    """Those made characters that still fail the stroke check, the worst first, each with its fault."""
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
    pairing: Pairing = "auto",
    gan_weight: float | None = None,
    const_weight: float | None = None,
    tid_weight: float | None = None,
    tv_weight: float | None = None,
    engine: str | None = None,
    weights: str | Path | None = None,
    force: bool = False,
    seed: int = 0,
    device: str = "auto",
    reporter: Reporter | None = None,
) -> MadeFont:
    """Redraw the font `source` like `target_samples`, a folder of glyph pictures, a font or a `.gstyle`.

    One of `charset`, `text` and `text_file` may choose the characters; otherwise all are drawn.
    The four weights are those of the paper's losses, and default to the engine's.
    """
    check_choice("pairing", pairing, Pairing)
    losses = {
        "gan_weight": gan_weight,
        "const_weight": const_weight,
        "tid_weight": tid_weight,
        "tv_weight": tv_weight,
    }
    if not all(0 <= weight <= LARGEST_WEIGHT for weight in losses.values() if weight is not None):
        raise InputError(f"The weight of a loss is out of range. Give one from 0 to {LARGEST_WEIGHT}.")
    context, target = (
        make_context(device, seed, reporter, effort, pairing=pairing, **losses),
        Path(target_samples),
    )
    is_font = not target.is_dir() and target.suffix.lower().partition("#")[0] in SUFFIXES
    if not (target.is_dir() or is_font or is_style(target)):
        raise InputError(
            f"{target} is not a folder. Give --target-samples a folder of pictures, a font or a .gstyle."
        )
    face, asked = read_font(source), chosen_characters(charset, text, text_file)
    partial = read_font(target) if is_font else None
    path = _output(output, target, [font for font in (face, partial) if font], force)
    work = WorkFolder(path)

    samples: list[Sample] = []
    if partial or target.is_dir():
        drawer = Engine(host().engine(engine, "letterform"), context, weights)
        pictures = (
            font_samples(partial, context.reporter)
            if partial
            else read_samples(target, face, context.reporter)
        )
        samples, labels = labelled(pictures, face, drawer, work)
    drawings = {sample.character: sample for sample in reversed(samples) if sample.vouched}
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
        write_file(work.labels, encode_labels(labels))
        style, letterform = learn_letterform(samples, face, drawer, work), work.letterform
    else:
        style, letterform = read_style(target), target
        drawer = Engine.for_style(style, "letterform", context, str(target), engine, weights)

    draft = FontDraft(cut(face, characters))
    drawn = [c for c in characters if c in drawings]
    for character in drawn:
        glyph = draft.source.glyph_id(character) or draft.add(character)
        draft.trace(glyph, drawings[character].drawing())
    doubts = draw_the_rest(draft, style, drawer)
    rest = [c for c in visible("".join(characters)) if c not in drawings]
    made = [c for c in rest if draft.source.glyph_id(c) in draft.outlines]
    if unchanged := [c for c in rest if draft.source.glyph_id(c) not in draft.outlines]:
        context.reporter.note(f"These keep the source's outline: {listed(unchanged)}.")
    verdicts = [(doubts[glyph], c) for c in made if (glyph := draft.source.glyph_id(c)) in doubts]
    doubtful = {c: verdict.fault for verdict, c in sorted(verdicts, reverse=True)}
    doubts_path = free_name(work.doubtful, work.is_taken)
    if doubtful:
        context.reporter.note(
            f"Check these, which {doubts_path} lists with their faults: {listed([*doubtful])}."
        )

    plain = draft.finish(family_name(path.stem, face.family), context.reporter)
    sheet = proof(
        Font(plain),
        {"Doubtful": [*doubtful], "Made": made, "From the samples": drawn, "Unchanged": unchanged},
    )
    proof_path = free_name(path.with_name(f"{path.stem}-proof.png"), work.is_taken)
    work.write(
        {
            path: host().font_formats[path.suffix.lower()].encode(plain),
            proof_path: encode_picture(sheet, proof_path),
            doubts_path: encode_table([("character", "fault"), *doubtful.items()]),
        }
    )
    table = work.labels if samples else None
    return MadeFont(
        path,
        proof_path,
        letterform,
        table,
        "".join(drawn),
        "".join(made),
        doubtful,
        "".join(unchanged),
        "".join(missing),
    )


def _output(output: str | Path | None, target: Path, inputs: list[Font], force: bool) -> Path:
    def taken(path: Path) -> bool:
        return WorkFolder(path).is_taken(path)

    name = target.resolve().name if target.is_dir() else target.stem
    path = Path(output) if output else free_name(Path(f"{name}.ttf"), taken)
    if path.suffix.lower() not in host().font_formats:
        raise InputError(
            f"Cannot tell what kind of font {path} is. End it in one of: {', '.join(host().font_formats)}."
        )
    check_output(path, [Path(font.name) for font in inputs], replace=force or not taken(path))
    check_output(WorkFolder(path).letterform, [])
    return path
