"""Learn a font from the characters that `template` chooses, and from as many taken at random.

python benchmarks/template.py SOURCE FONT...
"""

import random
import sys
import tempfile
from pathlib import Path

import glyphstyle
from glyphstyle.read.charsets import charset_of
from glyphstyle.read.font_files import read_font

COUNT, TESTED, DRAWS = 56, 200, 2


if __name__ == "__main__":
    source, *targets = sys.argv[1:]
    print("| Font | Chosen | At random |\n| --- | --- | --- |")
    for target in targets:
        font = read_font(target)
        common, every = (
            [c for c in charset_of(name) if "一" <= c <= "龥" and c in font.characters]
            for name in ("gb2312-1", "gb2312")
        )
        with tempfile.TemporaryDirectory() as folder:
            chosen = glyphstyle.template(
                Path(folder, "sheet.pdf"), font=source, text="".join(common), count=COUNT
            )
            sets = [
                chosen.characters,
                *("".join(random.Random(seed).sample(common, COUNT)) for seed in range(DRAWS)),
            ]
            tested = "".join(
                random.Random(DRAWS).sample([c for c in every if c not in "".join(sets)], TESTED)
            )
            found = [
                glyphstyle.evaluate(
                    target, Path(folder, "sheet.png"), source=source, samples=one, text=tested
                )
                for one in sets
            ]
        best, *others = (f"{one.scores['iou']:.3f}" for one in found)
        print(f"| {font.family} | {best} | {', '.join(others)} |", flush=True)
