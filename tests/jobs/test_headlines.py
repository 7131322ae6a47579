import io
from pathlib import Path

import numpy as np
import pytest
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTFont
from hypothesis import given
from hypothesis import strategies as st
from support import EXAMPLES, Notes, iou, pixels, run

from glyphstyle import InputError, stylize
from glyphstyle.read.bidi import levels_of, visual_order
from glyphstyle.read.fonts import default_font
from glyphstyle.write.fonts import FontDraft, cut

SOURCE = EXAMPLES / "source.otf"


def set_in(text, style="sunset", **options):
    """RGBA. This style is opaque just on its ink."""
    return pixels(
        stylize(style, text, "out.png", **{"size": 64, "background": "transparent"} | options)[0], "RGBA"
    )


def ink(text, **options):
    return set_in(text, **options)[..., 3] > 0.8


@pytest.fixture
def stand_in():
    """A font that draws an Arabic letter's four forms, and two of Devanagari, as Latin ones."""
    font = TTFont(io.BytesIO(FontDraft(cut(default_font(), "AIMFKV12", rules=False)).finish("Stand-in")))
    names = font.getBestCmap()
    FontBuilder(font=font).setupCharacterMap(
        names | {ord(c): names[ord(like)] for c, like in zip("بकि", "AKV", strict=True)}
    )
    forms = "".join(
        f"feature {tag} {{ sub A by {tag[0].upper()}; }} {tag};" for tag in ("init", "medi", "fina")
    )
    addOpenTypeFeaturesFromString(font, f"languagesystem arab dflt; {forms}")
    Path("share/fonts").mkdir(parents=True)
    font.save("share/fonts/stand-in.ttf")
    return "share/fonts/stand-in.ttf"


@pytest.mark.parametrize(("text", "seen"), [("ببب", "FMI"), ("कि", "VK"), ("K بب 12 V", "K 12 FI V")])
def test_joining_reordering_and_direction(stand_in, text, seen):
    assert np.array_equal(ink(text, font=stand_in), ink(seen, font=stand_in))


@pytest.mark.parametrize(
    ("line", "seen"),
    [
        ("ab אב.", "ab בא."),
        ("אב ab.", ".ab בא"),
        ("א 1.5% ב", "ב 1.5% א"),
        ("a א 12 b", "a 12 א b"),
        ("ب 1-2", "2-1 ب"),
    ],
)
def test_mixed_directions(line, seen):
    assert "".join(line[index] for index in visual_order(levels_of(line))) == seen


@given(st.text("aא1ب٣,$+ \u0301"))
def test_every_character_gets_one_place(line):
    assert sorted(visual_order(levels_of(line))) == list(range(len(line)))


def test_fallbacks_are_reported_and_a_character_in_no_font_is_named(stand_in):
    heard = Notes()
    assert ink("明龘", font=SOURCE, reporter=heard).shape[1] > 128
    assert heard.notes == ["Drawn with Glyphstyle Sans: 龘 (U+9F98)."]
    ink("明ب", font=[SOURCE, stand_in], reporter=heard)
    assert len(heard.notes) == 1
    done = run("stylize", "--style", "ice", "--text", "ب", XDG_DATA_HOME=str(Path("share").resolve()))
    assert "Drawn with" in done.stderr
    with pytest.raises(InputError, match=r"U\+10FFF0"):
        ink("a\U0010fff0")


@pytest.mark.parametrize(("align", "share"), [("left", 0), ("center", 0.5), ("right", 1)])
def test_lines_align_and_each_has_its_own_gradient(align, share):
    page = set_in("田田田\n田", align=align, line_height=2, tracking=0)
    first, second = page[: len(page) - 128], page[128:]
    starts = [np.flatnonzero((line[..., 3] > 0.8).any(0))[0] for line in (first, second)]
    assert starts[1] - starts[0] == pytest.approx(128 * share, abs=1)
    assert np.abs(first[:, starts[0] + 2] - second[:, starts[1] + 2])[20:-20, :3].mean() < 0.02


def test_tracking_vertical_text_and_a_file():
    assert ink("田田田", tracking=0.5).shape[1] - ink("田田田", tracking=0).shape[1] == pytest.approx(
        64, abs=1
    )
    Path("text.txt").write_bytes("一一一\r\n丨".encode("utf-8-sig"))
    page = ink(None, text_file="text.txt", vertical=True)
    left, right = np.array_split(page, 2, 1)
    assert (
        page.shape[0] > 150
        and np.diff(right.any(1).astype(int)).clip(0).sum() == 3
        and left.any(0).sum() < 12
    )


@pytest.mark.parametrize("scale", [0.5, 2])
def test_nothing_is_clipped(scale):
    alpha = set_in("Ág\n永", "flame", effect_scale=scale)[..., 3]
    assert max(alpha[[0, -1]].max(), alpha[:, [0, -1]].max()) == 0 and alpha.max() == 1


def test_each_character_gets_a_picture_on_one_baseline():
    paths = run(
        "stylize",
        "--style",
        "sunset",
        "--each",
        "--charset",
        "ascii",
        "--size",
        48,
        "--background",
        "transparent",
    ).stdout.split()
    assert len(paths) == 94 and paths[32] == "sunset-glyphs/U+0041.png"
    inks = [pixels(paths[ord(c) - 33], "RGBA")[..., 3] > 0.8 for c in "Hxp"]
    feet = [np.flatnonzero(one.any(1))[-1] for one in inks]
    assert feet[0] == feet[1] < feet[2] - 5 and len({len(one) for one in inks}) == 1
    alone = stylize("sunset", "x!", "two", each=True, size=48, background="transparent")[0]
    assert iou(*(one[one.any(1)] for one in (inks[1], pixels(alone, "RGBA")[..., 3] > 0.8))) == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"style": "gould"}, "Did you mean gold"),
        ({"align": "up"}, "left, center"),
        ({"line_height": float("nan")}, "in ems"),
        ({"text": None, "charset": "ascii"}, "--each"),
        ({"saturation": -1}, "from 0 to 4"),
    ],
)
def test_bad_calls(options, words):
    with pytest.raises(InputError, match=words):
        stylize(**{"style": "gold", "text": "a"} | options)
