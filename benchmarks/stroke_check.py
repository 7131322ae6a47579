"""Plant faults in the glyphs of real fonts, and count those that the stroke check finds.

python benchmarks/stroke_check.py SOURCE FONT...

The faults are made here by other means than those that the inspector was trained on.
"""

import random
import sys
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
import torch
from numpy.typing import NDArray

from glyphstyle.host import host
from glyphstyle.interface.context import Context
from glyphstyle.interface.tensors import Glyphs
from glyphstyle.jobs.engines import Engine
from glyphstyle.quality.measures import stroke_widths
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import Font
from glyphstyle.read.grid import on_grid

Ink = NDArray[np.uint8]
COUNT = 300


def _somewhere(where: NDArray[np.generic], chance: random.Random) -> tuple[int, int]:
    y, x = chance.choice(np.argwhere(where).tolist())
    return x, y


def _from_edge(ink: NDArray[np.generic]) -> NDArray[np.float32]:
    return np.asarray(cv2.distanceTransform(ink.astype(np.uint8), cv2.DIST_L2, 5), np.float32)


def _parts(where: NDArray[np.generic], least: float, most: float) -> list[NDArray[np.bool_]]:
    count, labels, stats, _ = cv2.connectedComponentsWithStats(where.astype(np.uint8), connectivity=4)
    return [labels == part for part in range(1, count) if least <= stats[part, cv2.CC_STAT_AREA] <= most]


def lost(ink: Ink, width: int, chance: random.Random) -> None:
    """A separate stroke or dot, or a straight bar."""
    bars = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(chance.choice([(1, 45), (45, 1)]), np.uint8))
    sizes = 1.5 * width**2, ink.sum() / 4
    ink[chance.choice(_parts(ink, *sizes) + _parts(bars, *sizes))] = 0


def added(ink: Ink, width: int, chance: random.Random) -> None:
    x, y = _somewhere(np.pad(_from_edge(1 - ink)[50:-50, 50:-50] > width, 50), chance)
    dx, dy = chance.choice([(22, 0), (0, 22), (14, 14), (-14, 14)])
    cv2.line(ink, (x - dx, y - dy), (x + dx, y + dy), 1, width)


def broken(ink: Ink, width: int, chance: random.Random) -> None:
    before = cv2.connectedComponents(ink)[0] - cv2.connectedComponents(1 - ink)[0]
    x, y = _somewhere(_from_edge(ink) > 0.35 * width, chance)
    cv2.circle(ink, (x, y), round(0.8 * width), 0, -1)
    if cv2.connectedComponents(ink)[0] - cv2.connectedComponents(1 - ink)[0] <= before:
        raise IndexError  # it only took a bite


def merged(ink: Ink, width: int, chance: random.Random) -> None:
    closed = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((17, 17), np.uint8))
    gaps = cv2.morphologyEx(closed - ink, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    ink[closed * cv2.circle(np.zeros_like(ink), _somewhere(gaps, chance), 20, 1, -1) > 0] = 1


def filled(ink: Ink, width: int, chance: random.Random) -> None:
    ink[chance.choice(_parts(1 - ink, width**2, ink.size / 8))] = 1


def speck(ink: Ink, width: int, chance: random.Random) -> None:
    cv2.circle(ink, _somewhere(np.pad(_from_edge(1 - ink)[20:-20, 20:-20] > 10, 20), chance), 4, 1, -1)


def clipped(ink: Ink, width: int, chance: random.Random) -> None:
    columns = np.flatnonzero(ink.any(0))
    ink[:, columns[-1] - 25 :] = 0


PLANTERS: list[Callable[[Ink, int, random.Random], None]] = [
    lost,
    added,
    broken,
    merged,
    filled,
    speck,
    clipped,
]


def rates(glyphs: Glyphs, source: Glyphs) -> dict[str, float]:
    """The share of `glyphs` that is doubted: untouched, and with each kind of fault."""
    engine, chance = Engine(host().engine(None, "letterform"), Context()), random.Random(0)

    def doubted(coverage: torch.Tensor, row: int) -> bool:
        plain = source.take([row])
        return engine.check(replace(plain, coverage=coverage), plain)[0].doubtful

    found: dict[str, list[bool]] = {"untouched": [], **{plant.__name__: [] for plant in PLANTERS}}
    for row, coverage in enumerate(glyphs.coverage.split(1)):
        found["untouched"].append(doubted(coverage, row))
        plant, whole = PLANTERS[row % len(PLANTERS)], (coverage[0, 0] > 0.5).byte().numpy()
        for _ in range(10):
            try:
                plant(ink := whole.copy(), max(4, round(float(stroke_widths(coverage)))), chance)
            except IndexError:  # the glyph has no place for it
                continue
            faulty = coverage.where(torch.from_numpy(ink == whole), torch.from_numpy(ink).float())
            found[plant.__name__].append(doubted(faulty, row))
            break
    found["all faults"] = [hit for name, hits in found.items() if name != "untouched" for hit in hits]
    return {name: float(np.mean(hits)) for name, hits in found.items()}


def common_glyphs(fonts: list[Font], count: int) -> list[Glyphs]:
    shared = sorted(frozenset.intersection(*(font.characters for font in fonts)))
    pool = [c for c in shared if "一" <= c <= "龥" and c.encode("gb2312", "ignore")]
    chosen = random.Random(0).sample(pool, min(count, len(pool)))
    return [on_grid(font, [font.glyph_id(c) for c in chosen], 256) for font in fonts]


if __name__ == "__main__":
    start, *others = map(read_font, sys.argv[1:])
    for number, font in enumerate(others):
        glyphs, plain = common_glyphs([font, start], COUNT)
        row = rates(glyphs, plain)
        if not number:
            print("| Font |", " | ".join(row), "|\n|" + " --- |" * (1 + len(row)))
        print(f"| {font.family} |", " | ".join(f"{rate:.0%}" for rate in row.values()), "|", flush=True)
