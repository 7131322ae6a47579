"""The names of a derived font."""

import re
from collections.abc import Sequence
from hashlib import sha256

from fontTools.ttLib import TTFont

LONGEST_FAMILY = 31  # Windows cuts a family name there
# Copyright, trademark, licence and licence address: the terms that a derived font is still under.
INHERITED = {0, 7, 13, 14}
CREDITS = {8, 9, 10, 11, 12}
FIRST_FEATURE_NAME = 256  # GSUB refers to names from here on
WINDOWS_ENGLISH = (3, 1, 0x409)


def reserved_names(notices: str) -> list[str]:
    """Those that a font's copyright or licence keeps from derived fonts, as the Open Font License allows."""
    clauses = re.findall(r"with Reserved Font Names?:? +([^.\n]+)", notices, re.IGNORECASE)
    return [
        name for clause in clauses for name in re.findall(r"\w[\w -]*\w", re.sub(r"\band\b", ",", clause))
    ]


def family_name(wanted: str, source: str, reserved: Sequence[str] = ()) -> str:
    """`wanted`, short enough, and never the source's: installing the font must not displace that one."""
    for word in reserved:
        wanted = re.sub(rf"(?<![a-z]){re.escape(word)}(?![a-z])", " ", wanted, flags=re.IGNORECASE)
    name = " ".join("".join(c if c.isprintable() else " " for c in wanted).split())[:LONGEST_FAMILY].strip()
    if not name or name.replace(" ", "").casefold() == source.replace(" ", "").casefold():
        return f"Redrawn {name}"[:LONGEST_FAMILY].strip()
    return name


def rename(font: TTFont, family: str, style: str = "Regular", afresh: bool = True) -> None:
    """Give `font` a new identity, keeping its legal notices and, unless `afresh`, its version and credits."""
    table, kept = font["name"], INHERITED if afresh else INHERITED | CREDITS
    table.names = [r for r in table.names if r.nameID in kept or r.nameID >= FIRST_FEATURE_NAME]
    for record in [r for r in table.names if r.platformID != WINDOWS_ENGLISH[0]]:
        table.names.remove(record)
        if not table.getName(record.nameID, *WINDOWS_ENGLISH):
            table.setName(record.toUnicode("replace"), record.nameID, *WINDOWS_ENGLISH)
    plain = re.sub(r"[^A-Za-z0-9]", "", family)
    if not family.isascii() or not plain:  # a PostScript name is ASCII, and must still be unique
        plain += "G" + sha256(family.encode()).hexdigest()[:8]
    full = family if style == "Regular" else f"{family} {style}"
    plain += "-" + re.sub(r"[^A-Za-z0-9]", "", style)
    if afresh:
        font["head"].fontRevision = 1.0
    version = f"{font['head'].fontRevision:.3f}"
    names = {1: family, 2: style, 3: f"{version};{plain}", 4: full, 5: f"Version {version}", 6: plain}
    for number, text in names.items():
        table.setName(text, number, *WINDOWS_ENGLISH)
    if "CFF " in font:
        table = font["CFF "].cff
        top = table.topDictIndex[0]
        table.fontNames, top.FamilyName, top.FullName = [plain], plain.partition("-")[0], plain
