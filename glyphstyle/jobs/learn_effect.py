"""From pictures of an effect to a style."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.imaging.filters import Size, resize, scaled, size_of
from glyphstyle.interface.context import Reporter
from glyphstyle.interface.engines import Destylizer, GuidedDestylizer, MaterialEngine
from glyphstyle.interface.tensors import Example, Painted, Style
from glyphstyle.jobs.engines import Engine
from glyphstyle.quality.measures import has_ink, stroke_widths
from glyphstyle.read.examples import Given
from glyphstyle.read.lettering import as_glyph

# An example is learned at no more than this size, which bounds the time taken and the style's file.
LARGEST_EM, MOST_EXAMPLE_PIXELS = 400, 1_000_000
HEAVY = 0.13  # ems; the strokes that show most of a material


def learn_effect(given: Sequence[Given], engine: Engine) -> tuple[Style, Example]:
    """The style that the pictures share, and the first of them as the engine saw it."""
    glyphs = [as_glyph(lettering_of(one, engine)) for one in given]
    for one, glyph in zip(given, glyphs, strict=True):
        if not has_ink(glyph.coverage):
            if len(given) > 1 or one.hints is not None or engine.context.settings:
                raise InputError(
                    f"No lettering was found in {one.path}. Use a picture of styled text, or give its --mask."
                )
            return _learn_material(one, engine)
    height, width = size = size_of(given[0].picture.rgba)
    own = glyphs[0].em
    em = min(own, LARGEST_EM, own * (MOST_EXAMPLE_PIXELS / (height * width)) ** 0.5)
    examples = []
    for one, glyph in zip(given, glyphs, strict=True):
        # Pictures of one size are taken to show their effect at one scale, however tall their lettering.
        glyph = (as_glyph(glyph.coverage, own) if size_of(glyph.coverage) == size else glyph).at_em(em)
        examples.append(
            Example(_at(one.picture, size_of(glyph.coverage)), replace(glyph, em=em), one.mask is not None)
        )
    style = engine.learn_effect(examples)
    # Rounded as its file will be, so that a style draws the same before and after it is saved.
    backdrop = None if style.backdrop is None else (style.backdrop * 255).round() / 255
    stroke = float(stroke_widths(glyphs[0].coverage)) / own
    measures = {"width": width, "height": height, "em": own, "stroke": stroke}
    return replace(style, example=measures, backdrop=backdrop), examples[0]


def lettering_of(given: Given, engine: Engine) -> Tensor:
    if given.mask is not None:
        return given.mask
    finder = engine.helper(Destylizer if given.hints is None else GuidedDestylizer)
    return finder.destylize(given.picture, given.hints)


def _at(picture: Painted, size: Size) -> Painted:
    if size == size_of(picture.rgba):
        return picture
    return Painted.from_premultiplied(resize(picture.premultiplied, size))


def _learn_material(given: Given, engine: Engine) -> tuple[Style, Example]:
    height, width = size = size_of(given.picture.rgba)
    if given.picture.rgba[:, 3].max() < 0.1:
        raise InputError(f"{given.path} is wholly transparent. Use a picture that shows something.")
    picture = _at(given.picture, scaled(size, min(1, (MOST_EXAMPLE_PIXELS / (height * width)) ** 0.5)))
    style = engine.helper(MaterialEngine).learn_material(picture)
    zoom = height / picture.rgba.shape[2]
    measures = {"width": width, "height": height, "em": style.em * zoom, "stroke": HEAVY, "material": 1}
    return replace(style, example=measures), Example(picture, as_glyph(0 * picture.rgba[:, :1]), False)


def tell_if_material(style: Style, path: Path, reporter: Reporter) -> None:
    if style.example.get("material"):
        reporter.note(
            f"No lettering was found in {path}, so it is used as a material. "
            "If it has some, give learn-style a --scribble or a --mask."
        )
