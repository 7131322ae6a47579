from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from support import EXAMPLES, drawn, grey, pixels, run

from glyphstyle import InputError, learn_style, stylize
from glyphstyle.imaging.distance import signed_distance


def sticker(shape):
    """A gradient fill, a black outline and a half-transparent shadow, as straight RGBA."""
    outline = (signed_distance(shape) + 5.5).clamp(0, 1)
    fill = torch.tensor([1.0, 0.8, 0.1]).view(3, 1, 1) * torch.linspace(1, 0.5, shape.shape[2])[:, None]
    alpha = outline + (1 - outline) * 0.5 * outline.roll((6, 6), (2, 3))
    return Image.fromarray((torch.cat([fill * shape, alpha], 1)[0] * 255).byte().permute(1, 2, 0).numpy())


def on_blue(picture):
    return Image.alpha_composite(Image.new("RGBA", picture.size, (90, 160, 230)), picture)


@pytest.mark.parametrize(
    ("engine", "mask", "finish", "least"),
    [
        ("tetgan-effects", "mask.png", on_blue, 29),
        ("tetgan-effects", "mask.png", Image.Image.copy, 29),
        ("tetgan-effects", None, on_blue, 24),
        ("image-quilting", "mask.png", on_blue, 19),
    ],
)
def test_an_effect_carries_over_to_another_glyph(engine, mask, finish, least):
    old, new = drawn("永", 256, 190), drawn("家", 256, 190)
    finish(sticker(old)).save("example.png")
    grey(1 - old).resize((512, 512), Image.Resampling.BICUBIC).save("mask.png")
    grey(new).save("new.png")
    style = learn_style("example.png", mask=mask, engine=engine).style
    made = pixels(stylize(style, glyph="new.png")[0], "RGBa")
    wanted = np.asarray(finish(sticker(new)).convert("RGBa")) / 255
    assert -10 * np.log10(np.square(made - wanted).mean()) > least


def test_several_pictures_teach_more_than_one():
    for name, character in (("a", "三"), ("b", "永"), ("new", "家")):
        on_blue(sticker(drawn(character, 256, 190))).save(f"{name}.png")
        grey(drawn(character, 256, 190)).save(f"{name}-mask.png")
    run("learn-style", "a.png", "b.png", "--mask", "a-mask.png", "--mask", "b-mask.png", "-o", "both.gstyle")
    styles = (learn_style("a.png", mask="a-mask.png").style, "both.gstyle")
    one, both = (
        np.square(pixels(stylize(s, glyph="new-mask.png")[0]) - pixels("new.png")).mean() for s in styles
    )
    assert both < 0.7 * one
    with pytest.raises(InputError, match="once for each"):
        learn_style(["a.png", "b.png"], mask="a-mask.png")


def test_a_large_example_keeps_its_pixel_scale():
    on_blue(sticker(drawn("永", 256, 190))).resize((1536, 1536), Image.Resampling.BICUBIC).save("large.png")
    grey(drawn("永", 1536, 1140)).save("shape.png")
    style = learn_style("large.png", effort="quick").style
    assert style.stat().st_size < 6e6
    assert np.abs(pixels(stylize(style, glyph="shape.png")[0]) - pixels("large.png")).mean() < 0.02


def test_a_tight_crop_leaves_no_marks_on_the_backdrop():
    Image.open(EXAMPLES / "gold.png").crop((85, 75, 305, 305)).save("tight.png")
    above = pixels(stylize(learn_style("tight.png", effort="quick").style, "一一\n\n一一")[0])[200:500]
    assert np.abs(np.diff(above, axis=1)).max() < 0.02


def test_an_existing_style_is_replaced_only_with_force():
    Path("neon.gstyle").write_text("mine")
    options = {"pictures": EXAMPLES / "neon.png", "engine": "image-quilting"}
    assert learn_style(**options).style == Path("neon-2.gstyle")
    with pytest.raises(InputError, match="--force"):
        learn_style(output="neon.gstyle", **options)
    assert Path("neon.gstyle").read_text() == "mine"
    learn_style(output="neon.gstyle", force=True, **options)
    assert Path("neon.gstyle").read_bytes() == Path("neon-2.gstyle").read_bytes()


def test_pictures_that_teach_nothing():
    Image.new("RGB", (200, 100), "teal").save("plain.png")
    Image.new("RGB", (8, 8)).save("tiny.png")
    grey(drawn("永")).save("mask.png")
    Image.fromarray(np.random.default_rng(0).integers(256, size=(300, 300, 3), dtype=np.uint8)).save(
        "noise.png"
    )
    for picture, mask, words in [
        ("noise.png", None, "No lettering was found in noise.png"),
        ("plain.png", None, "No lettering was found in plain.png"),
        ("tiny.png", None, "too small"),
        ("plain.png", "mask.png", "same proportions"),
        ("mask.png", "plain.png", "plain.png is blank"),
    ]:
        with pytest.raises(InputError, match=words):
            learn_style(picture, mask=mask)
