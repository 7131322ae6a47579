"""Learn a font from the characters that `template` chooses, and from as many taken at random.

python benchmarks/template.py SOURCE FONT...
"""

import random
import sys
import tempfile
from pathlib import Path

import glyphstyle
from glyphstyle.quality.measures import overlap
from glyphstyle.read.charsets import charset_of
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import Font
from glyphstyle.read.grid import grid
from glyphstyle.write.fonts import cut

COUNT, TESTED, DRAWS = 56, 300, 2


def learned(source: Path, target: Font, samples: str, tested: str) -> float:
    """The mean IoU of the glyphs made for `tested` with the designer's."""
    part = source.with_name("part.otf")
    part.write_bytes(cut(target, samples, rules=False).data)
    made = read_font(glyphstyle.font_transfer(source, part, source.with_name("made.ttf"), text=tested).font)
    return float(
        overlap(*(font.draw(tested, (256, 256), *grid(256)).coverage for font in (made, target))).mean()
    )


if __name__ == "__main__":
    start, *targets = map(read_font, sys.argv[1:])
    print("| Font | Chosen | At random |\n| --- | --- | --- |")
    for font in targets:
        with tempfile.TemporaryDirectory() as folder:
            common, every = (
                [c for c in charset_of(name) if "一" <= c <= "龥" and c in font.characters]
                for name in ("gb2312-1", "gb2312")
            )
            (source := Path(folder, "source.otf")).write_bytes(cut(start, every, rules=False).data)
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
            best, *others = (f"{learned(source, font, samples, tested):.3f}" for samples in sets)
            print(f"| {font.family} | {best} | {', '.join(others)} |", flush=True)
