"""`mix`: a style between others, or one style with its adjustments saved."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

import torch

from glyphstyle.errors import InputError
from glyphstyle.imaging.filters import resize, scaled, size_of
from glyphstyle.interface.context import Reporter
from glyphstyle.interface.tensors import Style
from glyphstyle.jobs.engines import make_context
from glyphstyle.jobs.learn_style import PREVIEW_TEXT, StyleFiles, style_files
from glyphstyle.jobs.lettering import swatch
from glyphstyle.jobs.open_style import open_style
from glyphstyle.jobs.painter import Painter
from glyphstyle.read.looks import Look, read_background, with_background
from glyphstyle.write.files import write_files
from glyphstyle.write.pictures import encode_picture
from glyphstyle.write.styles import encode_style

MOST_STYLES = 64
STEPS, CELL = 5, 200  # blends along a side of the contact sheet, and the pixels of each
LARGEST_BACKDROP = 4_000_000  # pixels


def mix(
    styles: str | Path | Sequence[str | Path | tuple[str | Path, float]],
    output: str | Path | None = None,
    *,
    background: str | Path = "keep",
    hue: float = 0,
    saturation: float = 1,
    brightness: float = 1,
    effect_scale: float = 1,
    texture: float = 1,
    engine: str | None = None,
    weights: str | Path | None = None,
    force: bool = False,
    seed: int = 0,
    device: str = "auto",
    reporter: Reporter | None = None,
) -> StyleFiles:
    """Blend `styles`, each perhaps with a weight as in `gold:2` or `("gold", 2)`, and save the result.

    Its preview has under it, for two or four styles, a contact sheet of the blends between them.
    """
    given = [_weighted(one) for one in ([styles] if isinstance(styles, str | Path) else styles)]
    if not 0 < len(given) <= MOST_STYLES:
        raise InputError(f"Cannot mix {len(given)} styles. Give from 1 to {MOST_STYLES}.")
    if not (min(shares := [weight for _, weight in given]) >= 0 and 0 < sum(shares) < math.inf):
        raise InputError("The weights do not add up to a blend. Give none below 0, and one above.")
    look = Look(hue, saturation, brightness, effect_scale, texture)
    context = make_context(device, seed, reporter)
    if (behind := read_background(background)) is not None:
        behind = resize(
            behind, scaled(size_of(behind), min(1, (LARGEST_BACKDROP / behind[0, 0].numel()) ** 0.5))
        )
    name = "-".join(Path(one).stem for one, _ in given[:4])
    files = style_files(output, name, [Path(background), *(Path(one) for one, _ in given)], force)
    parts = [open_style(one, context, engine, weights).style for one, _ in given]

    def painter(shares: Sequence[float]) -> Painter:
        return Painter(with_background(look.on(_mixed(parts, shares)), behind), context, name)

    result = painter(shares)
    panels = [swatch(result, PREVIEW_TEXT, (2 * CELL, STEPS * CELL), 1.2 * CELL)]
    if len(parts) in (2, 4):
        across = torch.linspace(0, 1, STEPS).tolist()
        for y in context.reporter.track(across if len(parts) == 4 else [0.0], "Drawing the blends"):
            blends = ([(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y][: len(parts)] for x in across)
            panels.append(
                torch.cat([swatch(painter(one), "永", (CELL, CELL), 0.7 * CELL) for one in blends], 3)
            )
    write_files(
        [
            (files.style, encode_style(result.style)),
            (files.preview, encode_picture(torch.cat(panels, 2), files.preview)),
        ]
    )
    return files


def _weighted(given: str | Path | tuple[str | Path, float]) -> tuple[str | Path, float]:
    if isinstance(given, tuple):
        return given
    match = re.fullmatch(r"(.+):(-?\d*\.?\d+)", str(given))
    return (match[1], float(match[2])) if match and not Path(given).exists() else (given, 1)


def _mixed(styles: Sequence[Style], weights: Sequence[float]) -> Style:
    parts = [(weight / sum(weights), style) for weight, style in zip(weights, styles, strict=True) if weight]
    if len(parts) == 1:
        return parts[0][1]
    example = {
        key: sum(w * style.example[key] for w, style in parts) for key in ("width", "height", "em", "stroke")
    }
    return Style({}, max(style.em for _, style in parts), example=example, parts=parts)
