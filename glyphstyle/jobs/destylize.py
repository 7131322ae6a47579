"""`destylize`: the plain lettering under an effect."""

from collections.abc import Iterator
from pathlib import Path

from glyphstyle.errors import InputError
from glyphstyle.host import host
from glyphstyle.interface.context import Reporter
from glyphstyle.jobs.batches import plan_outputs
from glyphstyle.jobs.engines import Engine, make_context
from glyphstyle.quality.measures import has_ink
from glyphstyle.read.examples import read_example
from glyphstyle.write.files import write_files
from glyphstyle.write.pictures import encode_picture, picture_format
from glyphstyle.write.svg import encode_svg
lazy from glyphstyle.outlines.tracing import trace


def destylize(
    picture: str | Path,
    output: str | Path | None = None,
    *,
    scribble: str | Path | None = None,
    engine: str | None = None,
    weights: str | Path | None = None,
    device: str = "auto",
    reporter: Reporter | None = None,
) -> list[Path]:
    """Write the lettering of `picture`, or of each picture in that folder, white on black or as an SVG.

    `scribble` corrects it, with red strokes on the lettering and blue ones off it.
    """
    if scribble and Path(picture).is_dir():
        raise InputError(f"A scribble belongs to one picture, and {picture} is a folder. Name the picture.")
    strokes = Path(scribble) if scribble else None
    context = make_context(device, 0, reporter)
    finder = Engine(host().engine(engine, "effect"), context, weights)
    plan = plan_outputs(Path(picture), output, "plain", [strokes] if strokes else [])
    for path in plan.values():
        if path.suffix.lower() != ".svg":
            picture_format(path)

    def results() -> Iterator[tuple[Path, bytes]]:
        for source, path in context.reporter.track(list(plan.items()), "Finding the lettering"):
            given = read_example(source, scribble=strokes)
            coverage = finder.destylize(given.picture, given.hints) if given.mask is None else given.mask
            if not has_ink(coverage):
                context.reporter.note(f"No lettering was found in {source}.")
            if path.suffix.lower() == ".svg":
                yield path, encode_svg(trace(coverage), *reversed(coverage.shape[2:]))
            else:
                yield path, encode_picture(coverage, path)

    write_files(results())
    return list(plan.values())
