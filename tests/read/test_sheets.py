import json
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageDraw
from support import EXAMPLES, Notes, drawn, grey, iou, run

from glyphstyle import InputError, template
from glyphstyle.imaging.filters import resize
from glyphstyle.quality.measures import ink_area
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import default_font
from glyphstyle.read.samples import read_samples
from glyphstyle.read.templates import BOX, BOXES, PAPER
from glyphstyle_weights import DEFAULT_FONT

HANZI = "永字国和天地人心山水明月"
LATIN = "ABEHKMRTabcdeghikmnopsuy.,-?"


def write(page, character, left, top, side):
    page.paste((30, 40, 130), (round(left), round(top)), grey(drawn(character, side, 0.7 * side, -0.055)))


def filled(page, characters):
    page, scale = page.convert("RGB"), page.width / PAPER[0]
    for character, (x, y) in zip(characters, BOXES, strict=False):
        write(page, character, x * scale, y * scale, round(BOX * scale))
    return page


def photographed(page, path, turn=0):
    """On a dark table, at a slant, bent, half in shadow, out of focus and grainy."""
    pixels, (width, height) = np.asarray(page.convert("RGB"), np.float32), (1500, 2000)
    corners = np.float32([(0, 0), (page.width, 0), page.size, (0, page.height)])
    seen = np.float32([(210, 90), (1390, 200), (1440, 1930), (50, 1800)])
    pixels = cv2.warpPerspective(
        pixels, cv2.getPerspectiveTransform(corners, seen), (width, height), borderValue=(70, 50, 40)
    )
    y, x = np.mgrid[:height, :width].astype(np.float32)
    pixels = cv2.remap(pixels, x, y + 8 * np.sin(x / 450), cv2.INTER_LINEAR)
    light = (0.95 - 0.2 * y / height) * (1 - 0.45 * np.clip((x + 0.4 * y - 1100) / 40, 0, 1))
    pixels = cv2.GaussianBlur(pixels, (0, 0), 0.9) * light[..., None] * (1, 0.97, 0.85)
    pixels += np.random.default_rng(0).normal(0, 3, pixels.shape)
    Image.fromarray(np.rot90(pixels.clip(0, 255).astype(np.uint8), turn)).save(path, quality=80)


def read(path, text=None, reporter=None):
    return read_samples(Path(path), default_font(), reporter or Notes(), text)


def assert_shown(pictures, characters):
    assert "".join(picture.name for picture in pictures) == characters
    for picture in pictures:
        shapes = picture.coverage, drawn(picture.name, 300, 210, -0.055)
        assert iou(*(resize(shape[ink_area(shape, 0)], (48, 48)) for shape in shapes)) > 0.6, picture.file


def ruled(characters, columns, gap=0, guides=False):
    page = Image.new("RGB", (1200, 1600), "white")
    for number, character in enumerate(characters):
        x, y = (100 + (160 + gap) * place for place in divmod(number, columns)[::-1])
        if guides:
            ImageDraw.Draw(page).line([(x, y), (x + 160, y + 160)], (255, 190, 190), 2)
            ImageDraw.Draw(page).line([(x + 80, y), (x + 80, y + 160)], (255, 190, 190), 2)
        ImageDraw.Draw(page).rectangle((x - 1, y - 1, x + 161, y + 161), None, "black", 3)
        write(page, character, x, y, 160)
    return page


@pytest.mark.parametrize("turn", [0, 1, 2])
def test_a_photo_of_a_partly_filled_template(turn):
    page = pypdfium2.PdfDocument(template(text=HANZI + "g.").sheets[0])[0].render(2.2).to_pil()
    photographed(filled(page, "永字 和天地人 山水明月g."), "photo.jpg", turn)
    assert_shown(read("photo.jpg"), "永字和天地人山水明月g.")


def test_a_folder_of_scans_pdfs_and_single_pictures():
    made = template("blank.png", count=60)
    assert [path.name for path in made.sheets] == ["blank-1.png", "blank-2.png"]
    Path("in").mkdir()
    first, second = (Image.open(path).convert("L").reduce(4) for path in made.sheets)
    filled(first, made.characters[:56]).save("in/a.png")
    filled(second, made.characters[56:]).save("in/b.pdf", quality=90)
    grey(1 - drawn("畾", 900, 700, -0.055)).save("in/畾.png")
    assert_shown(read("in"), "畾" + made.characters)
    assert set(template("next.pdf", count=20, have="in").characters).isdisjoint(made.characters)


def test_a_spoiled_code_gives_no_name_and_a_cropped_page_an_error():
    page = filled(Image.open(template("blank.png", text="永字").sheets[0]).convert("L").reduce(2), "永字")
    scale = page.width / PAPER[0]
    ImageDraw.Draw(page).rectangle([scale * at for at in (25, 31.7, 30, 35.5)], "black")
    page.save("spoiled.png")
    assert [picture.name for picture in read("spoiled.png")] == ["", "字"]
    page.crop((0, 0, page.width, page.height // 2)).save("half.png")
    with pytest.raises(InputError, match="corner marks"):
        read("half.png")


@pytest.mark.parametrize(("gap", "turn", "guides"), [(0, 0, False), (0, 2, True), (30, 1, False)])
def test_any_ruled_grid(gap, turn, guides):
    photographed(ruled(HANZI[:6] + " " + HANZI[6:] + "  ", 5, gap, guides), "grid.jpg", turn)
    assert_shown(read("grid.jpg", HANZI), HANZI)
    assert_shown(read("grid.jpg", HANZI[:6] + "龍\n" + HANZI[6:]), HANZI)
    with pytest.raises(InputError, match="15 boxes, 12 of them filled"):
        read("grid.jpg", "ABCDEFGHIJ")


def test_columns_from_the_right_and_a_picture_that_is_no_sheet():
    ruled("".join(HANZI[(3 - column) * 3 + row] for row in range(3) for column in range(4)), 4).save(
        "grid.png"
    )
    assert_shown(read("grid.png", HANZI), HANZI)
    with pytest.raises(InputError, match="neither a template nor a grid"):
        read(EXAMPLES / "samples/永.png")


def test_a_latin_sheet_becomes_a_spaced_font_with_accents(hasty):
    ruled(LATIN, 6).save("sheet.png")
    words = ["--sheet-text", LATIN, "--text", LATIN + "éïçZ", "--effort", "quick", "--json"]
    result = json.loads(run("font-transfer", DEFAULT_FONT, "--target-samples", "sheet.png", *words).stdout)
    assert (result["drawn"], result["made"]) == (LATIN, "éïçZ")
    font = read_font(result["font"])
    box = {c: font.bounds(font.shape(c)) for c in LATIN + "éïçZ"}
    assert all(abs(box[c][1]) < 0.03 for c in "AHTakmn.Zé") and box["g"][1] < -0.15 > box["ç"][1] - 0.05
    assert box["."][3] < 0.2 and font.shape("i").advance < 0.4 * font.shape("m").advance
    assert all(-0.02 < box[c][0] < 0.15 and -0.02 < font.shape(c).advance - box[c][2] < 0.15 for c in LATIN)
    assert font.shape("é").advance == font.shape("e").advance and box["é"][3] > box["e"][3] + 0.12
    assert len(font.outline(font.glyph_id("ï")).contours()) == 3
