"""Glyph pictures, from a folder or a font, each given its place in the em."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.imaging.filters import coordinates, crisp, resize, rim_of, scaled, size_of
from glyphstyle.interface.context import Reporter
from glyphstyle.interface.tensors import Glyphs
from glyphstyle.quality.measures import has_ink, ink_area, ink_boxes
from glyphstyle.read.fonts import Font, default_font
from glyphstyle.read.grid import Nudge, grid, nudge_of
from glyphstyle.read.labels import Label
from glyphstyle.read.pictures import Ink, pictures_in, read_ink
from glyphstyle.read.sample_names import name_samples
from glyphstyle.read.text import visible

MOST_SAMPLES = 5000
LARGEST_SIDE = 512  # pixels kept of a sample
TRACED_EM = 400  # pixels
EDGE = 3  # pixels of paper kept around the ink
PROOF = re.compile(r"-proof(-\d+)?\.png$")  # a font may have been written into its samples' folder
TIGHT = 0.97  # share of a picture's width and height that the ink spans in a tight crop


@dataclass(frozen=True)
class Picture:
    """A sample as it was given."""

    file: str
    """Its path within the samples' folder."""
    name: str
    """The character that its name spells, or `""`."""
    coverage: Tensor
    certain: bool = False
    """Whether the name is beyond doubt, as in a font."""


@dataclass(frozen=True)
class Sample:
    character: str
    """`""` where it is not known."""
    vouched: bool
    """Whether the user said which character it is. A mere guess must not go into a font."""
    coverage: Tensor
    """`[1, 1, H, W]`, cropped to the ink."""
    em: float
    origin: tuple[float, float]
    """With `em`, as in `Glyphs`."""

    def drawing(self) -> Glyphs:
        """The sample whole, fine enough to trace."""
        whole = Glyphs(self.coverage, self.em, self.origin).at_em(TRACED_EM, "bicubic")
        return replace(whole, coverage=crisp(whole.coverage - 0.5))

    def on_grid(self, side: int, nudge: Nudge) -> Tensor:
        """Its coverage `[1, 1, side, side]` on an engine's grid."""
        (em, origin), whole = grid(side, nudge), self.drawing()
        whole = whole.at_em(em)
        pixels = (coordinates((side, side)).permute(0, 2, 3, 1) + 1) * side / 2
        own = (pixels - torch.tensor(origin) + torch.tensor(whole.origin)) / torch.tensor(
            size_of(whole.coverage)[::-1]
        )
        return crisp(F.grid_sample(whole.coverage, 2 * own - 1, align_corners=False) - 0.5)


def read_samples(folder: Path, source: Font, reporter: Reporter) -> list[Picture]:
    """The samples below `folder`. Of several of one character, that with the shortest name comes first."""
    paths = sorted(pictures_in(folder, nested=True), key=lambda path: len(path.stem))
    paths = [path for path in paths if not PROOF.search(path.name)]
    if len(paths) > MOST_SAMPLES:
        raise InputError(f"{folder} holds over {MOST_SAMPLES:,} pictures. Keep the best few hundred.")
    inks = {}
    for path in reporter.track(paths, "Reading the samples"):
        try:
            inks[path] = _read(path)
        except InputError as error:
            reporter.note(f"Skipped: {error}")
    if not inks:
        raise InputError(f"No picture in {folder} shows a glyph. Use dark glyphs on light, or light on dark.")
    # Cropped tight, 国 looks like light ink on dark paper. The rest of its folder knows better.
    if fmean(float(rim_of(ink.coverage).max()) for ink in inks.values()) > 0.5:
        dark = fmean(ink.dark is not False for ink in inks.values()) >= 0.5
        inks |= {path: _read(path, dark) for path, ink in inks.items() if ink.dark is (not dark)}
    shapes, files = [ink.coverage for ink in inks.values()], [path.relative_to(folder) for path in inks]
    named = zip(files, name_samples(files, shapes, source), shapes, strict=True)
    return [
        Picture(unicodedata.normalize("NFC", file.as_posix()), name, shape) for file, name, shape in named
    ]


