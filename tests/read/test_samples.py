import os
import shutil
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps
from support import Notes, drawn, grey, iou

from glyphstyle import Reporter
from glyphstyle.quality.measures import ink_boxes
from glyphstyle.read.fonts import default_font
from glyphstyle.read.grid import on_grid
from glyphstyle.read.placement import place
from glyphstyle.read.sample_names import name_samples
from glyphstyle.read.samples import read_samples

HANZI = "万永字国和天地心"


def read(pictures, reporter=None):
    for name, picture in pictures.items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        picture.save(Path("in", name))
    found = read_samples(Path("in"), default_font(), reporter or Reporter())
    return place(found, [picture.name for picture in found], default_font())


def paper(character, **options):
    return grey(1 - drawn(character, bolder=-0.04, **options))


def assert_in_place(samples, least=0.55):
    for sample in samples:
        source = on_grid(default_font(), [default_font().glyph_id(sample.character)], 256).coverage
        assert iou(sample.on_grid(256, (0, 0)), source) > least, sample.character


@pytest.mark.parametrize(
    ("pattern", "characters"),
    [
        *((pattern, HANZI) for pattern in (
            "{c}",
            "{code:05X}", "{code:04x}", "uni{code:04X}", "U+{code:04X}", "{code}", "{n:04d}_U+{code:04X}",
            "style+{c}", "lan+{c}+2", "C2232_{c}_256", "{c} (1)",
            "{c}2", "{c}_楷", "{c}/{n}", "{code}/{code}", "样本/{c}",
        )),
        ("{c}_", "ABEKMRSW"), ("{code}/{code}", "ABEKMRSW"), ("{code:04X}", "ABEKMRSW"), ("{c}", "0234578"),
        ("{c}", "abehkmsw"),
    ],
)  # fmt: skip
def test_naming_schemes(pattern, characters):
    samples = read(
        {pattern.format(c=c, code=ord(c), n=n) + ".png": paper(c) for n, c in enumerate(characters)}
    )
    assert sorted(sample.character for sample in samples) == sorted(characters)
    assert_in_place(samples, 0.45)


@pytest.mark.parametrize(
    "pattern", ["{n}", "{n:04d}", "scan-{n:04d}", "2002{n}", "6{n}", "扫描件{n}", "字_{n}", "a_{n}", "字/{n}"]
)
def test_running_numbers_name_nothing(pattern):
    samples = read({pattern.format(n=n) + ".png": paper(c) for n, c in enumerate(HANZI)})
    assert {sample.character for sample in samples} == {""}


def test_mixed_sizes_and_tight_crops_find_their_place():
    assert_in_place(
        read({f"{c}.png": paper(c, side=80 + 90 * n, em=56 + 63 * n) for n, c in enumerate(HANZI)})
    )
    crops = {f"{c}.png": paper(c).crop(ImageOps.invert(paper(c)).getbbox()) for c in HANZI + "一"}
    assert_in_place(read(crops))


def test_clutter_is_passed_over_and_bad_pictures_are_named():
    Path("in").mkdir()
    for name in ("._永.png", ".DS_Store", "Thumbs.db", "notes.txt", "坏.png"):
        Path("in", name).write_text("x")
    reporter = Notes()
    samples = read(
        {"永.PNG": paper("永"), "空.png": paper(" "), "e\u0301.png": paper("é")},
        reporter,
    )
    assert [sample.character for sample in samples] == ["永", "é"]
    assert ["坏.png is damaged" in reporter.notes[0], "空.png is blank" in reporter.notes[1]] == [True, True]


@pytest.mark.parametrize("margin", [None, 160])
def test_letters_without_a_baseline_are_given_one(margin):
    def loose(character):
        ink = paper(character).crop(ImageOps.invert(paper(character)).getbbox())
        if not margin:
            return ink
        page = Image.new("L", (margin, margin), 255)
        page.paste(ink, ((margin - ink.width) // 2, (margin - ink.height) // 2))
        return page

    for sample in read({f"U+{ord(c):04X}.png": loose(c) for c in "AHTbdkacenoxgpy.,-'("}):
        _, top, _, bottom = ink_boxes(sample.picture.coverage)[0].tolist()
        box = default_font().bounds(default_font().shape(sample.character))
        found = [(sample.origin[1] - y) / sample.em for y in (bottom, top)]
        assert found == pytest.approx([box[1], box[3]], abs=0.07), sample.character


def test_specks_are_dropped_and_dots_kept():
    dirty = paper("i")
    dirty.paste(0, (20, 20, 24, 24))
    clean, cleaned = read({"i.png": paper("i"), "i (2).png": dirty})
    assert clean.picture.ink.equal(cleaned.picture.ink)
    assert iou(clean.picture.coverage, drawn("i", bolder=-0.04)) > 0.97


@settings(max_examples=200)
@given(
    st.lists(st.text("Uu+ni_-.() 0123456789aAfF万한\u0301\ufe00\udcb0𠀀", min_size=1), min_size=1, max_size=3)
)
def test_any_names_give_one_character_or_none(stems):
    shapes = [(255 * drawn("万", 48, 36)).byte()] * len(stems)
    names = name_samples([Path(stem[:3], f"{stem}.png") for stem in stems], shapes, default_font())
    assert len(names) == len(stems)
    assert all(len(name.encode().decode()) <= 1 and not name.isspace() for name in names)


def test_capitals_repeats_and_pictures_that_cannot_be_read():
    Path("in").mkdir()
    Path("in/明.HEIC").write_text("x")
    reporter, names = (
        Notes(),
        {"A": "A", "a (1)": "a", "lower/b": "b", "B_": "B", "永": "永", "永 copy": "永"},
    )
    names |= {unicodedata.normalize("NFD", "が"): "が", os.fsdecode("字".encode("gbk")): ""}
    samples = read({f"{stem}.png": paper(c or "字") for stem, c in names.items()}, reporter)
    assert sorted(sample.character for sample in samples) == sorted(names.values())
    assert all(sample.picture.file.encode() for sample in samples) and "明.HEIC" in reporter.notes[0]


def test_a_folder_saved_in_every_way_reads_as_a_clean_one():
    clean = read({f"{c}.png": paper(c) for c in HANZI})
    shutil.rmtree("in")
    yellowed = ImageOps.colorize(paper("字"), "#3050a0", "#e8dcb0")
    for x in range(5, 190, 23):
        yellowed.paste("#403020", (x, 6, x + 2, 8))
    untidy = {
        "万.JPG": paper("万").resize((700, 700)).convert("CMYK"),
        "a/永.bmp": ImageOps.invert(paper("永")),
        "a/b/字.jpeg": yellowed,
        "国.webp": Image.merge("LA", [Image.new("L", (192, 192)), ImageOps.invert(paper("国"))]),
        **{f"{c}.{kind}": paper(c) for c, kind in zip(HANZI[4:], ("gif", "tiff", "PNG", "tif"), strict=True)},
    }
    found = {sample.character: sample.on_grid(256, (0, 0)) for sample in read(untidy)}
    assert min(iou(found[sample.character], sample.on_grid(256, (0, 0))) for sample in clean) > 0.93
