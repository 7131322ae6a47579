"""Cut the default font and the example source font from Noto Sans CJK, under new names.

python tools/make_fonts.py FOLDER_OF_NOTO_SANS_CJK_COLLECTIONS
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from glyphstyle.write.naming import rename

ROOT = Path(__file__).resolve().parent.parent
SIMPLIFIED_CHINESE = 2  # face of the collection
LATIN = [*range(0x20, 0x180), *range(0x2010, 0x2040), 0x20AC, 0x2122]


def encodable(encoding: str) -> list[int]:
    return [code for code in range(0x20, 0x10000) if chr(code).encode(encoding, "ignore")]


def cut(collection: Path, characters: list[int], family: str, style: str, path: Path) -> None:
    font = TTFont(collection, fontNumber=SIMPLIFIED_CHINESE, recalcTimestamp=False)
    options = subset.Options(hinting=False, name_IDs=["*"], prune_codepage_ranges=False, notdef_outline=True)
    options.layout_features = ["ccmp", "kern", "liga", "mark", "vert", "vrt2"]
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=characters)
    cutter.subset(font)
    rename(font, family, style)
    font.save(path)


if __name__ == "__main__":
    noto = Path(sys.argv[1])
    default = ROOT / "weights/GlyphstyleSans-Bold.otf"
    cut(noto / "NotoSansCJK-Bold.ttc", LATIN + encodable("gbk"), "Glyphstyle Sans", "Bold", default)
    text = "".join((ROOT / "examples" / name).read_text("utf-8") for name in ("samples.txt", "poem.txt"))
    wanted = [*range(0x20, 0x7F), 0x3000, *map(ord, text)]
    cut(noto / "NotoSansCJK-Regular.ttc", wanted, "Example Sans", "Regular", ROOT / "examples/source.otf")
