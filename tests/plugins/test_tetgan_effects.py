import io

import numpy as np
import pytest
import torch
from PIL import Image
from support import EXAMPLES, drawn, grey, pixels

from glyphstyle import learn_style, stylize
from glyphstyle.imaging.distance import signed_distance
from glyphstyle.imaging.filters import over
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import TrainingData, Turn
from glyphstyle.learning.loop import seeded
from glyphstyle.read.fonts import default_font
from glyphstyle.read.pictures import read_picture
from glyphstyle_plugins.tetgan_effects.batches import Batches
from glyphstyle_plugins.tetgan_effects.pretraining import stage_at
from glyphstyle_plugins.tetgan_effects.procedural.damage import compressed
from glyphstyle_plugins.tetgan_effects.procedural.designs import decorate
from glyphstyle_plugins.tetgan_effects.procedural.scene import Scene
from glyphstyle_plugins.tetgan_effects.stages import Inlet, Outlet, Stage


def test_training_grows_through_three_sizes():
    stages = [stage_at(step / 1000) for step in range(1001)]
    assert list(dict.fromkeys(256 >> stage.level for stage in stages)) == [64, 128, 256]
    assert stages[-1] == Stage() and any(0 < stage.fade < 1 for stage in stages)


@pytest.mark.parametrize("level", [0, 1])
def test_new_layers_fade_in_from_what_the_last_stage_drew(level):
    with seeded(0):
        inlet, outlet, picture = Inlet(3, (8, 8, 8)), Outlet(3, (8, 8, 8), 1), torch.rand(1, 3, 32, 32)

    def through(picture, stage):
        *skips, x = inlet(picture, stage)
        return outlet(x, skips, stage)

    before = through(torch.nn.functional.avg_pool2d(picture, 2), Stage(level + 1))
    assert through(picture, Stage(level, 0))[..., ::2, ::2].allclose(before, atol=1e-6)
    assert not through(picture, Stage(level, 0.5))[..., ::2, ::2].allclose(before, atol=1e-3)


def test_an_early_stage_draws_the_same_lettering_smaller():
    def depths(level):
        batches = Batches(TrainingData([default_font()], []), 2, Context())
        batches.prepare(Turn(0, 1, 0, 1), level)
        with seeded(0):
            return batches.take(1).scene.depth

    full, small = depths(0), depths(2)
    assert small.shape[2:] == (64, 64) and full.max() > 0
    assert small.allclose(torch.nn.functional.avg_pool2d(full, 4), atol=1e-3)


def test_one_seed_puts_one_design_on_any_text():
    designs = []
    for text in "工王":
        with seeded(0):
            designs.append(
                decorate(Scene.of(signed_distance(drawn(text, 64, 48)).repeat(200, 1, 1, 1), 0.24))
            )
    one, other = (over(design.layer, design.backdrop) for design in designs)
    assert one.isfinite().all() and designs[0].spread.equal(designs[1].spread)
    assert (one - other).abs().mean() < 0.3 * (one - other.roll(1, 0)).abs().mean()


def test_compression_does_the_damage_that_jpeg_does():
    picture = read_picture(EXAMPLES / "flame.png").rgba[:, :3]

    def by_pillow(quality):
        Image.open(EXAMPLES / "flame.png").convert("RGB").save(file := io.BytesIO(), "JPEG", quality=quality)
        return np.abs(pixels(file) - pixels(EXAMPLES / "flame.png")).mean()

    with seeded(0):
        ours = compressed(Scene.of(picture[:, :1].expand(9, -1, -1, -1), 1), picture.expand(9, -1, -1, -1))
    errors = (ours.clamp(0, 1) - picture).abs().mean((1, 2, 3))
    assert by_pillow(98) < errors.min() < errors.max() < by_pillow(20)


def test_fire_leaves_the_counters_of_heavy_lettering_open():
    shape = drawn("量", 384, 240, -0.015)
    grey(shape).save("heavy.png")
    made = pixels(stylize(learn_style(EXAMPLES / "flame.png").style, glyph="heavy.png")[0], "L")
    depth = signed_distance(shape)[0, 0].numpy()
    inner = np.s_[110:270, 150:235]
    assert made[inner][depth[inner] < -2].mean() < 0.6 * made[depth > 2].mean()
