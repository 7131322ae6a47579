"""Outlines as SVG."""

from fontTools.pens.svgPathPen import SVGPathPen

from glyphstyle.outlines.outline import Outline


def encode_svg(outline: Outline, width: int, height: int) -> bytes:
    """In black, with the outline's origin at the top left corner."""
    pen = SVGPathPen(None, lambda value: f"{round(value, 2):g}")
    Outline(outline.segments.conj()).draw(pen)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}"><path d="{pen.getCommands()}"/></svg>\n'
    ).encode()
