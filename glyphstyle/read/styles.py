"""`.gstyle` files. Every format that was ever released must stay readable here."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.interface.tensors import Style
from glyphstyle.read.files import read_tensors
from glyphstyle.read.looks import Look

SUFFIX = ".gstyle"
FORMAT = 2
KEY = "glyphstyle"  # of the description, in the file's metadata
OWN, DRAWING, PART = "engine/", "drawing/", "part/"  # start the names of tensors
BACKDROP = "backdrop"


def is_style(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def checksum(tensors: Mapping[str, Tensor]) -> int:
    crc = 0
    for name, tensor in sorted(tensors.items()):
        crc = zlib.crc32(name.encode(), crc)
        crc = zlib.crc32(tensor.detach().cpu().contiguous().flatten().view(torch.uint8).numpy().data, crc)
    return crc


def _under(tensors: Mapping[str, Tensor], prefix: str) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}


def _style(about: Mapping[str, Any], tensors: Mapping[str, Tensor]) -> Style:
    style = Style(
        _under(tensors, OWN),
        float(about["em"]),
        float(about["reach"]),
        tensors[BACKDROP] / 255 if BACKDROP in tensors else None,
        dict(about["settings"]),
        str(about["engine"]),
        int(about["engine_version"]),
        {name: float(value) for name, value in dict(about["example"]).items()},
        {chr(int(code, 16)): tensor for code, tensor in _under(tensors, DRAWING).items()},
        dict(about.get("look", {})),
        str(about.get("fit", "")),
        [
            (float(part["weight"]), _style(part, _under(tensors, f"{PART}{number}/")))
            for number, part in enumerate(about.get("parts", ()))
        ],
    )
    style.check()
    Look(**style.look)
    whole = all(
        tensor.shape[1:] == (4, 2) and (tensor.abs() < 16).all() for tensor in style.drawings.values()
    )
    measured = all(abs(value) < 1e6 for value in style.example.values()) and style.example.get("em", 1) >= 1
    if not (whole and measured and all(0 < weight <= 1 for weight, _ in style.parts)):
        raise ValueError
    return style


def read_style(path: Path) -> Style:
    tensors, metadata = read_tensors(path, "style")
    try:
        about = json.loads(metadata[KEY])
        if about["format"] <= FORMAT:
            if "crc32" in about and about["crc32"] != checksum(tensors):
                raise ValueError
            return _style(about, tensors)
    except (KeyError, TypeError, ValueError, OverflowError, RecursionError, InputError) as error:
        raise InputError(f"{path} is damaged or is not a style. Make it again, or use a copy.") from error
    raise InputError(f"{path} was made by a newer glyphstyle. Upgrade glyphstyle to use it.")
