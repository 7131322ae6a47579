"""`exchange`: two pictures of lettering, each in the other's effect."""

import math
from pathlib import Path

import torch.nn.functional as F

from glyphstyle.errors import InputError
from glyphstyle.host import host
from glyphstyle.imaging.filters import over, size_of
from glyphstyle.interface.context import Reporter
from glyphstyle.jobs.engines import Engine, make_context
from glyphstyle.jobs.learn_effect import lettering_of
from glyphstyle.jobs.open_style import open_style
from glyphstyle.quality.measures import has_ink, ink_boxes
from glyphstyle.read.examples import read_example
from glyphstyle.read.lettering import as_glyph
from glyphstyle.write.files import check_output, free_name, write_files
from glyphstyle.write.pictures import encode_picture


def exchange(
    first: str | Path,
    second: str | Path,
    output: str | Path | None = None,
    *,
    engine: str | None = None,
    weights: str | Path | None = None,
    seed: int = 0,
    device: str = "auto",
    reporter: Reporter | None = None,
) -> list[Path]:
    """Write to the folder `output` the lettering of `first` in the effect of `second`, and the reverse."""
    context, pictures = make_context(device, seed, reporter), [Path(first), Path(second)]
    names = [path.stem for path in pictures] if pictures[0].stem != pictures[1].stem else ["first", "second"]
    folder = Path(output) if output else free_name(Path("-".join(names)))
    paths = [folder / f"{shape}-as-{effect}.png" for shape, effect in (names, names[::-1])]
    finder, shapes = Engine(host().engine(engine, "effect"), context, weights), []
    for picture, path in zip(pictures, paths, strict=True):
        check_output(path, pictures)
        shapes.append(lettering_of(read_example(picture), finder))
        if not has_ink(shapes[-1]):
            raise InputError(f"No lettering was found in {picture}. Use a picture of styled text.")
    files = []
    for shape, effect, path in zip(shapes, pictures[::-1], paths, strict=True):
        painter, em = open_style(effect.absolute(), context, engine, weights), as_glyph(shape).em
        (left, top, right, bottom), (height, width) = ink_boxes(shape)[0].tolist(), size_of(shape)
        room = [left, width - right, top, height - bottom]  # a picture grows only where the effect needs it
        glyph = as_glyph(F.pad(shape, [max(0, math.ceil(painter.reach * em - side)) for side in room]), em)
        layer = painter.paint(glyph)
        files.append((path, encode_picture(over(layer, painter.backdrop(size_of(layer), em)), path)))
    write_files(files)
    return paths
