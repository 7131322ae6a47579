"""`.gstyle` files: one safetensors file, described by JSON in its metadata."""

from __future__ import annotations

import json

import torch

from glyphstyle.interface.tensors import Style
from glyphstyle.read.styles import BACKDROP, DRAWING, FORMAT, KEY, OWN
from glyphstyle.write.files import encode_tensors


def encode_style(style: Style) -> bytes:
    tensors = {OWN + name: tensor for name, tensor in style.tensors.items()}
    tensors |= {f"{DRAWING}{ord(character):04X}": tensor for character, tensor in style.drawings.items()}
    if style.backdrop is not None:
        tensors[BACKDROP] = (style.backdrop * 255).round().to(torch.uint8)
    description = {
        "format": FORMAT,
        "engine": style.engine,
        "engine_version": style.engine_version,
        "em": float(style.em),
        "reach": float(style.reach),
        "settings": dict(style.settings),
        "example": {name: float(value) for name, value in style.example.items()},
    }
    return encode_tensors(tensors, {KEY: json.dumps(description)})
