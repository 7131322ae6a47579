"""A blind test as one page: which glyphs did the designer draw?"""

import json
import random
from base64 import b64encode
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

from torch import Tensor

from glyphstyle.write.pictures import encode_picture

FEWEST = 6  # glyphs: two to study, and two of each kind


def encode_turing(pairs: Sequence[tuple[Tensor, Tensor]], seed: int) -> bytes:
    """`pairs` are a made and a true picture of each glyph. Only one of the two is ever shown."""

    def address(picture: Tensor) -> str:
        return "data:image/png;base64," + b64encode(encode_picture(picture, Path("glyph.png"))).decode()

    chance = random.Random(seed)
    mixed, half = chance.sample(list(pairs), len(pairs)), len(pairs) // 3
    # The true ones are at odd places until the page shuffles them.
    data = {
        "asked": [address(pair[place % 2]) for place, pair in enumerate(mixed[: 2 * half])],
        "known": [address(true) for _, true in mixed[2 * half :][:12]],
    }
    page = files(__package__).joinpath("turing.html").read_text("utf-8")
    return Template(page).substitute(data=json.dumps(data)).encode()
