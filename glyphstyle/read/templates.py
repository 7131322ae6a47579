"""Where things are on a template, and reading one back. Printed sheets last, so this must not change.

Lengths are in millimetres on an A4 page. Each box carries its character in a code, so a sheet needs no file.
"""

import sys
import zlib

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphstyle.errors import InputError
from glyphstyle.imaging.filters import rim_of
from glyphstyle.interface.context import Reporter
from glyphstyle.read.pages import SQUARE, Page, Plane
from glyphstyle.read.pictured import Picture
from glyphstyle.read.text import listed

PAPER = (210, 297)
MARKERS = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
MARK, MARKS = 10, ((14, 18), (186, 18), (186, 269), (14, 269))  # within a Letter page too
COLUMNS, ROWS, BOX = 7, 8, 23
BOXES = [(14 + 26.5 * column, 37 + 29.5 * row) for row in range(ROWS) for column in range(COLUMNS)]
MODULE, CODE_AT, CODE_SHAPE = 1.4, (9, -5.3), (3, 10)  # from the top left corner of a box
CHARACTER_BITS = 21  # the rest are a checksum
DRIFT = 5  # from its place, within which a box is looked for on paper that is not flat


def code_of(point: int) -> NDArray[np.bool_]:
    number = point | zlib.crc32(point.to_bytes(3, "big")) << CHARACTER_BITS
    return np.array([number >> bit & 1 for bit in range(np.prod(CODE_SHAPE))], bool).reshape(CODE_SHAPE)


def _character(page: Page, box: Plane) -> str:
    (rows, columns), fine = CODE_SHAPE, 6
    for drop in (0, -0.3, 0.3):
        window = (np.add(CODE_AT, (0, drop)) + SQUARE * (columns, rows) * MODULE) / BOX
        modules = page.view(box, window.astype(np.float32), (fine * columns, fine * rows))
        darkness = modules.reshape(rows, fine, columns, fine)[:, 2:-2, :, 2:-2].mean((1, 3))
        bits = darkness > (darkness.min() + darkness.max()) / 2
        point = sum(int(bit) << place for place, bit in enumerate(bits.flat[:CHARACTER_BITS]))
        if 0 < point <= sys.maxunicode and chr(point).isprintable() and (code_of(point) == bits).all():
            return chr(point)
    return ""


def template_samples(page: Page, reporter: Reporter) -> list[Picture] | None:
    """What is drawn on a template; None if `page` is not one."""
    corners, ids, _ = cv2.aruco.ArucoDetector(MARKERS).detectMarkers(page.grey)
    marks = [
        (int(n), c[0])
        for n, c in zip(np.ravel(ids if corners else []), corners, strict=True)
        if n < len(MARKS)
    ]
    if len(marks) < 2:
        return None
    if len(marks) != len(dict(marks)) or len(marks) < 3:
        raise InputError(
            f"{page.name} must show one template, with three or all of its corner marks. Take it again."
        )
    printed = np.concatenate([MARKS[number] + MARK * SQUARE for number, _ in marks])
    matrix = cv2.findHomography(printed, np.concatenate([seen for _, seen in marks]))[0]
    boxes = list(cv2.perspectiveTransform(np.array([at + BOX * SQUARE for at in BOXES], np.float32), matrix))
    found = [np.roll(box, turn, 0) for box in page.boxes for turn in range(4)]
    for number, box in enumerate(boxes):
        misses = [np.linalg.norm(other - box, axis=1).max() for other in found]
        if misses and min(misses) < DRIFT / BOX * np.linalg.norm(box[1] - box[0]):
            boxes[number] = np.asarray(found[np.argmin(misses)])
    pictures = [
        Picture(f"{page.name} row {n // COLUMNS + 1} box {n % COLUMNS + 1}", _character(page, box), ink)
        for n, (box, ink) in enumerate(zip(boxes, page.inks(boxes), strict=True))
        if ink is not None
    ]
    if cut := [p.name for p in pictures if p.name and rim_of(p.coverage).max() > 0.5]:
        reporter.note(f"On {page.name}, these touch their boxes and are cut off there: {listed(cut)}.")
    return pictures
