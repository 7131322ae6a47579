import json
import math
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import DAMAGE, damaged

from glyphstyle import GlyphstyleError, InputError, mix, stylize
from glyphstyle.read.files import read_tensors
from glyphstyle.read.styles import KEY, read_style
from glyphstyle.write.files import encode_tensors
from glyphstyle.write.styles import encode_style


def test_a_style_survives_reading_and_writing(gold):
    assert encode_style(read_style(gold)) == gold.read_bytes()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": 3}, "newer glyphstyle"),
        ({"engine_version": 99}, "newer version of tetgan-effects"),
        ({"engine": "gone"}, "needs the engine 'gone'"),
        ({"em": 0}, "damaged"),
        ({"reach": None}, "damaged"),
        ({"example": {}}, "damaged"),
    ],
)
def test_styles_that_cannot_be_drawn(gold, change, words):
    tensors, metadata = read_tensors(gold, "style")
    Path("a.gstyle").write_bytes(
        encode_tensors(tensors, {KEY: json.dumps(json.loads(metadata[KEY]) | change)})
    )
    with pytest.raises(InputError, match=words):
        stylize("a.gstyle", "a")


@given(share=st.floats(0, 0.999))
def test_a_cut_style_is_refused(gold, tmp_path_factory, share):
    path, data = tmp_path_factory.mktemp("cut") / "cut.gstyle", gold.read_bytes()
    path.write_bytes(data[: int(share * len(data))])
    with pytest.raises(InputError, match=r"cut\.gstyle is damaged"):
        read_style(path)


@given(damage=DAMAGE)
def test_a_damaged_tensor_is_never_drawn(gold, tmp_path_factory, damage):
    path, data = tmp_path_factory.mktemp("damaged") / "a.gstyle", gold.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    path.write_bytes(spoiled := data[:start] + damaged(data[start:], damage))
    assume(spoiled != data)
    with pytest.raises(InputError, match=r"a\.gstyle is damaged"):
        read_style(path)


FIELDS = (
    "format engine engine_version em reach settings example look fit parts weight width height stroke layers"
)
ODD = [None, True, -1, 0, 1e-9, 3, 1e5, 1e300, math.inf, math.nan, "", "x", [], [1], [{}], {}, {"hue": "x"}]


@pytest.fixture(scope="module")
def blend(tmp_path_factory):
    return mix(["pixel", "pixel"], tmp_path_factory.mktemp("blend") / "blend.gstyle").style


@settings(max_examples=600)
@given(inner=st.booleans(), field=st.sampled_from(FIELDS.split()), value=st.sampled_from(ODD))
def test_any_description_draws_or_is_refused_in_a_sentence(blend, tmp_path_factory, inner, field, value):
    tensors, metadata = read_tensors(blend, "style")
    about, path = json.loads(metadata[KEY]), tmp_path_factory.mktemp("odd") / "a.gstyle"
    part = about["parts"][0] if inner else about
    next((one for one in (part, part["example"], part["settings"]) if field in one), part)[field] = value
    path.write_bytes(encode_tensors(tensors, {KEY: json.dumps(about)}))
    try:
        assert stylize(path, "a", path.with_suffix(".png"), size=16)[0].exists()
    except GlyphstyleError as error:
        assert "a.gstyle" in str(error)
