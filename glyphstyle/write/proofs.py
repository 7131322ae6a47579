"""The page that shows a font, with both fonts and all its code inside it."""

import json
from base64 import b64encode
from collections.abc import Collection, Mapping, Sequence
from importlib.resources import files
from string import Template

from glyphstyle.quality.strokes import Verdict
from glyphstyle.read.fonts import Font
from glyphstyle.read.text import visible


def encode_proof(
    font: Font,
    source: Font,
    characters: Sequence[str],
    verdicts: Mapping[str, Verdict],
    drawn: Collection[str],
    command: str,
) -> bytes:
    """`command` is the one that made `font`, if that is known."""
    drawn, made = set(drawn), "made" if command else "checked"

    def row(character: str) -> list[object]:
        start = [ord(character), int(character in source.characters)]
        if (verdict := verdicts.get(character)) is None:
            return [*start, "drawn" if character in drawn else "unchanged" if command else "unchecked"]
        if not verdict.doubtful:
            return [*start, made]
        return [*start, "doubtful", verdict.fault, round(verdict.x, 2), round(verdict.y, 2)]

    order = sorted(
        visible("".join(characters)), key=lambda c: -verdicts[c].doubt if c in verdicts else c in drawn
    )
    data = {
        "family": font.family,
        "command": command,
        "glyphs": [*map(row, order)],
        "spaces": "".join(sorted(font.characters - set(order))),
    }
    parts = {
        kind: files(__package__).joinpath(f"proof.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    }
    fonts = {"font": b64encode(font.data).decode(), "source": b64encode(source.data).decode()}
    # With no "<" in it, nothing that a user typed can end the element that holds it.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return Template(parts["html"]).substitute(parts | fonts, data=text).encode()
