"""Tables for a spreadsheet, such as that of the labels."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from glyphstyle.read.labels import COLUMNS, LOST, QUOTE, Label

RISKY = (*"=+-@\t\r", QUOTE)


def encode_table(rows: Iterable[Sequence[str | float]]) -> bytes:
    """CSV that a spreadsheet opens as UTF-8, and in which no cell is a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [QUOTE + cell if isinstance(cell, str) and cell.startswith(RISKY) else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig", "backslashreplace")


def encode_labels(labels: Mapping[str, Label]) -> bytes:
    """The least certain first."""
    rows = [
        (
            file,
            label.character.replace(LOST, "U+003F"),
            f"{label.confidence:.2f}",
            "yes" * (label.origin == "user"),
            label.note,
            label.character.replace(LOST, "U+003F"),
        )
        for file, label in sorted(labels.items(), key=lambda item: (round(item[1].confidence, 2), item[0]))
    ]
    return encode_table([COLUMNS, *rows])
