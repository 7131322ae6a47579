"""What an engine can do. An engine turns tensors into tensors: it opens no file and prints nothing."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from torch import Tensor, nn

from glyphstyle.interface.context import Context
from glyphstyle.interface.tensors import Example, Glyphs, Painted, Style

Weights = Mapping[str, Tensor]
FAULTS = ("lost stroke", "added stroke", "broken stroke", "merged strokes", "filled counter", "speck")


@runtime_checkable
class EffectPainter(Protocol):
    def paint(self, style: Style, glyphs: Glyphs, context: Context) -> Painted:
        """The effect on `glyphs`, without its backdrop, `glyphs.em / style.em` times as large as learned."""


@runtime_checkable
class EffectEngine(EffectPainter, Protocol):
    def learn(self, examples: Sequence[Example], context: Context) -> Style:
        """Learn the effect that `examples` share. They have one em, and the first gives the backdrop."""


@runtime_checkable
class Destylizer(Protocol):
    def destylize(self, pictures: Painted, context: Context) -> Tensor:
        """The coverage `[N, 1, H, W]` of the plain lettering under each picture's effect."""


@runtime_checkable
class GuidedDestylizer(Protocol):
    def destylize_with(self, pictures: Painted, hints: Tensor, context: Context) -> Tensor:
        """As `destylize`, where `hints` `[N, 1, H, W]` is 1 on known ink, -1 off it, and else 0."""


@runtime_checkable
class MaterialEngine(Protocol):
    def learn_material(self, picture: Painted, context: Context) -> Style:
        """A style, for `paint`, that makes lettering out of what a picture with no lettering shows."""


@runtime_checkable
class LetterformEngine(Protocol):
    side: int
    """The width and height, in pixels, of the glyphs that it takes and gives."""

    def learn(self, samples: Glyphs, source: Glyphs, context: Context) -> Style:
        """Learn the look of `samples`. `source` has the source's glyphs for their labels, and others."""

    def draw(self, style: Style, source: Glyphs, context: Context) -> Glyphs:
        """`source`, redrawn in the learned letterform on the same grid."""


@runtime_checkable
class Recognizer(Protocol):
    def embed(self, glyphs: Tensor, context: Context) -> Tensor:
        """Unit vectors `[N, D]` for square coverage `[N, 1, H, H]`, close for glyphs of one character."""


@runtime_checkable
class StrokeInspector(Protocol):
    def inspect(self, style: Style | None, glyphs: Glyphs, source: Glyphs, context: Context) -> Tensor:
        """`[N, len(FAULTS), h, w]`: the belief that each part of `glyphs` has each fault against `source`.

        Where `style` drew them, the answer must depend on it alone and not on the engine's weights.
        """


class Typeface(Protocol):
    """A font to train on."""

    @property
    def characters(self) -> frozenset[str]:
        """Those that it maps."""

    def draw(
        self,
        texts: Sequence[str],
        size: tuple[int, int],
        em: float,
        origin: tuple[float, float],
        bolder: tuple[float, float] = (0, 0),
    ) -> Glyphs:
        """Set each text on a (height, width) grid, its stems and bars `bolder` ems thicker."""


class PicturedEffect(Protocol):
    """An effect to train on, shown on many glyphs."""

    def draw(self, chance: random.Random) -> Example:
        """One of them."""


@dataclass(frozen=True)
class TrainingData:
    fonts: Sequence[Typeface]
    sources: Sequence[Typeface]
    """What a letterform engine starts from: one font, or one for each of `fonts`."""
    effects: Sequence[PicturedEffect] = ()
    batch: int | None = None
    """Examples in each part of a step, where the user has chosen that."""
    pretrained: bool = False
    """Whether the networks will be given earlier weights to start from."""
    off: frozenset[str] = frozenset()
    """Losses that the user has turned off. A course still names them, but may save the work and give 0."""


@dataclass(frozen=True)
class Turn:
    """Which batch is due. A step has `parts` of them, which different processes may take."""

    step: int = 0
    steps: int = 1
    part: int = 0
    parts: int = 1

    def number(self, steps_each: int = 1) -> int:
        """A number of its own, for something that lasts this part `steps_each` steps."""
        return self.step // steps_each * self.parts + self.part


@dataclass(frozen=True)
class Course:
    """What the training loop needs."""

    networks: nn.Module
    losses: Callable[[], Mapping[str, Tensor]]
    """Draws a batch with torch's global generator and gives named, weighted losses, which are summed."""
    rate: float
    """The peak learning rate."""
    prepare: Callable[[Turn], None] = lambda turn: None
    """Called before each call of `losses`, whose batch must depend on the turn and the seed alone."""
    sheet: Callable[[], Tensor] | None = None
    """Shows the latest batch, as grey or RGB pictures `[rows, columns, C, H, W]`."""


@runtime_checkable
class Trainable(Protocol):
    steps: int
    """How long to train unless told."""

    def course(self, data: TrainingData, context: Context) -> Course:
        """Untrained networks on the context's device, whose `state_dict` becomes the engine's weights."""
