"""What every engine must do. Call `check_engine` from a plugin's own tests."""

from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch import Tensor

from glyphstyle.host import host
from glyphstyle.imaging.filters import over
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import (
    Destylizer,
    EffectEngine,
    EffectPainter,
    Trainable,
    TrainingData,
    Turn,
)
from glyphstyle.interface.tensors import Example, Glyphs, Painted, Style
from glyphstyle.jobs.engines import Engine
from glyphstyle.quality.measures import overlap, stroke_widths
from glyphstyle.read.fonts import default_font
from glyphstyle.read.grid import grid
from glyphstyle.read.styles import read_style
from glyphstyle.write.styles import encode_style

INK, PAPER = (0.9, 0.2, 0.1), (0.1, 0.3, 0.5)


def check_engine(name: str) -> None:
    """Raise AssertionError or EngineError if the engine `name` breaks the contract."""
    engine = Engine(host().engine(name), Context(effort="quick"))
    if engine.info.kind == "letterform":
        _check_letterform(engine)
    elif engine.follows(EffectEngine):
        _check_effect(engine)
    else:
        assert engine.follows(EffectPainter), "it cannot paint"
    if engine.follows(Trainable):
        with torch.enable_grad():
            course = engine.course(TrainingData([default_font()], [default_font()]))
            course.prepare(Turn())
            torch.stack(list(course.losses().values())).sum().backward()
        gradients = [p.grad for p in course.networks.parameters() if p.grad is not None]
        assert any(g.any() for g in gradients), "its losses do not reach its networks"
        assert all(g.isfinite().all() for g in gradients), "its gradients are not finite"


def _reopened(style: Style, engine: Engine) -> tuple[Style, Engine]:
    """The style as a later run finds it: read from its file, with an engine that has no weights."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "saved.gstyle")
        path.write_bytes(encode_style(style))
        return read_style(path), Engine(engine.info, engine.context, untrained=True)


def _text(texts: list[str], em: int, width: float = 1.5) -> Glyphs:
    return default_font().draw(texts, (round(1.5 * em), round(width * em)), em, (width * em / 2, 1.13 * em))


def _flat(coverage: Tensor) -> Tensor:
    paper, ink = (torch.tensor([*colour, 1]).view(1, 4, 1, 1) for colour in (PAPER, INK))
    return torch.lerp(paper, ink, coverage)


def _check_effect(engine: Engine) -> None:
    example, word = _text(["永"], 96), _text(["Re"], 96, 2)
    picture = Painted(_flat(example.coverage))
    style = engine.learn_effect([Example(picture, example), Example(Painted(_flat(word.coverage)), word)])
    saved, later = _reopened(style, engine)
    for glyphs in (_text(["文字", "Ag"], 96, 2.7), _text(["国"], 150)):
        layer = engine.paint(style, glyphs).premultiplied
        shown = over(layer, _flat(0 * glyphs.coverage))
        inside = (glyphs.depth > 1).expand_as(shown)
        assert (shown - _flat(glyphs.coverage))[inside].abs().mean() < 0.05, (
            "the ink lacks the example's colour"
        )
        beyond = glyphs.depth < -style.reach * glyphs.em - 3
        assert layer[:, 3:][beyond].max() < 0.02, "it paints beyond the reach that its style states"
        assert later.paint(saved, glyphs).premultiplied.allclose(layer, atol=1e-3), (
            "a saved style draws differently"
        )
        last = engine.paint(style, glyphs.take([len(glyphs) - 1])).premultiplied
        assert last.allclose(layer[-1:], atol=1e-3), "a glyph depends on the rest of its batch"
    assert engine.paint(style, _text([" "], 96)).rgba[:, 3].max() < 0.02, "it paints where there is no ink"
    if engine.follows(Destylizer):
        assert overlap(engine.destylize(picture), example.coverage) > 0.8, "it misses plain lettering"


def _check_letterform(engine: Engine) -> None:
    def drawn(characters: str, bolder: float) -> Glyphs:
        return default_font().draw(characters, (engine.side,) * 2, *grid(engine.side), (bolder, bolder))

    lighter, shown, new = -0.045, "永字国和天地人心山水", "文明月"
    style = engine.learn_letterform(drawn(shown, lighter), drawn(shown[:-2], 0))
    made, wanted = engine.draw(style, drawn(new, 0)), drawn(new, lighter).coverage
    assert made.labels == tuple(new), "it loses the labels"
    assert overlap(made.coverage, wanted).min() > 0.5, "its glyphs are not those of the source"
    weight = stroke_widths(made.coverage).mean() / stroke_widths(wanted).mean()
    assert abs(weight - 1) < 0.25, "its strokes lack the samples' weight"
    saved, later = _reopened(style, engine)
    alone = later.draw(saved, drawn(new[-1], 0)).coverage
    assert alone.allclose(made.coverage[-1:], atol=0.02), "a saved style, or a glyph drawn alone, differs"
