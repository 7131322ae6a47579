"""Any ruled grid with a character in each box."""

import unicodedata
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.interface.context import Reporter
from glyphstyle.read.fonts import Font, default_font
from glyphstyle.read.pages import Page, Plane
from glyphstyle.read.pictured import Picture
from glyphstyle.read.sample_names import agreeing

RESEMBLING = 0.35  # share of glyphs that must look like their characters; chance gives a tenth
Cell = tuple[str, Tensor | None]


def _lattice(page: Page) -> list[list[Plane]]:
    """The page's boxes in rows. One that a stroke has cut in two gets its place from the others."""
    if len(page.boxes) < 2:
        raise InputError(
            f"{page.name} shows neither a template nor a grid of boxes. Put single glyphs in a folder."
        )
    boxes = page.boxes[..., 0] + 1j * page.boxes[..., 1]
    tilt = np.exp(1j * np.angle(((boxes[:, 1] - boxes[:, 0]) ** 4).sum()) / 4)
    boxes = np.array([np.roll(box, -((np.roll(box, -1) - box) / tilt).real.argmax()) for box in boxes])
    centres = boxes.mean(1)
    across, down = (boxes @ [-1, 1, 1, -1] / 2)[:, None], (boxes @ [-1, -1, 1, 1] / 2)[:, None]
    apart, area = centres - centres[:, None], (across.conj() * down).imag
    x, y = (apart.conj() * down).imag / area, (across.conj() * apart).imag / area  # in each box's own sides
    pitches = []
    for along, aside in (x, y), (y, x):
        nearest = np.where((along > 0.9) & (np.abs(aside) < 0.4), along, np.inf).min(1)
        pitches.append(np.median(nearest[nearest < 3]) if (nearest < 3).any() else 1)
    steps = x / pitches[0] + 1j * y / pitches[1]
    linked = (np.abs(steps - steps.round()) < 0.25) & (np.abs(steps) < 2.5)
    places = {int(linked.sum(1).argmax()): 0j}
    for box in (pending := [*places]):
        for other in sorted(set(np.flatnonzero(linked[box]).tolist()) - places.keys()):
            places[other] = places[box] + steps[box, other].round()
            pending.append(other)
    if len(places) < 0.9 * len(boxes):
        raise InputError(f"The boxes of {page.name} do not form one even grid. Crop it to one.")
    corners, known = np.array([0, 1, 1 + 1j, 1j]), {place: boxes[box] for box, place in places.items()}

    def unit(place: complex) -> Plane:
        return _pairs(place + corners.real / pitches[0] + 1j * corners.imag / pitches[1])

    matrix = cv2.findHomography(
        np.concatenate([*map(unit, known)]), _pairs(np.concatenate([*known.values()]))
    )[0]
    columns, rows = (np.arange(part.min(), part.max() + 1) for part in _pairs(np.array([*known])).T)
    return [
        [
            _pairs(known[at])
            if at in known
            else np.asarray(cv2.perspectiveTransform(unit(at)[None], matrix)[0])
            for at in (complex(column, row) for column in columns)
        ]
        for row in rows
    ]


def _pairs(points: NDArray[np.complex128]) -> Plane:
    return np.stack([points.real, points.imag], -1).astype(np.float32)


def _readings(page: Page) -> list[list[Cell]]:
    """Its boxes in each likely order: for each way up, in rows, and in columns from the right."""
    boxes = _lattice(page)
    inks, numbers = page.inks([box for row in boxes for box in row]), np.arange(len(boxes) * len(boxes[0]))
    readings = []
    for turn in (0, 2, 1, 3):
        order, cells = np.rot90(numbers.reshape(len(boxes), -1), turn), {}
        for (row, column), number in np.ndenumerate(order):
            ink = inks[number]
            cells[number] = (
                f"{page.name} row {row + 1} box {column + 1}",
                None if ink is None else ink.rot90(turn, (2, 3)),
            )
        readings += [[cells[number] for number in way.flat] for way in (order, np.rot90(order))]
    return readings


def ruled_samples(pages: Sequence[Page], text: str | None, source: Font, reporter: Reporter) -> list[Picture]:
    """`text` names the boxes of `pages` in order, either all of them or the filled ones."""
    rest, pictures = "".join(unicodedata.normalize("NFC", text or "").split()), []
    font = source if 2 * len(source.characters & set(rest)) > len(set(rest)) else default_font()
    for page in pages:
        readings = _readings(page)
        filled = [[cell for cell in cells if cell[1] is not None] for cells in readings]
        if not text:
            pictures += [Picture(file, "", ink) for file, ink in filled[0] if ink is not None]
            continue
        ways = [cells for pair in zip(readings, filled, strict=True) for cells in pair]
        named = [
            [
                Picture(file, name, ink)
                for (file, ink), name in zip(cells, rest, strict=False)
                if ink is not None
            ]
            for cells in ways
        ]
        scores = [agreeing([p.ink for p in way], [p.name for p in way], font) if way else 0 for way in named]
        best = int(np.argmax(scores))
        if scores[best] <= RESEMBLING * len(named[best]):
            fitting = [way for way in (0, 1) if len(pages) == 1 and len(ways[way]) == len(rest)]
            if not fitting:
                raise InputError(
                    f"--sheet-text does not match {page.name}, which has {len(readings[0])} boxes, "
                    f"{len(filled[0])} of them filled. Give one character for each, row by row."
                )
            best = fitting[0]
            reporter.note(f"The glyphs of {page.name} do not look like --sheet-text. Check the proof.")
        beyond = [Picture(file, "", ink) for file, ink in ways[best][len(rest) :] if ink is not None]
        pictures, rest = pictures + named[best] + beyond, rest[len(ways[best]) :]
    if rest:
        reporter.note(f"--sheet-text has {len(rest)} characters more than there are boxes.")
    return pictures
