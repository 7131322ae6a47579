"""An effect from one example, at full size: with and without pretraining, and by the other methods."""

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import torch

from benchmarks.papers.common import Outcome, Setting
from benchmarks.pictured import pictured
from glyphstyle.host import host
from glyphstyle.interface.context import Context
from glyphstyle.jobs.engines import Engine
from glyphstyle.jobs.scoring import score
from glyphstyle.jobs.trials import effect_trials
from glyphstyle.learning.layers import stored
from glyphstyle.read.fonts import default_font
from glyphstyle.write.files import encode_tensors, write_file
from glyphstyle.write.pictures import encode_picture
from glyphstyle_plugins.tetgan_effects import paper
from glyphstyle_plugins.tetgan_effects.pretraining import Networks

VARIANTS = {
    "The default method": ("tetgan-effects", {}),
    "The paper's": ("tetgan-effects", {"method": "paper"}),
    "The paper's, not pretrained": ("tetgan-effects", {"method": "paper"}),
    "Image quilting": ("image-quilting", {}),
}
STYLES, TEXT = ("chrome", "flame", "candy"), "永国情典"


def write_pairs(folder: Path) -> None:
    for name in STYLES:
        for kind, pictures in zip(("styled", "masks"), pictured(name, default_font(), TEXT), strict=True):
            for number, picture in enumerate(pictures.split(1)):
                write_file(path := folder / name / kind / f"{number}.png", encode_picture(picture, path))


def run(variant: str, setting: Setting) -> Outcome:
    name, settings = VARIANTS[variant]
    context, weights = Context(seed=setting.seed, settings=settings), None
    with (
        TemporaryDirectory() as folder,
        patch.dict(paper.STEPS, normal=round(paper.STEPS["normal"] * setting.length)),
    ):
        write_pairs(Path(folder))
        if variant.endswith("not pretrained"):
            torch.manual_seed(setting.seed)
            write_file(weights := Path(folder, "random.safetensors"), encode_tensors(stored(Networks()), {}))
        trials = list(effect_trials(Path(folder), Engine(host().engine(name), context, weights), 100))
    scores = {
        name: value for name, value in score(trials, context).items() if name in ("l1", "psnr", "ssim", "iou")
    }
    shown = [trial for number, trial in enumerate(trials) if number % 3 < 2]
    return {
        "Truth": ({}, torch.cat([t.true for t in shown])),
        variant: (scores, torch.cat([t.made for t in shown])),
    }
