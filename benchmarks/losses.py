"""The training losses of weight files on fonts that they never saw, every file on the same batches.

python -m benchmarks.losses ENGINE --fonts FONT... [--sources FONT...] --weights FILE...

Each later file is shown as its change from the first, with the standard error of that change.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import torch
from torch import Tensor

from glyphstyle.host import host
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Turn
from glyphstyle.jobs.engines import Engine
from glyphstyle.jobs.training_data import read_training_data
from glyphstyle.learning.loop import seeded
from glyphstyle.read.files import read_tensors
from glyphstyle.read.training import Recipe

SEED = 977  # not one that the shipped weights were trained with
APART = 100  # steps between batches, since an engine may draw neighbouring ones from the same pictures


def losses(recipe: Recipe, files: list[Path], batches: int) -> dict[str, Tensor]:
    """Each loss as `[batches, files]`."""
    context = Context(seed=SEED)
    data, _ = read_training_data(recipe, context.reporter)
    course = Engine(host().engine(recipe.engine), context, untrained=True).course(data)
    states = [read_tensors(file, "weights file")[0] for file in files]
    found = defaultdict[str, list[Tensor]](list)
    for step in range(APART, APART * (batches + 1), APART):
        with torch.no_grad():
            course.prepare(Turn(step, step + 1, 0, 1))
        for state in states:
            course.networks.load_state_dict(state)
            with seeded(SEED, step):
                for name, loss in course.losses().items():
                    found[name].append(loss.detach())
    return {name: torch.stack(values).view(batches, -1) for name, values in found.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("--fonts", nargs="+", required=True)
    parser.add_argument("--sources", nargs="+", default=[])
    parser.add_argument("--weights", nargs="+", type=Path, required=True)
    parser.add_argument("--batches", type=int, default=60)
    options = parser.parse_args()
    recipe = Recipe(options.engine, options.fonts, options.sources, weights=str(options.weights[0]), batch=16)
    print("| Loss |", " | ".join(map(str, options.weights)), "|\n|" + " --- |" * (1 + len(options.weights)))
    for name, values in losses(recipe, options.weights, options.batches).items():
        changes = (values[:, 1:] - values[:, :1]).T
        cells = [f"{one.mean():+.4f} ± {one.std() / len(one) ** 0.5:.4f}" for one in changes]
        print(f"| {name} |", " | ".join([f"{values[:, 0].mean():.4f}", *cells]), "|")
