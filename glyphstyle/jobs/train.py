"""`train`: pretrain an engine's networks."""

from __future__ import annotations

import json
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import torch
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.host import host
from glyphstyle.interface.context import Reporter
from glyphstyle.jobs.engines import Engine, make_context
from glyphstyle.learning.layers import stored
from glyphstyle.learning.loop import Trainer
from glyphstyle.read.files import read_tensors
from glyphstyle.read.font_files import read_fonts
from glyphstyle.write.files import check_output, encode_tensors, free_name, write_files
from glyphstyle_weights import DEFAULT_FONT

SECONDS_BETWEEN_CHECKPOINTS = 60


@dataclass(frozen=True)
class Trained:
    weights: Path
    checkpoint: Path
    steps: int
    losses: dict[str, float]
    """Their means since the checkpoint before the last."""


def train(
    engine: str,
    output: str | Path | None = None,
    *,
    fonts: Sequence[str | Path] = (),
    sources: Sequence[str | Path] = (),
    steps: int | None = None,
    resume: bool = False,
    force: bool = False,
    seed: int = 0,
    device: str = "auto",
    reporter: Reporter | None = None,
) -> Trained:
    """Train `engine` on `fonts` for `steps` in all, keeping weights and a checkpoint in the folder `output`.

    `sources` are the fonts that a letterform engine learns to start from. Both default to the bundled font.
    """
    context = make_context(device, seed, reporter)
    trainee = Engine(host().engine(engine), context, untrained=True)
    steps = trainee.training_steps() if steps is None else steps
    if steps < 1:
        raise InputError(f"Cannot train for {steps} steps. Give --steps a number above 0.")
    folder = Path(output or f"{engine}-training")
    if not output and not resume:
        folder = free_name(folder)
    weights, checkpoint = folder / f"{engine}.safetensors", folder / "checkpoint.safetensors"
    if checkpoint.exists() and not (resume or force):
        raise InputError(f"{folder} holds a run. Add --resume to go on with it, or --force to start again.")
    check_output(weights, [], replace=force or resume)

    targets, starts = (read_fonts(paths or [DEFAULT_FONT]) for paths in (fonts, sources))
    data = sha256(b"".join(sha256(font.data).digest() + bytes([font.index]) for font in targets + starts))
    recipe = json.dumps({"engine": engine, "seed": seed, "fonts": data.hexdigest()})
    state, saved = read_tensors(checkpoint, "checkpoint") if resume else ({}, {})
    if resume and saved.get("recipe") != recipe:
        raise InputError(f"{checkpoint} was made with another engine, seed or fonts. Resume with the same.")
    trainer = Trainer(trainee.course(targets, starts), context)
    if resume:
        shapes = {name: value.shape for name, value in trainer.state().items()}
        if any(name not in state or state[name].shape != shape for name, shape in shapes.items()):
            raise InputError(f"{checkpoint} holds other networks than {engine} has. Start a new run.")
        trainer.restore(state)
    if trainer.step >= steps:
        raise InputError(f"{folder} has done {trainer.step} steps already. Give --steps a larger number.")

    recent: defaultdict[str, list[Tensor]] = defaultdict(list)
    means, saved_at = {}, time.monotonic()
    for losses in trainer.run(steps, f"Training {engine}"):
        for name, loss in losses.items():
            recent[name].append(loss)
        if trainer.step == steps or time.monotonic() - saved_at > SECONDS_BETWEEN_CHECKPOINTS:
            metadata = {"recipe": recipe, "steps": str(trainer.step)}
            write_files([
                (weights, encode_tensors(stored(trainer.course.networks), metadata)),
                (checkpoint, encode_tensors(trainer.state(), metadata)),
            ])  # fmt: skip
            means = {name: float(torch.stack(values).mean()) for name, values in recent.items()}
            shown = ", ".join(f"{name} {mean:.4f}" for name, mean in means.items())
            context.reporter.note(f"Saved step {trainer.step}: {shown}.")
            recent.clear()
            saved_at = time.monotonic()
    return Trained(weights, checkpoint, trainer.step, means)
