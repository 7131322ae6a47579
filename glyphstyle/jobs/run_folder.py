"""The folder of a training run: its settings, weights, checkpoint, losses and sample sheets."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import tomli_w
from torch import Tensor

from glyphstyle.learning.layers import stored
from glyphstyle.learning.loop import Trainer
from glyphstyle.read.files import read_tensors
from glyphstyle.read.training import PATHS, Recipe
from glyphstyle.write.files import encode_tensors, write_file, write_files
from glyphstyle.write.labels import encode_table
from glyphstyle.write.pictures import encode_picture

MOST_SHEETS = 20  # kept of a run, evenly spread over it


@dataclass(frozen=True)
class Saved:
    state: Mapping[str, Tensor] = field(default_factory=dict)
    course: Mapping[str, object] = field(default_factory=dict)
    """What a run that goes on from it must have in common with it."""
    history: list[dict[str, float]] = field(default_factory=list)
    """The step and the mean losses at each save."""


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.config, self.checkpoint = path, path / "config.toml", path / "checkpoint.safetensors"

    def weights(self, engine: str) -> Path:
        return self.path / f"{engine}.safetensors"

    def load(self) -> Saved:
        """Nothing, from a run that ended before its first save."""
        if not self.checkpoint.exists():
            return Saved()
        state, about = read_tensors(self.checkpoint, "checkpoint")
        return Saved(state, json.loads(about.get("recipe", "{}")), json.loads(about.get("history", "[]")))

    def begin(self, recipe: Recipe, afresh: bool) -> None:
        if afresh:  # or a run killed before its first save would go on from another's
            self.checkpoint.unlink(missing_ok=True)
        write_file(self.config, _toml(recipe).encode())

    def save(
        self, trainer: Trainer, recipe: Recipe, course: Mapping[str, object], history: list[dict[str, float]]
    ) -> None:
        """The checkpoint goes last, so that the rest is never older than it."""
        about = {
            "config": _toml(_without_folders(recipe)),
            "recipe": json.dumps(course),
            "steps": str(trainer.step),
        }
        names = [*dict.fromkeys(name for row in history for name in row)]
        rows: list[list[str | float]] = [[row.get(name, "") for name in names] for row in history]
        files = {
            self.weights(recipe.engine): encode_tensors(stored(trainer.course.networks), about),
            self.path / "losses.csv": encode_table([names, *rows]),
        }
        if (sheet := trainer.sheet()) is not None:
            number = -(-MOST_SHEETS * trainer.step // (recipe.steps or 1))
            path = self.path / "samples" / f"{100 * number // MOST_SHEETS:03}.png"
            files[path] = encode_picture(sheet, path)
        files[self.checkpoint] = encode_tensors(trainer.state(), about | {"history": json.dumps(history)})
        write_files(files.items())


def _without_folders(recipe: Recipe) -> Recipe:
    """Weights are passed on, and should not tell where their owner keeps things."""
    names: dict[str, Any] = {kind: [Path(path).name for path in getattr(recipe, kind)] for kind in PATHS}
    return replace(recipe, weights=recipe.weights and Path(recipe.weights).name, **names)


def _toml(recipe: Recipe) -> str:
    return tomli_w.dumps(
        {name: value for name, value in asdict(recipe).items() if value not in (None, [], {})}
    )
