"""Scans and photos of paper: evenly lit, with the boxes on them found."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor
lazy import pypdfium2

from glyphstyle.errors import InputError
from glyphstyle.read.files import read_bytes
from glyphstyle.read.pictured import cleaned
from glyphstyle.read.pictures import FORMATS, MOST_PAGE_PIXELS, read_images

Plane = NDArray[np.float32]
PDF = ".pdf"
LONGEST, SHORTEST = 3600, 600  # pixels: of a page as it is kept, and of a picture that may be one
MOST_PAGES = 200
FEWEST_CELLS = 12  # from which what they all show is printed
CELL = 384  # pixels a side
INSET = 0.035  # share of a cell's side left out, with the printed line
FAINTEST = 0.16  # darkness below which a mark is the paper's grain
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


@dataclass(frozen=True)
class Page:
    name: str
    grey: NDArray[np.uint8]

    @cached_property
    def darkness(self) -> Plane:
        """0 for paper, in light or in shadow, to 1."""
        side = min(self.grey.shape) // 12 | 1
        smooth = cv2.GaussianBlur(self.grey, (0, 0), max(self.grey.shape) / 1500)
        paper = cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
        return np.asarray(1 - self.grey / np.maximum(paper, 20, dtype=np.float32)).clip(0, 1)

    @cached_property
    def boxes(self) -> Plane:
        """`[N, 4, 2]`: the corners, clockwise, of each ruled box of the size that fills most of the page."""
        ink = (cv2.GaussianBlur(self.darkness, (0, 0), 0.8) > FAINTEST).astype(np.uint8)
        found = []
        for contour in cv2.findContours(1 - ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            if not 400 < cv2.contourArea(contour, oriented=True) * -1 < ink.size / 3:
                continue
            hull = cv2.convexHull(contour)
            if len(hull) >= 4:
                quad = cv2.approxPolyN(hull, 4, ensure_convex=True).reshape(4, 2).astype(np.float32)
                sides = np.linalg.norm(quad - np.roll(quad, 1, 0), axis=1)
                if cv2.contourArea(hull) > 0.93 * cv2.contourArea(quad) and sides.max() < 2 * sides.min():
                    found.append(quad if cv2.contourArea(quad, oriented=True) > 0 else quad[::-1].copy())
        areas = np.array([cv2.contourArea(quad) for quad in found])
        alike = np.abs(np.log(areas[:, None] / areas)) < 0.5
        return (
            np.array(found)[alike[(alike @ areas**0.5).argmax()]]
            if found
            else np.empty((0, 4, 2), np.float32)
        )

    def view(self, corners: Plane, window: Plane, size: tuple[int, int]) -> Plane:
        """The darkness in `window`, whose corners are given with the box `corners` as the unit square."""
        onto = cv2.perspectiveTransform(window[None], cv2.getPerspectiveTransform(SQUARE, corners))[0]
        matrix = cv2.getPerspectiveTransform(onto, SQUARE * np.array(size, np.float32) - 0.5)
        return np.asarray(cv2.warpPerspective(self.darkness, matrix, size, flags=cv2.INTER_CUBIC), np.float32)

    def inks(self, boxes: Sequence[Plane]) -> list[Tensor | None]:
        """What is written in each box, as a `Picture`'s ink."""
        cells = np.array([self.view(box, INSET + SQUARE * (1 - 2 * INSET), (CELL, CELL)) for box in boxes])
        if len(cells) >= FEWEST_CELLS:  # what nearly every box has is a printed guide
            shared = np.array([cv2.dilate(cell, np.ones((11, 11), np.uint8)) for cell in cells[:40]])
            guides = np.partition(shared, len(shared) // 10, 0)[len(shared) // 10]
            cells = (cells - guides) / (1 - guides).clip(0.3)
        return [_written(cell) for cell in cells]


def _written(cell: Plane) -> Tensor | None:
    smooth = cv2.GaussianBlur(cell, (0, 0), 1.2)
    parts, rim = cv2.connectedComponents((smooth > FAINTEST).astype(np.uint8))[1], CELL // 14
    inked = np.isin(parts, parts[rim:-rim, rim:-rim]) & (parts > 0)  # the rest is ruling, or a neighbour's
    if inked.sum() < 60 or smooth[inked].max() < 1.6 * FAINTEST:
        return None
    # A pen presses unevenly, so each stroke is cut at half its own darkness.
    full = cv2.blur(cv2.dilate(smooth, np.ones((13, 13), np.uint8)), (9, 9))
    full = full.clip(max(0.5 * float(smooth[inked].max()), 1.6 * FAINTEST))
    near = cv2.dilate(inked.astype(np.uint8), np.ones((5, 5), np.uint8))
    ink = cleaned(torch.from_numpy((1.1 * near * smooth / full).clip(0, 1))[None, None])
    return ink if ink.any() else None


def is_page(path: Path) -> bool:
    """Whether it is large enough to be a sheet."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as image:
            return min(image.size) >= SHORTEST
    except Exception:  # a PDF, or damage, which reading it will name
        return True


def read_pages(path: Path, name: str) -> Iterator[Page]:
    too_long = f"{path} has over {MOST_PAGES} pages. Keep those with samples."
    if path.suffix.lower() != PDF:
        for number, image in enumerate(read_images(path, MOST_PAGE_PIXELS), 1):
            if number > MOST_PAGES:
                raise InputError(too_long)
            image.thumbnail((LONGEST, LONGEST))
            on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
            yield Page(name + f" page {number}" * (number > 1), np.asarray(on_white.convert("L")))
        return
    try:
        document = pypdfium2.PdfDocument(read_bytes(path))
        if len(document) > MOST_PAGES:
            raise InputError(too_long)
        for number, page in enumerate(document, 1):
            image = page.render(LONGEST / max(page.get_size())).to_pil()
            yield Page(f"{name} page {number}", np.asarray(image.convert("L")))
    except pypdfium2.PdfiumError as error:
        raise InputError(f"{path} is damaged, locked or not a PDF. Scan it again.") from error
