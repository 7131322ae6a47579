"""The built-in font formats, registered as a plugin's would be. Their code is imported when it is used."""

import io
import pkgutil
from collections.abc import Callable, Mapping

lazy from fontTools.ttLib import woff2

from glyphstyle.interface.hooks import FontFormat, hookimpl


def _woff2(font: bytes) -> bytes:
    woff2.compress(io.BytesIO(font), file := io.BytesIO())
    return file.getvalue()


def _folder(encoder: str) -> Callable[[bytes], Mapping[str, bytes]]:
    return lambda font: pkgutil.resolve_name(f"glyphstyle.write.{encoder}")(font)


@hookimpl
def glyphstyle_font_formats() -> list[FontFormat]:
    return [
        FontFormat(".ttf", bytes),
        FontFormat(".otf", bytes, cubic=True),
        FontFormat(".woff2", _woff2),
        FontFormat(".ufo", _folder("ufo:encode_ufo"), cubic=True, folder=True),
        FontFormat(".png", _folder("glyph_pictures:encode_pngs"), cubic=True, folder=True),
        FontFormat(".svg", _folder("glyph_pictures:encode_svgs"), cubic=True, folder=True),
    ]
