"""`font-transfer`: a source font, redrawn in the letterform of some samples."""

import json
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from inspect import unwrap
from pathlib import Path

import torch

from glyphstyle.errors import InputError
from glyphstyle.host import host
from glyphstyle.interface.context import Effort, Pairing, Reporter
from glyphstyle.interface.tensors import Style
from glyphstyle.jobs.draw_font import draw_glyphs, fingerprint
from glyphstyle.jobs.engines import Engine, check_choice, make_context
from glyphstyle.jobs.font_output import choose_family, choose_output, encoded
from glyphstyle.jobs.glyph_store import opened_store
from glyphstyle.jobs.learn_letterform import labelled, learn_letterform
from glyphstyle.jobs.setting import Frame, Setter
from glyphstyle.jobs.work_folder import WorkFolder
from glyphstyle.learning.ranks import led
from glyphstyle.outlines.outline import Outline
from glyphstyle.outlines.tracing import trace_glyph
from glyphstyle.quality.strokes import Verdict, doubtful_first
from glyphstyle.read.charsets import chosen_characters, spelled_out
from glyphstyle.read.font_files import is_font, read_font
from glyphstyle.read.fonts import Font
from glyphstyle.read.placement import place
from glyphstyle.read.samples import font_samples, is_sheet, read_samples
from glyphstyle.read.styles import is_style, read_style
from glyphstyle.read.text import listed, visible
from glyphstyle.write.extension import Extension
from glyphstyle.write.files import free_name, write_file
from glyphstyle.write.fonts import FontDraft, cut
from glyphstyle.write.labels import encode_labels, encode_table
from glyphstyle.write.proofs import encode_proof

LARGEST_WEIGHT = 100
TOLERANCE = 0.7  # pixels of an enlarged sample that its outline may stray


@dataclass(frozen=True)
class MadeFont:
    font: Path
    proof: Path
    letterform: Path
    labels: Path | None
    """The table of what each sample shows, where the samples are pictures."""
    drawn: str
    """The characters that keep the user's drawing."""
    made: str
    doubtful: dict[str, str]
    """Those made characters that still fail the stroke check, the worst first, each with its fault."""
    unchanged: str
    """Those that keep the source's outline."""
    missing: str
    """Those asked for that neither the source nor the samples have."""


