"""`evaluate`: score an engine against a designer's own work."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.host import host
from glyphstyle.imaging.filters import squared, tiled
from glyphstyle.interface.context import Effort, Method, Pairing, Reporter
from glyphstyle.jobs.engines import Engine, check_choice, make_context
from glyphstyle.jobs.font_transfer import font_transfer
from glyphstyle.jobs.scoring import score
from glyphstyle.jobs.trials import Trial, effect_trials, font_trials, remade, split_characters
from glyphstyle.read.charsets import chosen_characters
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import default_font
from glyphstyle.read.samples import MOST_TAUGHT
from glyphstyle.write.files import check_output, free_name, write_files
from glyphstyle.write.pictures import encode_picture, picture_format
from glyphstyle.write.turing import FEWEST, encode_turing
from glyphstyle_weights import DEFAULT_FONT

MOST_TRIALS = 1000
COLUMNS, BANDS, TILE = 10, 3, 160  # of the sheet


@dataclass(frozen=True)
class Evaluation:
    scores: dict[str, float]
    glyphs: int
    """How many were compared."""
    sheet: Path
    page: Path | None
    """The blind test."""


def evaluate(
    truth: str | Path,
    output: str | Path | None = None,
    *,
    source: str | Path | None = None,
    made: str | Path | None = None,
    samples: int | str = 200,
    count: int = 200,
    charset: str | None = None,
    text: str | None = None,
    text_file: str | Path | None = None,
    encoding: str = "utf-8",
    turing: bool = False,
    method: Method = "auto",
    pairing: Pairing = "auto",
    effort: Effort = "normal",
    engine: str | None = None,
    weights: str | Path | None = None,
    force: bool = False,
    seed: int = 0,
    device: str = "auto",
    reporter: Reporter | None = None,
) -> Evaluation:
    """Learn from a part of `truth`, a font or a folder of effects, and compare up to `count` other glyphs.

    A font teaches by `samples` of its characters, or by those that it spells. With `made`, that font is
    compared and nothing is learned. `turing` also writes a blind test.
    """
    check_choice("method", method, Method)
    check_choice("pairing", pairing, Pairing)
    if not 2 <= count <= MOST_TRIALS or not (
        samples if isinstance(samples, str) else 0 < samples <= MOST_TAUGHT
    ):
        raise InputError(f"Give --count from 2 to {MOST_TRIALS:,}, and --samples from 1 to {MOST_TAUGHT:,}.")
    context = make_context(device, seed, reporter, effort, method=method, pairing=pairing)
    asked = chosen_characters(charset, text, text_file, encoding)
    sheet, page = _outputs(output, Path(truth), turing, force)
    if Path(truth).is_dir():
        if source or made or asked:
            raise InputError(f"{truth} holds effects. Leave out --source, --made and the characters.")
        if sheet.resolve().is_relative_to(Path(truth).resolve()):
            raise InputError(f"{sheet} would be among the effects. Give -o another place.")
        learner = Engine(host().engine(engine, "effect"), context, weights)
        trials = list(effect_trials(Path(truth), learner, count))
    else:
        Engine(host().engine(engine, "letterform"), context, weights)  # refuses options that it lacks
        true, plain = read_font(truth), read_font(source) if source else default_font()
        if made and (engine or weights or context.settings):
            raise InputError(f"{made} is made already. Leave out --engine, --weights and --pairing.")
        result = read_font(made) if made else None
        if result and not asked:
            asked = sorted(c for c in result.characters if c.isalnum())
        taught, tested = split_characters(true, plain, asked, 0 if made else samples, count, seed)
        transfer = partial(
            font_transfer, source or DEFAULT_FONT, text="".join(tested), effort=effort, pairing=pairing,
            engine=engine, weights=weights, seed=seed, device=device,
            reporter=_ProgressOnly(context.reporter),
        )  # fmt: skip
        trials = font_trials(result or remade(true, taught, transfer), true, plain, tested)
    files = {sheet: encode_picture(side_by_side_sheet(trials), sheet)}
    if page:
        if len(trials) < FEWEST:
            raise InputError(f"A blind test needs {FEWEST} glyphs, not {len(trials)}. Compare more.")
        files[page] = encode_turing([(_shown(t.made), _shown(t.true)) for t in _some(trials, 60)], seed)
    scores = score(trials, context)
    write_files(files.items())
    return Evaluation(scores, len(trials), sheet, page)


class _ProgressOnly(Reporter):
    """The notes would be about files that are about to go."""

    def __init__(self, reporter: Reporter) -> None:
        self.track = reporter.track  # type: ignore[method-assign]


def _outputs(output: str | Path | None, truth: Path, turing: bool, force: bool) -> tuple[Path, Path | None]:
    name = truth.resolve().name if truth.is_dir() else truth.stem
    path = Path(output) if output else free_name(Path(f"{name}-evaluation.png"))
    sheet, page = path, free_name(path.with_suffix(".html")) if turing else None
    if turing and path.suffix.lower() in (".html", ".htm"):
        sheet, page = free_name(path.with_suffix(".png")), path
    picture_format(sheet)
    check_output(sheet, [])
    if page:
        check_output(page, [], replace=force)
    return sheet, page


def _some(trials: Sequence[Trial], most: int) -> Sequence[Trial]:
    return [trials[row * len(trials) // most] for row in range(most)] if len(trials) > most else trials


def _shown(picture: Tensor) -> Tensor:
    """Coverage becomes black on white."""
    return (1 - picture).expand(-1, 3, -1, -1) if picture.shape[1] == 1 else picture


def side_by_side_sheet(trials: Sequence[Trial]) -> Tensor:
    """Bands of three rows: what the engine was given, in grey; what it made; and the truth."""
    shown = _some(trials, COLUMNS * BANDS)
    columns = [
        torch.cat([squared(_shown(p), TILE, "replicate") for p in (0.4 * t.plain, t.made, t.true)])
        for t in shown
    ]
    width = min(COLUMNS, len(shown))
    columns += [torch.ones_like(columns[0])] * (-len(shown) % width)
    return tiled(torch.stack(columns).unflatten(0, (-1, width)).transpose(1, 2).flatten(0, 1))
