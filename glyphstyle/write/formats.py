"""The built-in font formats, registered as a plugin's would be."""

from __future__ import annotations

import io

from glyphstyle.interface.hooks import FontFormat, hookimpl


def _woff2(truetype: bytes) -> bytes:
    from fontTools.ttLib import woff2  # not needed to start the command line

    file = io.BytesIO()
    woff2.compress(io.BytesIO(truetype), file)
    return file.getvalue()


@hookimpl
def glyphstyle_font_formats() -> list[FontFormat]:
    return [FontFormat(".ttf", bytes), FontFormat(".woff2", _woff2)]
