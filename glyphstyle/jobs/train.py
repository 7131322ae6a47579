"""`train`: pretrain an engine's networks."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.host import host
from glyphstyle.interface.context import Reporter
from glyphstyle.jobs.engines import Engine, make_context
from glyphstyle.jobs.run_folder import RunFolder, Saved
from glyphstyle.jobs.training_data import read_training_data
from glyphstyle.launch import rank, ranks
from glyphstyle.learning.device import choose_device
from glyphstyle.learning.loop import Trainer
from glyphstyle.learning.ranks import by_leader
from glyphstyle.read.files import read_tensors
from glyphstyle.read.training import PATHS, Recipe, checked, read_recipe
from glyphstyle.write.files import check_output, free_name

SECONDS_BETWEEN_CHECKPOINTS = 60
PARTS = 2  # so that one process and two train alike


@dataclass(frozen=True)
class Trained:
    weights: Path
    checkpoint: Path
    config: Path
    steps: int
    losses: dict[str, float]
    """Their means since the save before the last."""


def train(
    engine: str | None = None,
    output: str | Path | None = None,
    *,
    config: str | Path | None = None,
    fonts: Sequence[str | Path] = (),
    sources: Sequence[str | Path] = (),
    pairs: Sequence[str | Path] = (),
    weights: str | Path | None = None,
    steps: int | None = None,
    resume: bool = False,
    force: bool = False,
    seed: int | None = None,
    device: str = "auto",
    reporter: Reporter | None = None,
) -> Trained:
    """Train `engine`, and keep the run in the folder `output`. What is given here overrides `config`.

    `sources` are the fonts that a letterform engine learns to start from, and `pairs` are folders of effects.
    Training starts from `weights`, or else from nothing.
    """
    given: dict[str, Any] = {
        "engine": engine,
        "weights": weights and str(weights),
        "steps": steps,
        "seed": seed,
    }
    given |= {
        name: [*map(str, paths)] or None for name, paths in zip(PATHS, (fonts, sources, pairs), strict=True)
    }
    settings = read_recipe(Path(config)) if config else {}
    settings |= checked(
        {name: value for name, value in given.items() if value is not None}, Path(), "The call"
    )
    folder, recipe, saved = by_leader(lambda: _run(settings, output, resume, force))
    context = make_context(choose_device(device, training=True), recipe.seed, reporter, method=recipe.method)
    trainee = Engine(host().engine(recipe.engine), context, untrained=True)
    steps, parts = recipe.steps or trainee.training_steps(), recipe.parts or max(PARTS, ranks())
    if parts % ranks():
        raise InputError(
            f"{ranks()} processes cannot share {parts} parts. Set parts to a multiple of {ranks()}."
        )

    data, digest = read_training_data(recipe, context.reporter)
    same = {"engine": recipe.engine, "seed": recipe.seed, "fonts": digest}
    if saved.state and saved.course != same:
        raise InputError(
            f"{folder.checkpoint} was made with another engine, seed or data. Resume with the same."
        )
    course = trainee.course(data)
    recipe = replace(recipe, steps=steps, parts=parts, rate=recipe.rate or course.rate)
    trainer = Trainer(
        replace(course, rate=recipe.rate or 0), context, parts=parts, factors=recipe.losses, shared=True
    )
    _load_start(trainer, recipe, saved, folder)
    if trainer.step > steps:
        raise InputError(
            f"{folder.path} has done {trainer.step} steps already. Give --steps a larger number."
        )

    by_leader(lambda: folder.begin(recipe, afresh=not saved.state))
    history, recent, saved_at = saved.history, defaultdict[str, list[Tensor]](list), time.monotonic()
    with trainee.blamed():
        for losses in trainer.run(steps, f"Training {recipe.engine}"):
            for name, loss in losses.items():
                recent[name].append(loss)
            if not rank() and (
                trainer.step == steps or time.monotonic() - saved_at > SECONDS_BETWEEN_CHECKPOINTS
            ):
                means = {name: float(torch.stack(values).mean()) for name, values in recent.items()}
                history.append({"step": trainer.step} | means)
                folder.save(trainer, recipe, same, history)
                shown = ", ".join(f"{name} {mean:.4f}" for name, mean in means.items())
                context.reporter.note(f"Saved step {trainer.step}: {shown}.")
                recent.clear()
                saved_at = time.monotonic()
    last = {
        name: mean for row in by_leader(lambda: history[-1:]) for name, mean in row.items() if name != "step"
    }
    return Trained(folder.weights(recipe.engine), folder.checkpoint, folder.config, trainer.step, last)


def _run(
    settings: Mapping[str, Any], output: str | Path | None, resume: bool, force: bool
) -> tuple[RunFolder, Recipe, Saved]:
    """Where the run is kept, how it is set up, and how far it has come."""
    path = Path(output or f"{settings.get('engine')}-training")
    folder = RunFolder(path if output or resume else free_name(path))
    if resume and folder.config.exists():
        settings = read_recipe(folder.config) | dict(settings)
    elif resume and not folder.checkpoint.exists():
        raise InputError(f"{folder.path} holds no run. Give -o the run's folder, or leave out --resume.")
    if "engine" not in settings:
        raise InputError(
            "No engine is named. Name one, as in `train tetgan-effects`, or give a --config that does."
        )
    recipe = Recipe(**settings)
    if not (resume or force) and (folder.checkpoint.exists() or folder.config.exists()):
        raise InputError(
            f"{folder.path} holds a run. Add --resume to go on with it, or --force to start again."
        )
    check_output(folder.weights(recipe.engine), [Path(recipe.weights or "")], replace=force or resume)
    return folder, recipe, folder.load() if resume else Saved()


def _load_start(trainer: Trainer, recipe: Recipe, saved: Saved, folder: RunFolder) -> None:
    """The checkpoint, or else the weights that the run starts from, if any."""
    networks = trainer.course.networks
    if saved.state:
        _check_shapes(networks.state_dict(prefix="network/"), saved.state, folder.checkpoint, recipe)
        trainer.restore(saved.state)
    elif recipe.weights:
        path = Path(recipe.weights)
        start = by_leader(lambda: read_tensors(path, "weights file")[0])
        _check_shapes(networks.state_dict(), start, path, recipe)
        networks.load_state_dict(start)


def _check_shapes(
    wanted: Mapping[str, Tensor], found: Mapping[str, Tensor], path: Path, recipe: Recipe
) -> None:
    if any(name not in found or found[name].shape != value.shape for name, value in wanted.items()):
        raise InputError(f"{path} holds other networks than {recipe.engine} has. Start a new run without it.")
