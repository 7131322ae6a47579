"""The boundary: every call into an engine passes through here, and what comes back is checked once."""

import pkgutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import cast, get_args

import torch
from torch import Tensor

from glyphstyle.errors import EngineError, GlyphstyleError, InputError, is_out_of_memory
from glyphstyle.host import host
from glyphstyle.interface.context import Checkpoints, Context, Effort, Reporter
from glyphstyle.interface.engines import (
    FAULTS,
    Course,
    Destylizer,
    EffectEngine,
    EffectPainter,
    GuidedDestylizer,
    LetterformEngine,
    MaterialEngine,
    Recognizer,
    StrokeInspector,
    Trainable,
    TrainingData,
)
from glyphstyle.interface.hooks import EngineInfo, Kind
from glyphstyle.interface.tensors import Example, Glyphs, Painted, Style
from glyphstyle.learning.device import choose_device
from glyphstyle.learning.loop import seeded
from glyphstyle.quality.strokes import Verdict, judge
from glyphstyle.read.files import read_bytes, read_tensors


def check_choice(name: str, value: str, literal: object) -> None:
    if value not in get_args(literal):
        raise InputError(f"There is no {name} '{value}'. Use one of: {', '.join(get_args(literal))}.")


def make_context(
    device: str,
    seed: int,
    reporter: Reporter | None,
    effort: Effort = "normal",
    **settings: float | str | None,
) -> Context:
    """`settings` that are None or `auto` are left to the engine."""
    check_choice("effort", effort, Effort)
    given = {name: value for name, value in settings.items() if value is not None and value != "auto"}
    return Context(choose_device(device), seed, effort, reporter or Reporter(), given)


