"""AngelCode's BMFont description of an atlas, as text and as XML. Lengths are in pixels."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

Row = Mapping[str, int | str]
LISTS = ("padding", "spacing")  # the only text that goes without quotes


@dataclass(frozen=True)
class Description:
    info: Row
    common: Row
    pages: Sequence[Row]
    chars: Sequence[Row]
    kernings: Sequence[Row]

    def as_text(self) -> bytes:
        def line(tag: str, row: Row) -> str:
            quoted = {k: v if isinstance(v, int) or k in LISTS else f'"{plain(v)}"' for k, v in row.items()}
            return " ".join([tag, *(f"{key}={value}" for key, value in quoted.items())]) + "\n"

        lines = [
            line("info", self.info),
            line("common", self.common),
            *(line("page", row) for row in self.pages),
        ]
        for tag, rows in ("char", self.chars), ("kerning", self.kernings):
            lines += [line(f"{tag}s", {"count": len(rows)}), *(line(tag, row) for row in rows)] * bool(rows)
        return "".join(lines).encode()

    def as_xml(self) -> bytes:
        def add(parent: ElementTree.Element, tag: str, row: Row) -> ElementTree.Element:
            return ElementTree.SubElement(parent, tag, {key: plain(str(value)) for key, value in row.items()})

        root = ElementTree.Element("font")
        add(root, "info", self.info)
        add(root, "common", self.common)
        for tag, rows in ("page", self.pages), ("char", self.chars), ("kerning", self.kernings):
            if rows:
                group = add(root, f"{tag}s", {} if tag == "page" else {"count": len(rows)})
                for row in rows:
                    add(group, tag, row)
        ElementTree.indent(root)
        return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))


def plain(text: str) -> str:
    """The text format cannot escape a quote or a line break."""
    return re.sub(r'["\x00-\x1f]', "_", text)
