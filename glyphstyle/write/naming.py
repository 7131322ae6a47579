"""The names of a derived font."""

from __future__ import annotations

import re
from hashlib import sha256

from fontTools.ttLib import TTFont

LONGEST_FAMILY = 31  # Windows cuts a family name there
# Copyright, trademark, licence and licence address: the terms that a derived font is still under.
INHERITED = {0, 7, 13, 14}
FIRST_FEATURE_NAME = 256  # GSUB refers to names from here on
WINDOWS_ENGLISH = (3, 1, 0x409)


def family_name(wanted: str, source: str) -> str:
    """`wanted`, short enough, and never the source's: installing the font must not displace that one."""
    name = " ".join("".join(c if c.isprintable() else " " for c in wanted).split())[:LONGEST_FAMILY].strip()
    if not name or name.replace(" ", "").casefold() == source.replace(" ", "").casefold():
        return f"Redrawn {name}"[:LONGEST_FAMILY].strip()
    return name


def rename(font: TTFont, family: str, style: str = "Regular") -> None:
    """Give `font` a new identity, keeping its legal notices."""
    table = font["name"]
    table.names = [r for r in table.names if r.nameID in INHERITED or r.nameID >= FIRST_FEATURE_NAME]
    plain = re.sub(r"[^A-Za-z0-9]", "", family)
    if not family.isascii() or not plain:  # a PostScript name is ASCII, and must still be unique
        plain += "G" + sha256(family.encode()).hexdigest()[:8]
    full = family if style == "Regular" else f"{family} {style}"
    names = {
        1: family,
        2: style,
        3: f"1.000;{plain}-{style}",
        4: full,
        5: "Version 1.000",
        6: f"{plain}-{style}",
    }
    for number, text in names.items():
        table.setName(text, number, *WINDOWS_ENGLISH)
    font["head"].fontRevision = 1.0
