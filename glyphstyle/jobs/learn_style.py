"""`learn-style`: a picture of an effect becomes a style file."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import torch
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.host import host
from glyphstyle.imaging.filters import over, resize, scaled, size_of
from glyphstyle.interface.context import Effort, Method, Reporter
from glyphstyle.interface.tensors import Example
from glyphstyle.jobs.engines import Engine, check_choice, make_context
from glyphstyle.jobs.learn_effect import learn_effect, tell_if_material
from glyphstyle.jobs.lettering import paint_text
from glyphstyle.jobs.painter import Painter
from glyphstyle.read.examples import read_example
from glyphstyle.read.styles import SUFFIX, is_style
from glyphstyle.write.files import check_output, free_name, write_files
from glyphstyle.write.pictures import encode_picture
from glyphstyle.write.styles import encode_style

MOST_PICTURES = 16
PREVIEW_TEXT = "永Ag"
PREVIEW_HEIGHT = 320


@dataclass(frozen=True)
class StyleFiles:
    style: Path
    preview: Path


def learn_style(
    pictures: str | Path | Sequence[str | Path],
    output: str | Path | None = None,
    *,
    mask: str | Path | Sequence[str | Path] | None = None,
    scribble: str | Path | Sequence[str | Path] | None = None,
    method: Method = "auto",
    engine: str | None = None,
    weights: str | Path | None = None,
    effort: Effort = "normal",
    force: bool = False,
    seed: int = 0,
    device: str = "auto",
    reporter: Reporter | None = None,
) -> StyleFiles:
    """Learn the effect in one or more `pictures`, and save it with a preview.

    `mask` shows the plain lettering of each, which is otherwise found from the picture. `scribble`
    helps to find it, with red strokes on the lettering and blue ones off it.
    """
    paths, masks, scribbles = _paths(pictures), _paths(mask or ()), _paths(scribble or ())
    if not 1 <= len(paths) <= MOST_PICTURES:
        raise InputError(f"Cannot learn from {len(paths)} pictures. Give from 1 to {MOST_PICTURES}.")
    for name, aids in (("mask", masks), ("scribble", scribbles)):
        if len(aids) not in (0, len(paths)):
            raise InputError(
                f"{len(paths)} pictures have {len(aids)} {name}s. Give --{name} once for each, or not at all."
            )
    check_choice("method", method, Method)
    inputs, context = paths + masks + scribbles, make_context(device, seed, reporter, effort, method=method)
    learner = Engine(host().engine(engine, "effect"), context, weights)
    files = style_files(output, paths[0].stem, inputs, force)

    style, example = learn_effect(
        [read_example(*one) for one in zip_longest(paths, masks, scribbles)], learner
    )
    tell_if_material(style, paths[0], context.reporter)
    panels = _preview(Painter(style, context.plain(), str(files.style)), example)
    write_files([(files.style, encode_style(style)), (files.preview, encode_picture(panels, files.preview))])
    return files


def style_files(output: str | Path | None, name: str, inputs: Sequence[Path], force: bool) -> StyleFiles:
    """Where a style and its preview go."""
    path = Path(output) if output else free_name(Path(name + SUFFIX))
    if not is_style(path):
        raise InputError(f"{path} is not the name of a style. End it in {SUFFIX}.")
    check_output(path, inputs, replace=force)
    preview = path.with_name(f"{path.stem}-preview.png")
    if not path.exists():  # otherwise the preview belongs to the style being replaced
        preview = free_name(preview)
    check_output(preview, inputs)
    return StyleFiles(path, preview)


def _paths(given: str | Path | Sequence[str | Path]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | Path) else [Path(path) for path in given]


def _preview(painter: Painter, example: Example) -> Tensor:
    """The example, the lettering found in it, and new text."""
    ink, em = example.glyph.coverage, painter.style.em
    layer = paint_text(painter, [PREVIEW_TEXT], em)
    panels = [
        example.picture.premultiplied,
        torch.cat([ink, ink, ink, torch.ones_like(ink)], 1),
        over(layer, painter.backdrop(size_of(layer), em)),
    ]
    return torch.cat([resize(p, scaled(size_of(p), PREVIEW_HEIGHT / p.shape[2])) for p in panels], 3)
