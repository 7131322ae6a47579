"""`.gstyle` files. Every format that was ever released must stay readable here."""

from __future__ import annotations

import json
from pathlib import Path

from glyphstyle.errors import InputError
from glyphstyle.interface.tensors import Style
from glyphstyle.read.files import read_tensors

SUFFIX = ".gstyle"
FORMAT = 1
KEY = "glyphstyle"  # of the description, in the file's metadata
OWN = "engine/"  # starts the names of the engine's tensors
DRAWING = "drawing/"  # likewise of the user's glyphs, before a code point in hex
BACKDROP = "backdrop"


def is_style(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def read_style(path: Path) -> Style:
    tensors, metadata = read_tensors(path, "style")
    try:
        about = json.loads(metadata[KEY])
        if about["format"] > FORMAT:
            raise InputError(f"{path} was made by a newer glyphstyle. Upgrade glyphstyle to use it.")
        style = Style(
            {name.removeprefix(OWN): tensor for name, tensor in tensors.items() if name.startswith(OWN)},
            float(about["em"]),
            float(about["reach"]),
            tensors[BACKDROP] / 255 if BACKDROP in tensors else None,
            dict(about["settings"]),
            str(about["engine"]),
            int(about["engine_version"]),
            {name: float(value) for name, value in dict(about["example"]).items()},
            {chr(int(n.removeprefix(DRAWING), 16)): t for n, t in tensors.items() if n.startswith(DRAWING)},
        )
        whole = all(t.shape[1:] == (4, 2) and (t.abs() < 16).all() for t in style.drawings.values())
        if not (style.em > 0 and style.reach >= 0 and whole):
            raise ValueError
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged or is not a style. Make it again, or use a copy.") from error
    return style
