"""Which characters teach most: those that together show the components and strokes of the rest."""

import heapq
from itertools import product

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.quality.measures import stroke_directions

SIDE, CELLS = 64, 12  # pixels of a glyph, and cells in which it is compared
WHOLE, FIRST, LAST, THIRDS = slice(1, 11), slice(1, 5), slice(5, 11), (slice(1, 5), slice(4, 8), slice(7, 11))
# Where radicals and their partners stand, and then single strokes.
PARTS = [(WHOLE, FIRST), (WHOLE, LAST), (FIRST, WHOLE), (LAST, WHOLE), *product(THIRDS, THIRDS)]
RADICAL = 3  # how much more a component counts than a stroke
SHARPNESS = 3  # a part half as alike teaches an eighth as much
JUDGES = 700  # glyphs that stand for all that are to be made


def most_teaching(candidates: Tensor, have: int, count: int) -> list[int]:
    """`count` rows of `candidates` `[N, 1, SIDE, SIDE]`, best first. The first `have` are drawn already."""
    runs = torch.cat(
        [F.adaptive_avg_pool2d(stroke_directions(part), CELLS) for part in candidates.split(256)]
    )
    judges = torch.linspace(have, len(runs) - 1, min(JUDGES, len(runs) - have)).long()
    taught = []
    for rows, columns in PARTS:
        parts = runs[..., rows, columns].flatten(1)
        parts = F.normalize(parts - parts.mean(0))
        weight = RADICAL if WHOLE in (rows, columns) else 1
        taught.append((parts @ parts[judges].T).clamp_(0, 1).pow_(SHARPNESS).mul_(weight).half())
    lessons = torch.cat(taught, 1)
    lessons.view(len(runs), len(PARTS), -1)[judges, :, torch.arange(len(judges))] = 0  # none gains by itself
    known = F.pad(lessons[:have], [0, 0, 0, 1]).amax(0).float()
    # A character's gain only falls as others are chosen, so most never need to be measured again.
    gains, chosen = [(-torch.inf, row) for row in range(have, len(runs))], list[int]()
    while gains and len(chosen) < count:
        _, row = heapq.heappop(gains)
        loss = -float((lessons[row] - known).clamp_min_(0).sum())
        if gains and loss > gains[0][0]:
            heapq.heappush(gains, (loss, row))
        else:
            chosen.append(row)
            known = known.maximum(lessons[row])
    return chosen
