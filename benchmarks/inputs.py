"""Write what `speed.py` works on to a folder."""

import random
import shutil
import sys
from pathlib import Path

from PIL import Image

import glyphstyle
from glyphstyle.read.charsets import charset_of
from glyphstyle.read.fonts import default_font
from glyphstyle.write.files import write_file
from glyphstyle.write.fonts import cut
from glyphstyle.write.pictures import encode_picture
from glyphstyle_weights import DEFAULT_FONT

ROOT = Path(__file__).resolve().parent.parent

if __name__ == "__main__":
    folder, font = Path(sys.argv[1]), default_font()
    shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
    shutil.copy(DEFAULT_FONT, folder / "sans.otf")
    shutil.copy(ROOT / "tests/styles/unpaired-font-transfer-3.gstyle", folder / "hand.gstyle")
    common = random.Random(0).sample([c for c in charset_of("gb2312-1") if "一" <= c <= "龥"], 3755)
    for count in 100, 1000, 3755:
        (folder / f"{count}.txt").write_text("".join(common[:count]), "utf-8")
        write_file(folder / f"{count}.otf", cut(font, common[:count], rules=False).data)
    for count in 20, 200:
        for character in common[-count:]:
            light = font.draw(character, (256, 256), 200, (128, 204), (-0.03, -0.05)).coverage
            write_file(path := folder / str(count) / f"{character}.png", encode_picture(1 - light, path))
    (folder / "large").mkdir()
    for name in "gold.png", "neon.png":
        picture = Image.open(folder / name)
        picture.resize((side := round(picture.width * 10**0.5), side)).save(folder / "large" / name)
    for number in range(10):
        write_file(folder / "ten" / f"{number}.png", (folder / "gold.png").read_bytes())
    for name in (
        "gold",
        "flame",
    ):  # which also compiles the inner loops, as the first use of an installation does
        glyphstyle.learn_style(folder / f"{name}.png", folder / f"{name}.gstyle")
    glyphstyle.font_transfer(DEFAULT_FONT, folder / "hand.gstyle", folder / "first.ttf", text="永A")
