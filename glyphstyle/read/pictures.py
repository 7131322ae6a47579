"""Pictures, as they look: upright, in sRGB, whatever their depth and colour model."""

import io
import os
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from PIL import Image, ImageCms, ImageOps, ImageSequence
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.imaging.filters import rim_of
from glyphstyle.interface.tensors import Painted
from glyphstyle.read.distance_pictures import ink_of
from glyphstyle.read.files import read_bytes

SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp", ".gif"}
FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "BMP", "GIF")
MOST_PIXELS = 40_000_000
MOST_PAGE_PIXELS = 160_000_000  # of a scan or a photo, which is made smaller at once
LEAST_CONTRAST = 0.08  # between ink and paper; less is a blank page with its grain


def read_images(path: Path, most: int = MOST_PIXELS) -> Iterator[Image.Image]:
    """In RGBA: the one picture, or each page of a TIFF."""
    data = read_bytes(path)
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=FORMATS)
        for page in ImageSequence.Iterator(image) if image.format == "TIFF" else [image]:
            if page.width * page.height > most:
                raise Image.DecompressionBombError
            with warnings.catch_warnings(action="ignore"):
                upright = _srgb(ImageOps.exif_transpose(page))
            yield upright
    except Image.DecompressionBombError as error:
        raise InputError(f"{path} has more than {most:,} pixels. Scale it down.") from error
    except MemoryError:
        raise
    except Exception as error:  # Pillow raises whatever its decoders run into
        raise InputError(
            f"{path} is damaged or is not a picture. Use a whole PNG, JPEG, WebP, TIFF, BMP or GIF file."
        ) from error


def read_picture(path: Path) -> Painted:
    return Painted(
        torch.from_numpy(np.array(next(read_images(path)))).permute(2, 0, 1)[None].contiguous() / 255
    )


def _srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):  # Pillow clips 16-bit grey instead of scaling it
        deep, clear = np.asarray(image), image.info.get("transparency")
        image = Image.fromarray((deep / 257).round().clip(0, 255).astype(np.uint8))
        if clear is not None:
            image.putalpha(Image.fromarray(deep != clear))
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


@dataclass(frozen=True)
class Ink:
    coverage: Tensor
    """`[1, 1, H, W]`."""
    dark: bool | None
    """Whether it is darker than its paper; None for a shape cut out in alpha."""


def read_ink(path: Path, dark: bool | None = None) -> Ink:
    """A mask, a logo or a drawn glyph. Unless `dark` names the ink, the paper is what surrounds it."""
    picture = read_picture(path).rgba
    if (red := ink_of(picture)) is not None:
        return Ink(red, False)
    alpha, tone = picture[0, 3].numpy(), picture[0, :3].mean(0).numpy()
    solid = tone[alpha >= alpha.max() / 2]
    # A page with transparent corners is not a cut-out.
    if len(solid) < alpha.size and (
        len(solid) < 0.7 * alpha.size or np.ptp(np.percentile(solid, [2, 98])) < 0.5
    ):
        return Ink(picture[:, 3:] / float(alpha.max()), None)
    tone = np.where(alpha > 0.5, tone, np.median(solid))
    cut, _ = cv2.threshold((tone * 255).round().astype(np.uint8), 0, 255, cv2.THRESH_OTSU)
    light = tone * 255 > cut + 0.5
    if light.all() or not light.any() or tone[light].mean() - tone[~light].mean() < LEAST_CONTRAST:
        raise InputError(f"{path} is blank. Use a picture of a dark shape on light, or a light one on dark.")
    if dark is None:  # tight crops have ink on the rim too, so the whole picture has a say
        dark = bool(2 * float(rim_of(torch.from_numpy(light)).float().mean()) + light.mean() > 1.5)
    inked = light != dark
    paper, full = np.median(tone[~inked]), np.percentile(tone[inked], 25 if dark else 75)
    coverage = ((tone - paper) / (full - paper)).clip(0, 1).astype(np.float32)
    return Ink(torch.from_numpy(coverage)[None, None], dark)


def pictures_in(
    folder: Path, nested: bool = False, also: Collection[str] = (), most: int = 1_000_000
) -> list[Path]:
    """The picture files of `folder`, and those with a suffix in `also`, in order, less hidden ones."""
    found, suffixes = list[Path](), {*SUFFIXES, *also}
    for place, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if nested and not name.startswith(".")]
        own = [name for name in names if name[name.rfind(".") :].lower() in suffixes and name[0] != "."]
        if len(found) + len(own) > most:
            raise InputError(f"{folder} holds over {most:,} pictures. Keep fewer in it.")
        found += [path for name in own if (path := Path(place, name)).is_file()]
    if not found:
        raise InputError(f"{folder} holds no pictures. Put PNG, JPEG, WebP, TIFF, BMP or GIF files in it.")
    return sorted(found)
