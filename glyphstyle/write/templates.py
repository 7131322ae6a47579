"""Sheets to draw samples on."""

import io
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw

from glyphstyle.read.fonts import Font, default_font
from glyphstyle.read.lettering import MIDDLE
from glyphstyle.read.pages import PDF
from glyphstyle.read.templates import BOX, BOXES, CODE_AT, MARK, MARKERS, MARKS, MODULE, PAPER, code_of
from glyphstyle.read.text import is_wide

DPI = 400
PIXELS = DPI / 25.4  # to a millimetre
LINE, TICK, HINT = 0.25, 0.9, 5.0  # millimetres
TICKS = (0.42, 0.7)  # the x-height and the baseline, as shares of a box


def _page(characters: Sequence[str], font: Font, number: str) -> Image.Image:
    page = Image.new("1", (round(PAPER[0] * PIXELS), round(PAPER[1] * PIXELS)), 1)
    pen = ImageDraw.Draw(page)

    def fill(x: float, y: float, width: float, height: float, colour: int = 0) -> None:
        left, top, right, bottom = (round(at * PIXELS) for at in (x, y, x + width, y + height))
        pen.rectangle((left, top, right - 1, bottom - 1), colour)

    def modules(dark: np.ndarray, x: float, y: float, side: float) -> None:
        for row, column in np.argwhere(dark).tolist():
            fill(x + column * side, y + row * side, side, side)

    def write(face: Font, text: str, x: float, y: float, em: float) -> None:
        size = round(1.2 * em * PIXELS), round((len(text) + 0.3) * em * PIXELS)
        ink = face.draw([text], size, em * PIXELS, (size[1] / 2, size[0] / 2 + MIDDLE * em * PIXELS)).coverage
        at = round(x * PIXELS - size[1] / 2), round(y * PIXELS - size[0] / 2)
        page.paste(0, at, Image.fromarray((ink[0, 0] > 0.5).numpy()))

    for index, corner in enumerate(MARKS):
        modules(cv2.aruco.generateImageMarker(MARKERS, index, 6) == 0, *corner, MARK / 6)
    write(
        default_font(), "Draw each character inside its box. Scan or photograph the whole page.", 105, 23, 3.4
    )
    write(default_font(), number, 105, 274, 3.4)
    for character, (x, y) in zip(characters, BOXES, strict=False):
        for share in TICKS * (not is_wide(character)):
            fill(x - TICK, y + share * BOX, BOX + 2 * TICK, LINE)
        fill(x - LINE, y - LINE, BOX + 2 * LINE, BOX + 2 * LINE)
        fill(x, y, BOX, BOX, 1)
        write(font, character, x + HINT / 2 + 0.5, y - HINT / 2 - 0.8, HINT)
        modules(code_of(ord(character)), x + CODE_AT[0], y + CODE_AT[1], MODULE)
    return page


def encode_template(characters: Sequence[str], font: Font, path: Path) -> dict[Path, bytes]:
    """One PDF, or a PNG for each page, numbered if there are several."""
    starts = range(0, len(characters), len(BOXES))
    pages = (
        _page(characters[start : start + len(BOXES)], font, f"{number} / {len(starts)}")
        for number, start in enumerate(starts, 1)
    )
    if path.suffix.lower() == PDF:
        next(pages).save(file := io.BytesIO(), "PDF", save_all=True, append_images=[*pages], resolution=DPI)
        return {path: file.getvalue()}
    files = {}
    for number, page in enumerate(pages, 1):
        page.save(file := io.BytesIO(), "PNG", dpi=(DPI, DPI))
        files[path.with_stem(f"{path.stem}-{number}") if len(starts) > 1 else path] = file.getvalue()
    return files
