"""The order of mixed left-to-right and right-to-left text: Unicode's implicit rules, less bracket pairs."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

KINDS = {
    "L": "L",
    "R": "R",
    "AL": "A",
    "EN": "1",
    "AN": "2",
    "ES": "+",
    "ET": "$",
    "CS": ",",
    "NSM": "m",
    "BN": "m",
}


def levels_of(line: str) -> list[int]:
    """For each character: even runs left to right, odd right to left."""
    kinds = "".join(KINDS.get(unicodedata.bidirectional(c), " ") for c in line)
    if not {*kinds} & {"R", "A", "2"}:
        return [0] * len(line)
    base = "L" if re.match(r"[^RA]*(L|$)", kinds) else "R"
    kinds = re.sub(r"(.)m+", lambda found: found[1] * len(found[0]), base + kinds + base)
    kinds = re.sub(r"A[^LR]*", lambda found: found[0].replace("1", "2").replace("A", "R"), kinds)
    kinds = re.sub(r"(?<=2),(?=2)", "2", re.sub(r"(?<=1)[+,](?=1)", "1", kinds))
    kinds = re.sub(r"\$*1[1$]*", lambda found: "1" * len(found[0]), kinds)
    kinds = re.sub(r"L[^R]*", lambda found: found[0].replace("1", "L"), kinds)
    kinds = re.sub(r"(?<=L)[^LR12]+(?=L)", lambda found: "L" * len(found[0]), kinds)
    kinds = re.sub(r"(?<=[R12])[^LR12]+(?=[R12])", lambda found: "R" * len(found[0]), kinds)
    levels = {"L": 0 if base == "L" else 2, "R": 1, "1": 2, "2": 2}
    return [levels.get(kind, levels[base]) for kind in kinds[1:-1]]


def visual_order(levels: Sequence[int]) -> list[int]:
    """The indices of runs with these levels, from left to right."""
    order = list(range(len(levels)))
    for least in (2, 1):
        groups = groupby(order, [level >= least for level in levels].__getitem__)
        order = [index for turned, group in groups for index in list(group)[:: -1 if turned else 1]]
    return order
