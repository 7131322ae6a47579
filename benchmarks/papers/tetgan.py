"""TET-GAN from nothing, on the 64 ready-made styles, and a plain pix2pix beside it."""

import random
from functools import cache

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from benchmarks.papers.common import SHOWN, SIDE, Outcome, Setting, UNet
from benchmarks.pictured import pictured
from glyphstyle.imaging.filters import halved
from glyphstyle.interface.engines import Course
from glyphstyle.learning.critics import Critic
from glyphstyle.learning.loop import seeded
from glyphstyle.quality.measures import overlap
from glyphstyle.quality.scores import pixel_scores
from glyphstyle.read.charsets import charset_of
from glyphstyle.read.fonts import default_font
from glyphstyle.read.ready_made import ready_made
from glyphstyle_plugins.tetgan_effects.batches import Batch
from glyphstyle_plugins.tetgan_effects.networks import distance_channels
from glyphstyle_plugins.tetgan_effects.pretraining import ADVERSARIAL, RATE, Networks
from glyphstyle_plugins.tetgan_effects.procedural.designs import colormapped
from glyphstyle_plugins.tetgan_effects.procedural.scene import Scene
from glyphstyle_plugins.tetgan_effects.shader import POINTS_PER_EM
from glyphstyle_plugins.tetgan_effects.shapes import depth_of
from glyphstyle_plugins.tetgan_effects.stages import GROWN

VARIANTS: dict[str, set[str]] = {  # what each does without
    "TET-GAN": set(),
    "No feature loss": {"feature"},
    "No feature or reconstruction loss": {"feature", "reconstruction"},
    "No augmentation": {"augmentation"},
    "No augmentation or distance input": {"augmentation", "distance"},
    "pix2pix": {"augmentation", "distance"},
}
TAUGHT, TESTED, EM = 32, 4, 46  # characters, and pixels
STEPS, BATCH, AUGMENTED = 600, 8, 2
POINT = EM / POINTS_PER_EM


@cache
def pictures() -> tuple[Tensor, Tensor]:
    """The coverage `[G, 1, H, W]` of some characters, and each style on them, `[S, G, 3, H, W]`."""
    text = random.Random(0).sample([c for c in charset_of("gb2312-1") if "一" <= c <= "龥"], TAUGHT + TESTED)
    styled = []
    for name in ready_made():
        picture, coverage = pictured(name, default_font(), text, 2 * SIDE, 2 * EM)
        styled.append(halved(picture[:, :3]).clamp(0, 1))
    return halved(coverage), torch.stack(styled)


def _batch(styles: Tensor, own: Tensor, cousins: Tensor, depths: Tensor, augmented: int = 0) -> Batch:
    styled = pictures()[1]
    real, others = styled[styles, own], styled[styles, cousins]
    for colours, rows in ((real, own), (others, cousins)) if augmented else ():
        with seeded(int(styles.sum() + 64 * own.sum())):  # the same colours on both
            colours[:augmented] = colormapped(Scene.of(depths[rows[:augmented]], POINT))
    scene = Scene.of(depths[own], POINT)
    nothing = torch.zeros_like(scene.depth)
    layer = nothing.repeat(1, 4, 1, 1)
    return Batch(scene, layer, nothing, real, others, depths[cousins], real, nothing, scene.ink)


def run(variant: str, setting: Setting) -> Outcome:
    (coverage, styled), lacking = pictures(), VARIANTS[variant]
    depths = coverage - 0.5 if "distance" in lacking else depth_of(coverage)

    def taught() -> Batch:
        styles, (own, cousins) = torch.randint(len(styled), (BATCH,)), torch.randint(TAUGHT, (2, BATCH))
        return _batch(styles, own, cousins, depths, AUGMENTED * ("augmentation" not in lacking))

    styles = torch.arange(len(styled)).repeat(TESTED)
    own = TAUGHT + (styles + torch.arange(len(styles)) // len(styled)) % TESTED
    test, extra = _batch(styles, own, styles % TAUGHT, depths), {}
    torch.manual_seed(setting.seed)
    if variant == "pix2pix":
        unet, critic = UNet(5, 3, (24, 48, 96, 128, 128)), Critic(3 + 5)

        def given(batch: Batch) -> Tensor:
            return torch.cat([batch.scene.ink, batch.cousins, batch.cousin_depths + 0.5], 1)

        def losses() -> dict[str, Tensor]:
            made = unet(condition := given(batch := taught()))
            adversarial = torch.stack(critic.losses(batch.pictures, made, condition)).sum()
            return {"pixels": F.l1_loss(made, batch.pictures), "adversarial": ADVERSARIAL * adversarial}

        setting.train(Course(nn.ModuleList([unet, critic]), losses, RATE), STEPS)
        made = unet.eval()(given(test)).detach()
    else:
        networks = Networks()
        course = Course(networks, lambda: networks.losses(taught(), GROWN), RATE)
        setting.train(course, STEPS, dict.fromkeys(lacking & {"feature", "reconstruction"}, 0))
        with torch.no_grad():
            model = networks.model
            style = model.style_encoder(test.cousins, distance_channels(test.cousin_depths, POINT))
            made = model.stylizer(distance_channels(depths[own], POINT), *style).clamp(0, 1)
            found = model.plain(model.content(test.pictures, test.hints))[:, :1].sigmoid()
        extra = {"destylized iou": overlap(found, coverage[own])}
    scores = {name: float(each.mean()) for name, each in (pixel_scores(made, test.pictures) | extra).items()}
    del scores["l2"]
    shown = slice(0, 6 * SHOWN, 6)
    return {
        "Example": ({}, test.cousins[shown]),
        "Truth": ({}, test.pictures[shown]),
        variant: (scores, made[shown]),
    }
