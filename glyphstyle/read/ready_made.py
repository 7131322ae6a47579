"""The styles that come with the program."""

import tomllib
from functools import cache

import torch

from glyphstyle.imaging.filters import coordinates
from glyphstyle.interface.tensors import Style
from glyphstyle.read.files import read_text
from glyphstyle_weights import FOLDER

EM, SIDE = 200, 320  # pixels, as if each had an example of this size


@cache
def ready_made() -> dict[str, Style]:
    table, styles = tomllib.loads(read_text(FOLDER / "styles.toml")), {}
    engine, version = table.pop("engine"), table.pop("version")
    outward = coordinates((48, 48)).square().mean(1, keepdim=True)
    for name, entry in table.items():
        middle, corner = (
            torch.tensor([*bytes.fromhex(code), 255.0]).view(1, 4, 1, 1) for code in entry["backdrop"].split()
        )
        styles[name] = Style(
            {},
            EM,
            entry["reach"],
            torch.lerp(middle, corner, outward).round() / 255,
            {"layers": entry["layers"]},
            engine,
            version,
            {"width": SIDE, "height": SIDE, "em": EM, "stroke": entry["stroke"]},
            fit="stretch",
        )
    return styles
