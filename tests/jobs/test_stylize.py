import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import EXAMPLES, drawn, grey, iou, pixels

from glyphstyle import InputError, Reporter, stylize


class Labels(Reporter):
    def __init__(self):
        self.seen = set()

    def track(self, items, label):
        self.seen.add(label)
        return iter(items)


def golden(picture):
    return picture[..., 1] > 0.3


def test_a_picture_is_learned_once_by_content_and_draws_the_same_after():
    first, second = Labels(), Labels()
    (a,) = stylize(EXAMPLES / "biscuit.png", "文", reporter=first)
    (b,) = stylize(shutil.copy(EXAMPLES / "biscuit.png", "other.png"), "文", reporter=second)
    assert "Learning the effect" in first.seen - second.seen
    assert a.read_bytes() == b.read_bytes()
    (c,) = stylize("other.png", "文", seed=1)
    assert c.name == "other-文-2.png"
    assert np.abs(pixels(c) - pixels(a)).max() > 0.2


def test_an_unwritable_cache_does_no_harm(monkeypatch):
    Path("file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("file").absolute()))
    assert stylize(EXAMPLES / "neon.png", "A", engine="image-quilting")[0].exists()


def test_shapes_keep_their_stem_size_and_place(gold):
    Path("in").mkdir()
    shapes = {"light": drawn("文", 384, 240), "dark": drawn("&", 300, 280)}
    grey(shapes["light"]).save("in/light.png")
    grey(1 - shapes["dark"]).save("in/dark.JPG", quality=95)
    assert stylize(gold, glyph="in", output="out") == [Path("out/dark.png"), Path("out/light.png")]
    for name, shape in shapes.items():
        assert iou(golden(pixels(f"out/{name}.png")), shape) > 0.8
    assert np.abs(pixels("out/light.png") - pixels(EXAMPLES / "gold.png"))[:30].max() < 0.01


def test_the_old_glyph_leaves_no_ghost(gold):
    shape = 0 * drawn("文", 384)
    shape[..., 10:30, 10:30] = 1
    grey(shape).save("dot.png")
    middle = pixels(stylize(gold, glyph="dot.png")[0])[90:300, 90:300]
    assert max(np.abs(np.diff(middle, axis=axis)).max() for axis in (0, 1)) < 0.02


def test_backgrounds(gold):
    Image.new("RGB", (50, 90), (0, 0, 255)).save("blue.png")
    clear, named, picture = (
        pixels(stylize(gold, "文", background=b)[0], "RGBA") for b in ("transparent", "blue", "blue.png")
    )
    assert clear[0, :, 3].max() == 0 and clear[..., 3].max() == 1
    assert np.abs(named - picture).max() < 0.01
    composed = clear[..., :3] * clear[..., 3:] + (1 - clear[..., 3:]) * [0, 0, 1]
    assert np.abs(composed - named[..., :3]).max() < 0.02


def test_size_scales_the_picture(gold):
    small, large = (Image.open(stylize(gold, "文", size=size)[0]) for size in (100, 700))
    assert large.width / small.width == pytest.approx(7, rel=0.03)
    assert iou(golden(np.asarray(large.resize(small.size)) / 255), golden(np.asarray(small) / 255)) > 0.8


def test_a_large_glyph_has_a_crisp_edge(gold):
    stem = pixels(stylize(gold, "丨", size=1600)[0])
    across = stem[len(stem) // 2, :, 1]
    # An edge that falls within a pixel is shared by two steps.
    assert (across[2:] - across[:-2]).max() > 0.4 * np.ptp(across)


def test_lines_and_a_made_font(gold, hand):
    one, two = (pixels(stylize(gold, text, font=hand.font, size=100)[0]) for text in ("明月", "明月\r\n明月"))
    assert len(two) == len(one) + 125
    assert golden(two).sum() == pytest.approx(2 * golden(one).sum(), rel=0.02)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "one thing to draw"),
        ({"text": " \n"}, "nothing to draw"),
        ({"text": "a\U0010fff0"}, r"No font here has \(U\+10FFF0\)"),
        ({"text": "a" * 2001}, "2,000 characters"),
        ({"text": "永" * 50, "size": 4096}, "smaller --size"),
        ({"text": "永" * 1500, "size": 8}, "shorter lines"),
        ({"text": "a", "size": 0}, "out of range"),
        ({"text": "a", "output": "a.doc"}, "a.doc"),
        ({"text": "a", "output": "a.jpg", "background": "transparent"}, "cannot hold transparency"),
        ({"text": "a", "background": "bleu"}, "neither a colour nor a file"),
        ({"text": "a", "font": EXAMPLES / "gold.png"}, "gold.png is damaged or is not a font"),
        ({"text": "a", "device": "tpu"}, "no device 'tpu'"),
        ({"text": "a", "engine": "image-quilting"}, "already learned"),
    ],
)
def test_bad_calls_write_nothing(gold, options, words):
    with pytest.raises(InputError, match=words):
        stylize(gold, **options)
    assert list(Path().iterdir()) == []


def test_inputs_are_never_replaced(gold):
    Path("in").mkdir()
    grey(drawn("文")).save("in/a.png")
    with pytest.raises(InputError, match="also an input"):
        stylize(gold, glyph="in", output="in")
    with pytest.raises(InputError, match="also an input"):
        stylize("in/a.png", "文", "in/../in/a.png")


def test_one_bad_shape_leaves_no_partial_folder(gold):
    Path("in").mkdir()
    grey(drawn("文")).save("in/a.png")
    Path("in/b.png").write_text("not a picture")
    with pytest.raises(InputError, match=r"b\.png"):
        stylize(gold, glyph="in", output="out")
    assert not Path("out").exists()