class Engine:
    """A registered engine, loaded on first use with its own weights or with those of the file `weights`."""

    def __init__(
        self, info: EngineInfo, context: Context, weights: str | Path | None = None, untrained: bool = False
    ) -> None:
        if weights and not info.weights:
            raise InputError(f"The engine {info.name} has no weights. Leave out --weights.")
        for name in context.settings.keys() - set(info.settings):
            raise InputError(f"The engine {info.name} has no --{name.replace('_', '-')}. Leave it out.")
        self.info, self.context = info, context
        self.weights = None if untrained else Path(weights) if weights else info.weights
        self.advice = f"Check that {weights} was trained for it." if weights else ""

    @classmethod
    def for_style(
        cls,
        style: Style,
        kind: Kind,
        context: Context,
        name: str,
        engine: str | None,
        weights: str | Path | None,
    ) -> Engine:
        """The engine that draws `style`, which errors call `name`. It gets no weights: a style needs none."""
        if weights or context.settings or engine not in (None, style.engine):
            options = ", ".join(["--engine", *(f"--{key.replace('_', '-')}" for key in context.settings)])
            raise InputError(
                f"{name} is already learned, by {style.engine}. Leave out {options} and --weights."
            )
        info = host().engines.get(style.engine)
        if info is None:
            raise InputError(f"{name} needs the engine '{style.engine}'. Install the plugin that offers it.")
        if info.kind != kind:
            command = "stylize --style" if info.kind == "effect" else "font-transfer --target-samples"
            raise InputError(f"{name} is a style of the kind '{info.kind}'. Give it to `{command}`.")
        if style.engine_version > info.version:
            raise InputError(f"{name} was made by a newer version of {info.name}. Upgrade it.")
        drawer = cls(info, context, untrained=True)
        if context.device == "cpu":
            drawer.advice = f"If {name} is not damaged, report this to the engine's authors."
        return drawer

    def __getstate__(self) -> dict[str, object]:
        """A copy for another rank loads the engine there."""
        return {name: value for name, value in vars(self).items() if name != "_engine"}

    def fingerprint(self) -> str:
        """Differs whenever the same examples could teach this engine a different style."""
        weights = sha256(read_bytes(self.weights)).hexdigest() if self.weights else ""
        run = self.context.seed, self.context.effort, sorted(self.context.settings.items())
        return repr((version("glyphstyle"), self.info.name, self.info.version, weights, run))

    def helper(self, protocol: type) -> Engine:
        """This engine if it follows `protocol`, and else the default one of its kind."""
        if self.follows(protocol):
            return self
        return self._default

    @cached_property
    def _default(self) -> Engine:
        return Engine(host().engine(None, self.info.kind), self.context.plain())

    def follows(self, protocol: type) -> bool:
        return isinstance(self._engine, protocol)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Seeded and without gradients. What goes wrong meanwhile is the engine's doing."""
        try:
            with seeded(self.context.seed), torch.no_grad():
                yield
        except Exception as error:
            if isinstance(error, GlyphstyleError) or is_out_of_memory(error):
                raise
            cause = f"{type(error).__name__}: {str(error).partition(chr(10))[0]}"
            if self.advice:
                fix = self.advice
            elif self.context.device != "cpu":
                fix = "Try --device cpu, and report this to its authors."
            else:
                fix = "Report this to its authors, or choose another with --engine."
            raise EngineError(f"The engine {self.info.name} failed ({cause}). {fix}") from error

    @cached_property
    def _engine(self) -> object:
        weights = read_tensors(self.weights, "weights file")[0] if self.weights else {}
        with self.blamed():
            return pkgutil.resolve_name(self.info.factory)(weights)

    def _as[Able](self, protocol: Callable[..., Able], verb: str) -> Able:
        if not self.follows(cast(type, protocol)):
            raise InputError(f"The engine {self.info.name} cannot {verb}. Choose another engine.")
        return cast(Able, self._engine)

    @property
    def _letterform(self) -> LetterformEngine:
        return self._as(LetterformEngine, "learn and draw letterforms")

    @property
    def _trainable(self) -> Trainable:
        return self._as(Trainable, "be trained")

    def _signed(self, style: Style) -> Style:
        style.check()
        return replace(style, engine=self.info.name, engine_version=self.info.version)

    def learn_effect(self, examples: Sequence[Example]) -> Style:
        with self.blamed():
            return self._signed(self._as(EffectEngine, "learn effects").learn(examples, self.context))

    def paint(self, style: Style, glyphs: Glyphs) -> Painted:
        with self.blamed():
            painted = self._as(EffectPainter, "paint effects").paint(style, glyphs, self.context)
            _same_grid(painted.rgba, glyphs.coverage)
            return painted

    def learn_material(self, picture: Painted) -> Style:
        engine = self._as(MaterialEngine, "use a picture as a material")
        with self.blamed():
            return self._signed(engine.learn_material(picture, self.context))

    def destylize(self, pictures: Painted, hints: Tensor | None = None) -> Tensor:
        with self.blamed():
            if hints is None:
                finder = self._as(Destylizer, "find the lettering in a picture")
                coverage = finder.destylize(pictures, self.context)
            else:
                guided = self._as(GuidedDestylizer, "follow a scribble")
                coverage = guided.destylize_with(pictures, hints, self.context)
            found = Glyphs(coverage, 1, (0, 0))
            _same_grid(found.coverage, pictures.rgba)
            return found.coverage

    @property
    def side(self) -> int:
        return self._letterform.side

    def learn_letterform(
        self, samples: Glyphs, source: Glyphs, checkpoints: Checkpoints | None = None
    ) -> Style:
        context = replace(self.context, checkpoints=checkpoints or Checkpoints())
        with self.blamed():
            return self._signed(self._letterform.learn(samples, source, context))

    def draw(self, style: Style, source: Glyphs, caution: float = 0) -> Glyphs:
        with self.blamed():
            drawn = self._letterform.draw(style, source, replace(self.context, caution=caution))
            _same_grid(drawn.coverage, source.coverage)
            return drawn

    def embed(self, glyphs: Tensor) -> Tensor:
        with self.blamed():
            vectors = self._as(Recognizer, "recognise characters").embed(glyphs, self.context)
            _starts_with(vectors, [len(glyphs)], 2)
            return vectors

    def check(self, glyphs: Glyphs, source: Glyphs, style: Style | None = None) -> list[Verdict]:
        """The stroke check. Glyphs that no `style` drew from `source` may even be other characters."""
        beliefs = likeness = None
        if isinstance(self._engine, StrokeInspector):
            with self.blamed():
                beliefs = self._engine.inspect(style, glyphs, source, self.context)
                _starts_with(beliefs, [len(glyphs), len(FAULTS)], 4)
        if style is None and self.follows(Recognizer):
            likeness = (self.embed(glyphs.coverage) * self.embed(source.coverage)).sum(1)
        return judge(glyphs.coverage, source.coverage, beliefs, likeness)

    def training_steps(self) -> int:
        return self._trainable.steps

    def course(self, data: TrainingData) -> Course:
        if data.effects and self.info.kind != "effect":
            raise InputError(f"The engine {self.info.name} learns no effects. Leave out the pairs.")
        with self.blamed():
            return self._trainable.course(data, self.context)


def _starts_with(result: Tensor, lengths: list[int], axes: int) -> None:
    if result.ndim != axes or [*result.shape[: len(lengths)]] != lengths:
        raise ValueError(
            f"it returned the shape {[*result.shape]}, not {axes} axes that start with {lengths}"
        )


def _same_grid(result: Tensor, given: Tensor) -> None:
    if len(result) != len(given) or result.shape[2:] != given.shape[2:]:
        raise ValueError(f"it returned the shape {[*result.shape]} for {[*given.shape]}")