@led
def font_transfer(
    source: str | Path,
    target_samples: str | Path,
    output: str | Path | None = None,
    *,
    charset: str | None = None,
    text: str | None = None,
    text_file: str | Path | None = None,
    encoding: str = "utf-8",
    sheet_text: str | None = None,
    format: str | None = None,
    family: str | None = None,
    extend: bool = False,
    redo: str | None = None,
    relearn: bool = False,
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
    """Redraw the font `source` like `target_samples`: a folder of pictures, a sheet, a font or a `.gstyle`.

    One of `charset`, `text` and `text_file` may choose the characters; otherwise all are drawn.
    The four weights are those of the paper's losses, and default to the engine's.
    """
    arguments = dict(locals())
    check_choice("pairing", pairing, Pairing)
    losses = {name: value for name, value in arguments.items() if name.endswith("_weight")}
    if not all(0 <= weight <= LARGEST_WEIGHT for weight in losses.values() if weight is not None):
        raise InputError(f"The weight of a loss is out of range. Give one from 0 to {LARGEST_WEIGHT}.")
    context = make_context(device, seed, reporter, effort, pairing=pairing, **losses)
    _check_target(target := Path(target_samples), extend, sheet_text)
    face, asked = read_font(source), chosen_characters(charset, text, text_file, encoding)
    own = read_font(target) if is_font(target) else None
    base, inputs = own if extend else None, [target, *(Path(font.name) for font in (face, own) if font)]
    path, form = choose_output(output, format, target, inputs, base, force)
    name, work, again = choose_family(family, path, face, extend), WorkFolder(path), spelled_out(redo or "")
    if base:
        wanted = (face.characters & set(asked or face.characters)) - base.drawn
        if not visible("".join(wanted)):
            raise InputError(f"{face.name} has nothing of that set to add to {base.name}. Choose another.")
        extension = Extension(base, cut(face, wanted, rules=False))

    if is_style(target):
        style = read_style(target)
        drawer = Engine.for_style(style, "letterform", context, str(target), engine, weights)
    else:
        drawer = Engine(host().engine(engine, "letterform"), context, weights)
        style = _letterform(own or target, face, asked, sheet_text, encoding, drawer, work, relearn)
    theirs = own.drawn if own else frozenset(style.drawings)
    characters, missing = _available(asked, face, theirs)
    if missing:
        context.reporter.note(f"Left out, because {face.name} lacks them: {listed(missing)}.")
    drawn = [c for c in visible("".join(characters)) if c in theirs]
    rest = [c for c in visible("".join(characters)) if c not in theirs]
    if strays := [c for c in again if c not in rest]:
        raise InputError(f"--redo takes only characters that this run makes, not {listed(strays)}.")

    draft = extension if base else FontDraft(cut(face, characters), form.cubic)
    plain, found = draft.source, _fill(draft, drawn, again, own, style, drawer, work)
    verdicts = {c: found[glyph] for c in rest if (glyph := plain.glyph_id(c)) in found}
    unchanged = [c for c in rest if c not in verdicts and plain.glyph_id(c) not in draft.shapes]
    drawn += [c for c in rest if c not in verdicts and c not in unchanged]  # they share a drawn glyph

    font, command = Font(draft.finish(name), name=str(path)), _command(arguments | {"output": path})
    proof_path = free_name(path.with_name(f"{path.stem}-proof.html"), work.is_taken)
    doubtful, table = doubtful_first(verdicts), free_name(work.doubtful, work.is_taken)
    files = {
        path: encoded(form, font.data),
        proof_path: encode_proof(
            font, cut(face, characters, rules=False), characters, verdicts, drawn, command
        ),
        table: encode_table([("character", "fault"), *doubtful.items()]),
    }
    work.write(files, json.dumps({"command": command, "drawn": "".join(drawn)}))
    if unchanged:
        context.reporter.note(f"These keep the source's outline: {listed(unchanged)}.")
    if doubtful:
        context.reporter.note(f"Check these, which come first in {proof_path}: {listed([*doubtful])}.")
    return MadeFont(
        path,
        proof_path,
        target if is_style(target) else work.letterform,
        None if own or is_style(target) else work.labels,
        "".join(drawn),
        "".join(verdicts),
        doubtful,
        "".join(unchanged),
        "".join(missing),
    )


def _fill(
    draft: FontDraft | Extension,
    drawn: Sequence[str],
    again: Sequence[str],
    own: Font | None,
    style: Style,
    engine: Engine,
    work: WorkFolder,
) -> dict[int, Verdict]:
    """Put the user's glyphs and the made ones in `draft`, and give the verdict on each made one."""
    setter, verdicts = Setter(draft.source, style, own), {}
    if isinstance(draft, FontDraft):
        for character in drawn:
            draft.put_drawn(character, *setter.drawn(character))
        for space, advance in setter.spaces().items():
            draft.put_drawn(space, Outline.of(), advance)
    with opened_store(work.glyphs, fingerprint(style)) as store:
        redo = {*map(draft.source.glyph_id, again)}
        for glyph, made in draw_glyphs(draft.source, [*draft.shapes], redo, style, engine, store):
            draft.put(glyph, *setter.made(glyph, made.outline))
            verdicts[glyph] = made.verdict
    return verdicts


def _check_target(target: Path, extend: bool, sheet_text: str | None) -> None:
    if not (target.is_dir() or is_font(target) or is_style(target) or is_sheet(target)):
        raise InputError(
            f"{target} is not a folder. Give --target-samples a folder, a sheet, a font or a .gstyle."
        )
    if extend and not is_font(target):
        raise InputError(f"{target} is not a font. Give --target-samples the font to extend.")
    if sheet_text and (is_font(target) or is_style(target)):
        raise InputError(f"{target} is not a sheet. Leave out --sheet-text.")


def _available(
    asked: Sequence[str] | None, source: Font, theirs: frozenset[str]
) -> tuple[list[str], list[str]]:
    """The characters that the font will have, and those asked for that it cannot."""
    available = (set(filter(source.draws, asked)) if asked else source.characters) | theirs
    characters = [c for c in asked or sorted(available) if c in available]
    if not visible("".join(characters)):
        raise InputError(
            f"{source.name} has none of the characters asked for. Choose others, or another source."
        )
    return characters, [c for c in asked or () if c not in available]


def _letterform(
    samples: Font | Path,
    source: Font,
    asked: Sequence[str] | None,
    sheet_text: str | None,
    encoding: str,
    engine: Engine,
    work: WorkFolder,
    relearn: bool,
) -> Style:
    """With the traced drawings of pictures, or with the frame of a font, whose own outlines are used."""
    reporter = engine.context.reporter
    if isinstance(samples, Font):
        _available(asked, source, samples.drawn)
        pictures = font_samples(samples, source, reporter)
        placed = place(pictures, [picture.name for picture in pictures], source)
        return learn_letterform(
            placed, source, engine, work, relearn, {}, asdict(Frame.of(placed, samples, source))
        )
    pictures = read_samples(samples, source, reporter, sheet_text)
    labels = labelled(pictures, source, engine, work, encoding)
    placed = place(pictures, [labels[picture.file].character for picture in pictures], source)
    # A mere guess must not go into a font.
    vouched = {
        s.character: s
        for s in reversed(placed)
        if s.character and labels[s.picture.file].origin != "recognised"
    }
    _available(asked, source, frozenset(vouched))
    write_file(work.labels, encode_labels(labels))
    outlines = {
        c: trace_glyph(vouched[c].drawing(), TOLERANCE, TOLERANCE / 2)
        for c in reporter.track(sorted(vouched), "Tracing the samples")
    }
    drawings = {c: torch.view_as_real(torch.from_numpy(o.segments)).float() for c, o in outlines.items() if o}
    return learn_letterform(placed, source, engine, work, relearn, drawings, {})


def _command(arguments: Mapping[str, object]) -> str:
    """The command line that makes the same font again."""
    words = ["glyphstyle", "font-transfer", str(arguments["source"])]
    usual = unwrap(font_transfer).__kwdefaults__
    for name, value in arguments.items():
        if name not in ("source", "redo", "relearn", "force", "reporter") and value != usual.get(name):
            words.append(f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}"))
    return shlex.join(words)
