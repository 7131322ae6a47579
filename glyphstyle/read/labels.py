"""The table that says which character each sample shows. Users correct it, so its columns must last."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from glyphstyle.errors import InputError
from glyphstyle.read.files import read_text

COLUMNS = ("file", "character", "confidence", "checked", "note", "guess")
QUOTE = "'"  # starts a cell that a spreadsheet would otherwise run as a formula
UNCHECKED = ("", "no", "n", "false", "0")
LOST = "?"  # what a spreadsheet saves for a character that its encoding lacks


@dataclass(frozen=True)
class Label:
    character: str
    """`""` where it is not known."""
    confidence: float
    origin: Literal["name", "recognised", "user"]
    note: str = ""


def read_corrections(path: Path, encoding: str = "utf-8") -> dict[str, str]:
    """The character of each file whose row the user has changed or checked."""
    if not path.exists():
        return {}
    lines = read_text(path, encoding).lstrip()
    # A spreadsheet saves with its country's separator, which is what follows the first heading.
    if not (heading := re.match(r'"?file"?([,;\t])', lines)):
        raise InputError(f"{path} does not start with its row of headings. Restore that, or delete the file.")
    corrections, table = {}, csv.DictReader(io.StringIO(lines, ""), delimiter=heading[1], restval="")
    try:
        for row in table:
            file, character, checked, guess = (
                _text(row[name]) for name in ("file", "character", "checked", "guess")
            )
            if file and (checked.lower() not in UNCHECKED or character != guess):
                corrections[file] = _character(character, f"Line {table.line_num} of {path}")
    except (KeyError, csv.Error) as error:
        raise InputError(f"{path} has lost a column or is damaged. Restore it, or delete it.") from error
    return corrections


def _text(cell: str) -> str:
    cell = unicodedata.normalize("NFC", cell.strip())
    return cell.removeprefix(QUOTE) or cell


def _character(cell: str, place: str) -> str:
    if cell and not cell.strip(LOST):
        raise InputError(
            f"{place} has lost its character. Write it again and save as UTF-8; '?' itself is U+003F."
        )
    if match := re.fullmatch(r"[Uu]\+(10[0-9A-Fa-f]{4}|[0-9A-Fa-f]{4,5})", cell):
        cell = chr(int(match[1], 16))
    if len(cell) > 1 or (cell and unicodedata.category(cell) in ("Cc", "Cs", "Zs")):
        raise InputError(
            f"{place} has '{cell}' as a character. Write one, or its code as in U+4E07, or nothing."
        )
    return cell
