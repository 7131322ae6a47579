"""The settings of a run, and how it reports to whoever started it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

lazy from torch import Tensor

Effort = Literal["quick", "normal", "best"]
Align = Literal["left", "center", "right"]
Method = Literal["auto", "paper"]
Pairing = Literal["auto", "strong", "soft", "random"]


class Reporter:
    """Hears of progress and of things that the user should know. This one stays silent."""

    def track[T](self, items: Sequence[T], label: str) -> Iterator[T]:
        """Yield `items`, each being an equal share of the work called `label`."""
        yield from items

    def note(self, message: str) -> None:
        """Take one sentence for the user."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A copy for another process is silent."""
        return Reporter, ()


class Checkpoints:
    """Keeps the state of each piece of work, for a run that follows an interrupted one. This one forgets."""

    def load(self, label: str) -> Mapping[str, Tensor]:
        return {}

    def save(self, label: str, state: Mapping[str, Tensor]) -> None:
        """Take the place of what was saved before."""


@dataclass(frozen=True)
class Context:
    """What every call to an engine is told. The same seed gives the same result."""

    device: str = "cpu"
    seed: int = 0
    effort: Effort = "normal"
    reporter: Reporter = field(default_factory=Reporter)
    settings: Mapping[str, float | str] = field(default_factory=dict)
    """Those of the engine's `EngineInfo.settings` that the user has changed."""
    caution: float = 0
    """From 0 to 1: how closely to keep to the source, when a glyph that failed its check is drawn again."""
    texture: float = 1
    """How strongly to paint an effect's grain and marks, for an engine that has that setting."""
    checkpoints: Checkpoints = field(default_factory=Checkpoints)

    def plain(self) -> Context:
        """Without the settings, which only the engine that learns is given."""
        return replace(self, settings={})
