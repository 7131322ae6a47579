import torch
from support import drawn

from glyphstyle.quality.strokes import is_sound


def test_weight_passes_and_wrecks_fail():
    source = drawn("霜", bolder=-0.03)
    third = source * (torch.arange(192) < 70)
    trials = [drawn("霜", bolder=-0.06), drawn("霜"), 0 * source, drawn("霜", bolder=0.12), third]
    assert is_sound(torch.cat(trials), source.expand(5, -1, -1, -1)).tolist() == [
        True,
        True,
        False,
        False,
        False,
    ]
