"""Use each font as the source, as the samples, to extend and under an effect, and check the results.

python benchmarks/survey.py FONT_OR_FOLDER...

It takes one font of each family. Learning is cut short, because this is about reading and writing.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import glyphstyle
from glyphstyle.read import samples
from glyphstyle.read.font_files import SUFFIXES, read_font
from glyphstyle.read.fonts import Font
from glyphstyle.read.grid import grid
from glyphstyle_plugins.unpaired_font_transfer import tuning
from glyphstyle_weights import DEFAULT_FONT

ROOT = Path(__file__).resolve().parent.parent
LETTERFORM = ROOT / "tests/styles/unpaired-font-transfer-2.gstyle"
TRIED, RARE = "Ag.é1永国あ한。", "Bh龘饕"


def sound(path: Path) -> bool:
    return subprocess.run([sys.executable, "-m", "ots", path], capture_output=True).returncode == 0


def kept(made: Font, font: Font, text: str, least: float) -> bool:
    a, b = (
        one.rasterize([one.alone(one.glyph_id(c)) for c in text], (128, 128), *grid(128)).flatten(1)
        for one in (made, font)
    )
    return bool((a.minimum(b).sum(1) > least * a.maximum(b).sum(1)).all())


def faults(path: Path, font: Font, folder: Path) -> list[str]:
    own = "".join(c for c in TRIED if font.draws(c))
    own = own or "".join(sorted(font.drawn)[-3:])

    def as_source() -> bool:
        made = glyphstyle.font_transfer(path, LETTERFORM, folder / "source.ttf", text=own)
        return sound(made.font) and len(made.unchanged) < 2 and kept(read_font(made.font), font, own[0], 0.1)

    def as_samples() -> bool:
        made = glyphstyle.font_transfer(DEFAULT_FONT, path, folder / "a.otf", text=own + RARE, effort="quick")
        return sound(made.font) and kept(read_font(made.font), font, own, 0.9)

    def extended() -> bool:
        if font.instanced or set(RARE) <= font.characters:
            return True
        output = folder / ("a.otf" if font.cubic else "a.ttf")
        made = glyphstyle.font_transfer(DEFAULT_FONT, path, output, text=RARE, extend=True, effort="quick")
        return (sound(made.font) or not sound(path)) and kept(read_font(made.font), font, own, 0.999)

    def coloured() -> bool:
        return sound(glyphstyle.color_font("pixel", folder / "colour.ttf", font=path, text=own, size=16).font)

    def fault(use: Callable[[], bool]) -> str:
        try:
            return "" if use() else f"{use.__name__}: wrong result"
        except Exception as error:
            return f"{use.__name__}: {error!r}"

    return [*filter(None, map(fault, (as_source, as_samples, extended, coloured)))]


if __name__ == "__main__":
    found = [file for name in sys.argv[1:] for file in [Path(name), *sorted(Path(name).rglob("*"))]]
    families, failed = set(), 0
    with patch.dict(tuning.STEPS, quick=1), patch.object(samples, "MOST_TAUGHT", 7):
        for file in (file for file in found if file.suffix.lower() in SUFFIXES and file.is_file()):
            try:
                face = read_font(file)
            except glyphstyle.InputError as refusal:
                print(f"Refused: {refusal}", flush=True)
                continue
            if (family := face.face.get_name(16) or face.family) not in families:
                families.add(family)
                with tempfile.TemporaryDirectory() as name:
                    lines = faults(file, face, Path(name))
                failed += bool(lines)
                print(f"{file}:", *lines or ["right"], sep="\n  " if lines else " ", flush=True)
    print(f"{len(families) - failed} of {len(families)} families are right.")
