from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from support import EXAMPLES, drawn, grey, pixels, run

from glyphstyle import InputError, learn_style, stylize
from glyphstyle.imaging.distance import signed_distance
from glyphstyle.read.styles import read_style
from glyphstyle_plugins.tetgan_effects import paper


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


def error(style, shape, wanted):
    grey(shape).save("shape.png")
    return np.abs(
        pixels(stylize(style, glyph="shape.png")[0]) - np.asarray(wanted.convert("RGB")) / 255
    ).mean()


def test_the_papers_method_gains_from_self_stylization(monkeypatch):
    monkeypatch.setitem(paper.STEPS, "normal", 400)
    old, new = drawn("永", 160, 120), drawn("家", 160, 120)
    on_blue(sticker(old)).save("example.png")
    run("learn-style", "example.png", "--method", "paper", "--effort", "quick", "-o", "quick.gstyle")
    tuned = learn_style("example.png", method="paper").style
    names = read_style(tuned).tensors
    assert "code" in names and not any(name.startswith(("shader", "texture")) for name in names)
    wanted = on_blue(sticker(new))
    assert error(tuned, new, wanted) < min(0.03, 0.7 * error("quick.gstyle", new, wanted))
    assert error("quick.gstyle", new, wanted) < 0.1
    with pytest.raises(InputError, match="image-quilting has no --method"):
        learn_style("example.png", method="paper", engine="image-quilting")
    with pytest.raises(InputError, match=r"already learned.*--method"):
        stylize(tuned, "a", method="paper")


def test_a_side_by_side_pair_is_a_picture_with_its_mask():
    shape = drawn("永", 256, 190)
    depth, styled = signed_distance(shape), on_blue(sticker(shape))
    plain = torch.cat([255 * shape, depth, -depth], 1)[0].clamp(0, 255).round().byte().permute(1, 2, 0)
    Image.fromarray(np.hstack([plain.numpy(), styled.convert("RGB")])).save("pair.png")
    styled.save("styled.png")
    Image.fromarray(plain.numpy()).save("mask.png")
    pair, apart = (
        learn_style(*given, effort="quick", mask=mask).style
        for *given, mask in (("pair.png", None), ("styled.png", "mask.png"))
    )
    assert pair.read_bytes() == apart.read_bytes()
    assert error(pair, shape, styled) < 0.02


@pytest.mark.parametrize("engine", ["tetgan-effects", "image-quilting"])
def test_a_picture_without_lettering_is_a_material(engine):
    lumps = np.random.default_rng(0).integers((20, 110, 10), (110, 220, 70), (40, 50, 3), dtype=np.uint8)
    Image.fromarray(lumps).resize((500, 400), Image.Resampling.BICUBIC).save("moss.jpg")
    done = run("stylize", "--style", "moss.jpg", "--text", "国国", "--engine", engine, "-o", "made.png")
    assert "used as a material" in done.stderr
    made = pixels("made.png", "RGBA")
    solid = made[made[..., 3] == 1, :3]
    assert 0.15 < len(solid) / made[..., 0].size < 0.7
    assert solid.mean(0) == pytest.approx(lumps.mean((0, 1)) / 255, abs=0.05) and solid[:, 1].std() > 0.06
    first, second = (half[half[..., 3] == 1, 1][:5000] for half in np.array_split(made, 2, 1))
    assert np.abs(first - second).mean() > 0.05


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
    options = {"pictures": EXAMPLES / "neon.png", "effort": "quick"}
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
    Image.new("RGBA", (200, 100)).save("clear.png")
    for picture, mask, words in [
        ("clear.png", None, "wholly transparent"),
        (["mask.png", "plain.png"], None, "No lettering was found in plain.png"),
        ("tiny.png", None, "too small"),
        ("plain.png", "mask.png", "same proportions"),
        ("mask.png", "plain.png", "plain.png is blank"),
    ]:
        with pytest.raises(InputError, match=words):
            learn_style(picture, mask=mask)
