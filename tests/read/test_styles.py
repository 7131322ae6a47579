import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphstyle import InputError, stylize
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