def font_samples(font: Font, reporter: Reporter) -> list[Picture]:
    """The glyphs of a partial font, in a common frame."""
    characters = [c for c in visible("".join(sorted(font.characters))) if nudge_of(font, font.glyph_id(c))]
    if not 0 < len(characters) <= MOST_SAMPLES:
        raise InputError(
            f"{font.name} draws {len(characters):,} characters. Give as samples 1 to {MOST_SAMPLES:,}."
        )
    em, origin = 0.62 * LARGEST_SIDE, (LARGEST_SIDE / 2, 0.72 * LARGEST_SIDE)
    runs = {c: font.alone(font.glyph_id(c)) for c in characters}
    pictures = [
        Picture(
            f"U+{ord(c):04X}", c, font.rasterize([runs[c]], (LARGEST_SIDE,) * 2, em, origin), certain=True
        )
        for c in reporter.track(characters, "Reading the samples")
    ]
    return [picture for picture in pictures if has_ink(picture.coverage)]


def _read(path: Path, dark: bool | None = None) -> Ink:
    ink = read_ink(path, dark)
    size = scaled(size_of(ink.coverage), min(1, LARGEST_SIDE / max(ink.coverage.shape)))
    return replace(ink, coverage=resize(ink.coverage, size).clamp(0, 1))


def place(pictures: Sequence[Picture], labels: Sequence[Label], source: Font) -> list[Sample]:
    """Fit the samples to the source's glyphs: all together where they share a frame, else one by one."""
    shapes, names = [picture.coverage for picture in pictures], [label.character for label in labels]
    boxes = torch.cat([ink_boxes(shape) for shape in shapes]).view(-1, 2, 2)
    frames = torch.tensor([size_of(shape)[::-1] for shape in shapes]).float()
    wanted, known = _source_boxes(names, source)
    shapes_differ = (frames[:, 0] / frames[:, 1]).log().std(correction=0) > 0.03
    if shapes_differ or (boxes.diff(dim=1)[:, 0] / frames).amax(1).median() > TIGHT:
        ems = boxes.diff(dim=1).norm(dim=2) / wanted.diff(dim=1).norm(dim=2)
        origins = boxes.mean(1) - wanted.mean(1) * ems
    else:
        shared, heights = known if known.any() else ~known, frames[:, 1:]
        mean, target = (boxes / heights[..., None])[shared].mean(0), wanted[shared].mean(0)
        em = (mean.diff(dim=0).prod() / target.diff(dim=0).prod()).sqrt()
        ems, origins = em * heights, (mean.mean(0) - target.mean(0) * em) * heights
    samples = []
    for label, shape, em, (x, y) in zip(labels, shapes, ems, origins.tolist(), strict=True):
        *_, rows, columns = area = ink_area(shape, EDGE)
        vouched, origin = (
            bool(label.character) and label.origin != "recognised",
            (x - columns.start, y - rows.start),
        )
        samples.append(Sample(label.character, vouched, shape[area].clone(), float(em), origin))
    return samples


def _source_boxes(names: Sequence[str], source: Font) -> tuple[Tensor, Tensor]:
    """The corners `[N, 2, 2]` of each name's ink in ems from its origin, y down; and which are known.

    The default font speaks for a character that the source lacks. The rest get the source's average box.
    """

    def corners(character: str) -> Tensor | None:
        font = source if character in source.characters else default_font()
        run = font.alone(font.glyph_id(character))
        if character not in font.characters or not (box := font.bounds(run)):
            return None
        return torch.tensor([[box[0] - run.advance / 2, -box[3]], [box[2] - run.advance / 2, -box[1]]])

    everything = sorted(source.characters)
    some = [box for box in map(corners, everything[:: len(everything) // 300 + 1]) if box is not None]
    if not some:
        raise InputError(f"The glyphs of {source.name} are blank. Use another source font.")
    usual = torch.stack(some).median(0).values
    found = [corners(name) if name else None for name in names]
    return torch.stack([usual if box is None else box for box in found]), torch.tensor(
        [box is not None for box in found]
    )
