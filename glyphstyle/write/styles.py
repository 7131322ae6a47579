"""`.gstyle` files: one safetensors file, described by JSON in its metadata."""

import json

import torch
from torch import Tensor

from glyphstyle.interface.tensors import Style
from glyphstyle.read.styles import BACKDROP, DRAWING, FORMAT, KEY, OWN, PART, checksum
from glyphstyle.write.files import encode_tensors


def _unpacked(style: Style) -> tuple[dict[str, object], dict[str, Tensor]]:
    tensors = {OWN + name: tensor for name, tensor in style.tensors.items()}
    tensors |= {f"{DRAWING}{ord(character):04X}": tensor for character, tensor in style.drawings.items()}
    if style.backdrop is not None:
        tensors[BACKDROP] = (style.backdrop * 255).round().to(torch.uint8)
    parts = []
    for number, (weight, part) in enumerate(style.parts):
        about, own = _unpacked(part)
        parts.append(about | {"weight": weight})
        tensors |= {f"{PART}{number}/{name}": tensor for name, tensor in own.items()}
    description = {
        "engine": style.engine,
        "engine_version": style.engine_version,
        "em": float(style.em),
        "reach": float(style.reach),
        "settings": dict(style.settings),
        "example": {name: float(value) for name, value in style.example.items()},
    }
    optional = {"look": dict(style.look), "fit": style.fit, "parts": parts}
    return description | {name: value for name, value in optional.items() if value}, tensors


def encode_style(style: Style) -> bytes:
    description, tensors = _unpacked(style)
    return encode_tensors(
        tensors, {KEY: json.dumps({"format": FORMAT, "crc32": checksum(tensors)} | description)}
    )
