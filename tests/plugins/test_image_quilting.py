from itertools import pairwise, product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from glyphstyle import Reporter
from glyphstyle.learning.loop import seeded
from glyphstyle_plugins.image_quilting.quilting import transfer
from glyphstyle_plugins.image_quilting.seams import cheapest_path


@given(st.integers(0, 2**16))
def test_the_seam_is_the_cheapest_connected_path(seed):
    error = np.random.default_rng(seed).random((5, 4), np.float32)
    paths = [p for p in product(range(4), repeat=5) if all(abs(a - b) <= 1 for a, b in pairwise(p))]
    assert tuple(cheapest_path(error)) in paths
    assert error[range(5), cheapest_path(error)].sum() == pytest.approx(
        min(error[range(5), p].sum() for p in paths)
    )


def test_overlaps_keep_a_pattern_in_step_where_the_guide_says_nothing():
    stripes = (1 + torch.arange(64) // 3 % 2).float().expand(1, 64, 64)
    with seeded(0):
        made = transfer(
            stripes,
            torch.zeros(1, 64, 64),
            torch.zeros(1, 80, 120),
            torch.ones(1, 80, 120) > 0,
            18,
            Reporter(),
        )
    assert made[..., 6:].equal(made[..., :-6]) and made[:, 1:].equal(made[:, :-1])
    assert made.mean() == 1.5
