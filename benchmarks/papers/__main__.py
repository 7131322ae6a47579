"""Repeat both papers' experiments at a small scale, and try the same changes on the shipped engines.

python -m benchmarks.papers SOURCE TARGET OTHER... [-o FOLDER]

TARGET is a serif font to learn, and the OTHER fonts pretrain an encoder. The folder keeps finished runs.
"""

import argparse
import json
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

import torch
from PIL import Image, ImageDraw, ImageFont, ImageOps

from benchmarks.papers import one_shot, shipped, tetgan, unpaired
from benchmarks.papers.common import Outcome, Setting
from glyphstyle.imaging.filters import tiled
from glyphstyle.write.pictures import encode_picture
from glyphstyle_weights import DEFAULT_FONT

TABLES: dict[str, tuple[list[str], Callable[[str, Setting], Outcome]]] = {
    "tetgan": ([*tetgan.VARIANTS], tetgan.run),
    "one-shot": ([*one_shot.VARIANTS], one_shot.run),
    "unpaired": ([*unpaired.VARIANTS], unpaired.run),
    "shipped": ([*shipped.VARIANTS], shipped.run),
}
WIDTH, LABELS = 960, 300  # pixels of a figure's glyphs and of its labels


def kept(table: str, variant: str, setting: Setting) -> dict[str, tuple[dict[str, float], Path]]:
    """The scores and the picture of each row that a run gives."""
    stem = setting.folder / "runs" / f"{table} {variant} {setting.seed}"
    if not (record := Path(f"{stem}.json")).exists():
        torch.set_num_threads(1)
        outcome = TABLES[table][1](variant, setting)
        for number, (_, glyphs) in enumerate(outcome.values()):
            Path(f"{stem} {number}.png").write_bytes(encode_picture(tiled(glyphs[None]), Path("row.png")))
        record.write_text(json.dumps({row: scores for row, (scores, _) in outcome.items()}))
    rows = json.loads(record.read_text())
    return {row: (rows[row], Path(f"{stem} {number}.png")) for number, row in enumerate(rows)}


def figure(rows: dict[str, Path], path: Path) -> None:
    strips = [ImageOps.contain(Image.open(file), (WIDTH, WIDTH)) for file in rows.values()]
    sheet, top = Image.new("RGB", (LABELS + WIDTH, sum(strip.height + 2 for strip in strips)), "white"), 0
    for label, strip in zip(rows, strips, strict=True):
        sheet.paste(strip, (LABELS, top))
        face = ImageFont.truetype(DEFAULT_FONT, 15)
        ImageDraw.Draw(sheet).text((4, top + strip.height / 2), label, "black", face, "lm")
        top += strip.height + 2
    sheet.save(path, quality=88, subsampling=0)


def spread(values: list[float]) -> str:
    digits = 1 if max(values) > 5 else 3
    return f"{fmean(values):.{digits}f} ± {(max(values) - min(values)) / 2:.{digits}f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("target")
    parser.add_argument("others", nargs="+")
    parser.add_argument("-o", "--output", type=Path, default=Path("runs/papers"))
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=[*TABLES])
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--length", type=float, default=1, help="times as many steps")
    options = parser.parse_args()
    (options.output / "runs").mkdir(parents=True, exist_ok=True)
    fonts = options.source, options.target, tuple(options.others)
    settings = [Setting(*fonts, options.output, options.length, seed) for seed in range(options.seeds)]
    with ProcessPoolExecutor(torch.get_num_threads(), get_context("spawn")) as pool:
        from benchmarks.papers.__main__ import kept  # by a name that the workers can import

        for table in options.tables:
            runs = [pool.submit(kept, table, v, setting) for setting in settings for v in TABLES[table][0]]
            scores: dict[str, list[dict[str, float]]] = {}
            pictures: dict[str, Path] = {}
            for run in runs:
                for row, (own, picture) in run.result().items():
                    pictures.setdefault(row, picture)
                    if own:
                        scores.setdefault(row, []).append(own)
            figure(pictures, options.output / f"{table}.jpg")
            names = [*dict.fromkeys(name for seeds in scores.values() for name in seeds[0])]
            print(f"\n| {table} | {' | '.join(names)} |\n|" + " --- |" * (1 + len(names)))
            for row, seeds in scores.items():
                cells = (spread([one[name] for one in seeds]) if name in seeds[0] else "" for name in names)
                print(f"| {row} | {' | '.join(cells)} |", flush=True)
