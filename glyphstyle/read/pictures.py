"""Pictures, as they look: upright, in sRGB, whatever their depth and colour model."""

from __future__ import annotations

import io
import warnings
from pathlib import Path

import cv2
import numpy as np
import torch
from PIL import Image, ImageCms, ImageOps
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.interface.tensors import Painted
from glyphstyle.read.files import read_bytes

SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp", ".gif"}
MOST_PIXELS = 40_000_000
LEAST_CONTRAST = 0.08  # between ink and paper; less is a blank page with its grain


def read_picture(path: Path) -> Painted:
    data = read_bytes(path)
    too_large = f"{path} has more than {MOST_PIXELS:,} pixels. Scale it down."
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data))
            if image.width * image.height > MOST_PIXELS:
                raise InputError(too_large)
            pixels = np.array(_srgb(ImageOps.exif_transpose(image)))
    except Image.DecompressionBombError as error:
        raise InputError(too_large) from error
    except (OSError, ValueError, SyntaxError, ImageCms.PyCMSError) as error:
        raise InputError(
            f"{path} is damaged or is not a picture. Use a whole PNG, JPEG, WebP, TIFF, BMP or GIF file."
        ) from error
    return Painted(torch.from_numpy(pixels).permute(2, 0, 1)[None].contiguous() / 255)


def _srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):  # Pillow clips 16-bit grey instead of scaling it
        image = Image.fromarray((np.asarray(image) / 257).round().clip(0, 255).astype(np.uint8))
    rgba = image.convert("RGBA")
    if profile:
        own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        mode = {"CMYK": "CMYK", "GRAY": "L"}.get(own.profile.xcolor_space.strip(), "RGB")
        colours = ImageCms.profileToProfile(
            image.convert(mode), own, ImageCms.createProfile("sRGB"), outputMode="RGB"
        )
        assert colours is not None  # only an in-place conversion returns None
        colours.putalpha(rgba.getchannel("A"))
        return colours
    return rgba


def ink_of(picture: Painted) -> Tensor:
    """Coverage `[1, 1, H, W]` of a plain shape: dark on light, light on dark, or cut out in alpha."""
    rgba = picture.rgba[0].numpy()
    alpha, tone = rgba[3], rgba[:3].mean(0)
    if alpha.min() < 0.5 < alpha.max():
        solid = tone[alpha > 0.5]
        if np.ptp(np.percentile(solid, [2, 98])) < 0.5 or len(solid) < 0.7 * alpha.size:
            return picture.rgba[:, 3:].clone()
    tone = np.where(alpha > 0.5, tone, np.median(tone[alpha >= alpha.max() / 2]))
    cut, _ = cv2.threshold((tone * 255).round().astype(np.uint8), 0, 255, cv2.THRESH_OTSU)
    light = tone * 255 > cut + 0.5
    if light.all() or not light.any():
        return torch.zeros_like(picture.rgba[:, 3:])
    # The paper is what surrounds the shape. Tight crops have ink on the rim too, so the whole has a say.
    rim = np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]])
    inked = ~light if 2 * rim.mean() + light.mean() > 1.5 else light
    paper = np.median(tone[~inked])
    strength = np.abs(tone[inked] - paper)
    if strength.mean() < LEAST_CONTRAST:
        return torch.zeros_like(picture.rgba[:, 3:])
    full = np.percentile(strength, 75) * np.sign(tone[inked].mean() - paper)
    return torch.from_numpy(((tone - paper) / full).clip(0, 1).astype(np.float32))[None, None]


def read_shape(path: Path) -> Tensor:
    """The coverage of a mask, a logo or a drawn glyph."""
    coverage = ink_of(read_picture(path))
    if coverage.max() <= 0.5:
        raise InputError(f"{path} is blank. Use a picture of a dark shape on light, or a light one on dark.")
    return coverage


def pictures_in(folder: Path, nested: bool = False) -> list[Path]:
    """The picture files of `folder`, in order, less hidden ones."""
    found = [
        path
        for path in sorted(folder.glob("**/*" if nested else "*"))
        if path.suffix.lower() in SUFFIXES
        and path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    if not found:
        raise InputError(f"{folder} holds no pictures. Put PNG, JPEG, WebP, TIFF, BMP or GIF files in it.")
    return found
