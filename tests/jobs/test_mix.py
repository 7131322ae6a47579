import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from support import EXAMPLES, ROOT, drawn, iou, pixels, run

from glyphstyle import InputError, destylize, exchange, mix, styles, stylize
from glyphstyle.interface.context import Context
from glyphstyle.jobs.painter import Painter
from glyphstyle.read.lettering import as_glyph
from glyphstyle.read.ready_made import ready_made


def on_square(style, **options):
    """RGBA of a square from 100 to 220, at 200 pixels to the em."""
    shape = Image.new("L", (320, 320))
    shape.paste(255, (100, 100, 220, 220))
    shape.save("square.png")
    return pixels(stylize(style, glyph="square.png", **{"background": "transparent"} | options)[0], "RGBA")


def test_half_way_is_one_outline_of_half_the_width():
    files = mix(["sticker", "sunset"])
    wide, half = (on_square(style)[160, :100, 3] for style in ("sticker", files.style))
    assert (half > 0.95).sum() == pytest.approx((wide > 0.95).sum() / 2, abs=1.5)
    assert ((half > 0.4) & (half < 0.95)).sum() <= 2
    assert Image.open(files.preview).size == (1000, 600)


def test_weights_and_kinds_of_style(gold):
    result = json.loads(run("mix", f"{gold}:1", "water:3", "blood:0", "--json").stdout)
    mixed, water, golden = (
        on_square(style)[150:170, 150:170, :3].mean((0, 1)) for style in (result["style"], "water", gold)
    )
    assert np.abs(mixed - water).sum() < 0.6 * np.abs(mixed - golden).sum()
    assert np.abs(mixed - water).sum() > 0.1
    again = mix([(result["style"], 1), "ice", "ink", "jade"], "again.gstyle")
    assert Image.open(again.preview).size == (1000, 1400) and on_square(again.style)[160, 160, 3] == 1
    for bad in (["ice:-1", "ink:2"], ["ice:0"], []):
        with pytest.raises(InputError):
            mix(bad)


def test_adjustments_do_what_they_say(gold):
    def red(**options):
        return on_square("varsity", **options)

    plain = red()[160, 160, :3]
    assert red(hue=120)[160, 160, :3] == pytest.approx(np.roll(plain, 1), abs=0.01)
    assert np.ptp(red(saturation=0)[160, 160, :3]) < 0.01
    assert red(brightness=0.5)[160, 160, :3] == pytest.approx(plain / 2, abs=0.01)
    assert [(red(effect_scale=scale)[160, :100, 3] > 0.9).sum() for scale in (1, 2)] == [7, 14]
    for style in ("sand", ROOT / "tests/styles/tetgan-effects-2.gstyle"):
        grain = [np.abs(np.diff(on_square(style, texture=t)[135:185, 135:185, 1])).mean() for t in (0, 1, 2)]
        assert 1.3 * grain[0] < grain[1] < grain[2]
    with pytest.raises(InputError, match="no --texture"):
        on_square(ROOT / "tests/styles/image-quilting-1.gstyle", texture=2)


def test_adjustments_and_a_backdrop_are_saved_and_add_up():
    changes = {"hue": 40, "saturation": 0.7, "brightness": 1.2, "effect_scale": 1.5, "texture": 0.5}
    changes["background"] = EXAMPLES / "materials/marble.jpg"
    saved = mix("stone", "mine.gstyle", **changes).style
    assert np.abs(on_square(saved, background="keep") - on_square("stone", **changes)).max() < 0.01
    assert np.array_equal(on_square(mix("comic", hue=100).style, hue=-100), on_square("comic"))


def test_exchange_swaps_effects_and_keeps_shapes():
    def shape(path):
        return Image.open(destylize(path, "plain.png")[0]).point(lambda v: 255 * (v > 127))

    golden, baked = EXAMPLES / "gold.png", EXAMPLES / "biscuit.png"
    made = exchange(golden, baked, "out")
    assert made == [Path("out/gold-as-biscuit.png"), Path("out/biscuit-as-gold.png")]
    for path, lettering, effect in (made[0], golden, baked), (made[1], baked, golden):
        assert (
            iou(*(one.crop(one.getbbox()).resize((99, 99)) for one in (shape(path), shape(lettering)))) > 0.8
        )
        assert np.abs(pixels(path).mean((0, 1)) - pixels(effect).mean((0, 1))).max() < 0.08


def test_sixty_four_styles_each_its_own_and_within_its_reach():
    names = run("styles").stdout.split()
    assert len(names) == 64 and {"flame", "gold", "neon", "ice"} <= set(names)
    seen = []
    for name in names:
        style = ready_made()[name]
        cut, whole = (
            Painter(replace(style, reach=reach), Context(), name).paint(as_glyph(drawn("字", 220, 100), 100))
            for reach in (style.reach, 9)
        )
        assert (cut - whole).abs().max() < 0.06, name
        seen.append(cut.flatten())
    inked = float(drawn("字", 220, 100).sum())
    assert torch.pdist(torch.stack(seen), 1).min() / inked > 0.25
    assert Image.open(styles("gallery.jpg").gallery).size == (1984, 1616)
