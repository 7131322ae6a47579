"""Pictures, in the format that their name asks for."""

import io
from pathlib import Path

import torch
from PIL import Image
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.interface.tensors import Painted

FORMATS = {".png": "PNG", ".webp": "WEBP", ".jpg": "JPEG", ".jpeg": "JPEG", ".tif": "TIFF", ".tiff": "TIFF"}
LONGEST_SIDES = {"WEBP": 16383, "JPEG": 65500}


def picture_format(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise InputError(
            f"Cannot tell what kind of picture {path} is. End it in one of: {', '.join(FORMATS)}."
        )
    return FORMATS[path.suffix.lower()]


def encode_picture(picture: Tensor, path: Path) -> bytes:
    """The file `path` for grey or RGB `[1, C, H, W]`, or for premultiplied RGBA `[1, 4, H, W]`."""
    kind = picture_format(path)
    if picture.shape[1] == 4:
        opaque = bool(picture[:, 3].min() > 0.998)
        picture = picture[:, :3] if opaque else Painted.from_premultiplied(picture).rgba
        if kind == "JPEG" and not opaque:
            raise InputError(
                f"{path} cannot hold transparency. Write a PNG, or choose a --background colour."
            )
    if max(picture.shape) > LONGEST_SIDES.get(kind, 2**31):
        raise InputError(
            f"{path} would be longer than the format's {LONGEST_SIDES[kind]} pixels. Write a PNG."
        )
    pixels = (picture[0].clamp(0, 1) * 255).round().to(torch.uint8).permute(1, 2, 0).squeeze(2)
    file = io.BytesIO()
    options = {
        "JPEG": {"quality": 95, "subsampling": 0},
        "WEBP": {"quality": 95},
        "PNG": {"compress_level": 3},
    }
    Image.fromarray(pixels.numpy()).save(file, kind, **options.get(kind, {}))
    return file.getvalue()
