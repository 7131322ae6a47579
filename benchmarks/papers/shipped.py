"""The shipped letterform engine, tuned without each of the second paper's parts in turn."""

from contextlib import ExitStack
from functools import partial
from typing import Any
from unittest.mock import patch

import torch

from benchmarks.papers.common import Outcome, Setting
from glyphstyle import font_transfer
from glyphstyle.interface.context import Context
from glyphstyle.jobs.scoring import score
from glyphstyle.jobs.trials import font_trials, remade, split_characters
from glyphstyle.read.charsets import charset_of
from glyphstyle.read.font_files import read_font
from glyphstyle_plugins.unpaired_font_transfer import tuning

GAN = {"gan_weight": tuning.WEIGHTS["gan_weight"]}
VARIANTS: dict[str, tuple[dict[str, Any], dict[str, object]]] = {  # options, and changes to the engine
    "Pairs": (GAN, {}),
    "Pairs, and a tenth of unpaired steps": (GAN, {"UNPAIRED": (0.1, 0.1)}),
    "Pairs, no L_GAN": ({}, {}),
    "Pairs, no shift and scale": (GAN, {"ZOOM": 0, "SHIFT": 0}),
    "Soft": ({"pairing": "soft"}, {}),
    "Soft, no L_TID": ({"pairing": "soft", "tid_weight": 0}, {}),
    "Soft, no L_CONST": ({"pairing": "soft", "const_weight": 0}, {}),
    "Soft, no L_GAN": ({"pairing": "soft", "gan_weight": 0}, {}),
}
TAUGHT, TESTED = 64, 100


def run(variant: str, setting: Setting) -> Outcome:
    options, changes = VARIANTS[variant]
    source, target = read_font(setting.source), read_font(setting.target)
    common = [c for c in charset_of("gb2312-1") if "一" <= c <= "龥"]
    taught, tested = split_characters(target, source, common, TAUGHT, TESTED, 0)
    transfer = partial(font_transfer, setting.source, text="".join(tested), seed=setting.seed, **options)
    with ExitStack() as patches:
        for name, value in (
            changes | {"MOST_EPOCHS": max(1, round(tuning.MOST_EPOCHS * setting.length))}
        ).items():
            patches.enter_context(patch.object(tuning, name, value))
        made = remade(target, taught, transfer)
    trials = font_trials(made, target, source, tested)
    scores = score(trials, Context())
    true, drawn = (
        1 - torch.cat([getattr(t, part) for t in trials[:8]])[..., 24:-24, 24:-24]
        for part in ("true", "made")
    )
    return {
        "Truth": ({}, true),
        variant: ({key: scores[key] for key in ("l1", "ssim", "iou", "faults", "frechet")}, drawn),
    }
