from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps
from support import DAMAGE, EXAMPLES, damaged, drawn, grey, iou

from glyphstyle import InputError
from glyphstyle.read.pictures import read_ink, read_picture

SHAPE = drawn("永")


def cut_out(light, colour):
    picture = Image.new("RGBA", light.size, colour)
    picture.putalpha(light)
    return picture


def turned(light):
    exif = Image.Exif()
    exif[0x0112] = 6
    return light.rotate(90), {"exif": exif}


SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
FORMS = {
    "light.png": lambda light: (light, {}),
    "dark.bmp": lambda light: (ImageOps.invert(light), {}),
    "one-bit.tif": lambda light: (light.convert("1", dither=Image.Dither.NONE), {}),
    "palette.gif": lambda light: (light.convert("P"), {}),
    "deep.png": lambda light: (Image.fromarray(np.asarray(light).astype(np.uint16) * 200 + 5000), {}),
    "print.jpg": lambda light: (ImageOps.invert(light).convert("CMYK"), {"quality": 90}),
    "black-alpha.png": lambda light: (cut_out(light, "black"), {}),
    "white-alpha.webp": lambda light: (cut_out(light, "white"), {}),
    "profile.png": lambda light: (cut_out(light, "red"), {"icc_profile": SRGB}),
    "grey-with-rgb-profile.png": lambda light: (light, {"icc_profile": SRGB}),
    "blue-pen.jpg": lambda light: (ImageOps.colorize(light, "#e8dcb0", "#3050a0"), {"quality": 90}),
    "phone.jpg": turned,
    "phone.webp": turned,
    "phone.png": turned,
    "phone.tif": turned,
    "print.tif": lambda light: (ImageOps.invert(light).convert("CMYK"), {}),
    "fax.TIF": lambda light: (light.convert("1", dither=Image.Dither.NONE), {"compression": "group4"}),
    "deep.tif": lambda light: (Image.fromarray(np.asarray(light).astype(">u2") * 257), {}),
    "grey-alpha.png": lambda light: (cut_out(light, "grey").convert("LA"), {}),
    "keyed.gif": lambda light: (light.point(lambda v: 255 * (v > 127)).convert("P"), {"transparency": 0}),
    "moving.gif": lambda light: (light, {"save_all": True, "append_images": [light.rotate(90)]}),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_shape_reads_the_same_however_it_was_saved(name):
    picture, options = FORMS[name](grey(SHAPE))
    picture.save(name, **options)
    assert iou(read_ink(Path(name)).coverage, SHAPE) > 0.97


def test_too_many_pixels_are_refused():
    Image.new("1", (7000, 7000)).save("huge.png")
    with pytest.raises(InputError, match="more than 40,000,000 pixels"):
        read_picture(Path("huge.png"))


@settings(max_examples=300)
@given(st.sampled_from([*FORMS]), DAMAGE)
def test_a_damaged_file_is_read_or_named(tmp_path_factory, name, damage):
    path = tmp_path_factory.mktemp("damaged") / name
    picture, options = FORMS[name](grey(drawn("永", 48, 36)))
    picture.save(path, **options)
    path.write_bytes(damaged(path.read_bytes(), damage))
    try:
        assert read_ink(path).coverage.isfinite().all()
    except InputError as error:
        assert name in str(error)


def test_postscript_is_not_run():
    grey(SHAPE).save("shape.png", "EPS")
    with pytest.raises(InputError, match="not a picture"):
        read_picture(Path("shape.png"))


@given(st.integers(0, 20_000))
def test_a_cut_file_is_named(tmp_path_factory, length):
    path = tmp_path_factory.mktemp("cut") / "cut.png"
    path.write_bytes((EXAMPLES / "gold.png").read_bytes()[:length])
    with pytest.raises(InputError, match=r"cut\.png is damaged"):
        read_picture(path)
