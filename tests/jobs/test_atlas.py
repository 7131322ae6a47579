import json
import math
from xml.etree import ElementTree

import monobit
import numpy as np
import pytest
import uharfbuzz as hb
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from support import EXAMPLES, run

from glyphstyle import InputError, atlas
from glyphstyle.read.font_files import read_font
from glyphstyle.write.packing import pack

SOURCE, LINE, SIZE = EXAMPLES / "source.otf", "To LT, P. 明g-F, quickly", 96


def test_another_reader_sets_a_line_as_harfbuzz_does():
    words = [
        "--style",
        "sunset",
        "--font",
        SOURCE,
        "--text",
        LINE,
        "--size",
        SIZE,
        "--page-size",
        260,
        "--json",
    ]
    made = json.loads(run("atlas", *words).stdout)
    assert len(made["pages"]) > 1
    for page in made["pages"]:  # the reader takes no colour, so it gets the ink alone
        Image.open(page).getchannel("A").point(lambda v: 255 * (v > 220)).save(page)

    font, buffer = read_font(SOURCE), hb.Buffer()
    shaper = hb.Font(font.face)
    shaper.scale = SIZE, SIZE
    buffer.add_str(LINE)
    buffer.guess_segment_properties()
    hb.shape(shaper, buffer)
    pens = np.cumsum([0, *(at.x_advance for at in buffer.glyph_positions)])
    assert pens[-1] < sum(shaper.get_glyph_h_advance(font.glyph_id(c)) for c in LINE) - 10
    boxes = {row: font.bounds(font.shape(c)) for row, c in enumerate(LINE) if c != " "}

    def corner(theirs, text):
        """The right and the bottom of the ink."""
        ink = np.asarray(monobit.render_text(theirs, text, margin=(50, 50)).as_image().convert("L"))
        return np.array([np.flatnonzero((ink != ink[0, 0]).any(axis))[-1] for axis in (0, 1)])

    for description in made["fnt"], made["xml"]:
        [theirs] = monobit.load(description, format="bmfont")
        origin = corner(theirs, LINE[0]) - (SIZE * boxes[0][2], 0)
        for last in boxes:
            so_far = [(pens[n] + SIZE * box[2], -SIZE * box[1]) for n, box in boxes.items() if n <= last]
            assert corner(theirs, LINE[: last + 1]) - origin == pytest.approx(np.max(so_far, 0), abs=1), LINE[
                last
            ]


def test_pages_are_full_padded_and_named_safely():
    made = atlas("ice", 'a"<b>.fnt', charset="ascii", size=40, padding=3)
    root, alpha = ElementTree.parse(made.xml).getroot(), np.asarray(Image.open(made.pages[0]))[..., 3]
    assert made.fill >= 0.8 and root.find("pages/page").get("file") == made.pages[0].name == "a_<b>_0.png"
    assert root.find("info").get("padding") == "3,3,3,3" and len(root.find("chars")) > 94
    for char in root.find("chars"):
        x, y, width, height = (int(char.get(key)) for key in ("x", "y", "width", "height"))
        cell = alpha[y : y + height, x : x + width]
        assert cell.sum() == cell[3:-3, 3:-3].sum() and (cell.any() or not width)
    for options in ({"output": made.fnt}, {"page_size": 16}, {"padding": -1}, {"output": "a.png"}):
        with pytest.raises(InputError):
            atlas("ice", text="a", **options)


@given(
    st.lists(st.tuples(st.integers(20, 70), st.integers(30, 80)), min_size=40, max_size=90),
    st.integers(256, 512),
)
def test_packed_rectangles_fit_and_never_overlap(sizes, side):
    packing = pack(sizes, side)
    pages = np.zeros((packing.pages, packing.height, packing.width), int)
    for (width, height), (page, x, y) in zip(sizes, packing.places, strict=True):
        pages[page, y : y + height, x : x + width] += 1
    assert pages.max() == 1 and pages.sum() == sum(map(math.prod, sizes)) and max(pages.shape) <= side
    assert pages.mean() >= 0.8
