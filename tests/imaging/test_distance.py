import torch
from hypothesis import given
from hypothesis import strategies as st

from glyphstyle.imaging.distance import signed_distance
from glyphstyle.imaging.filters import coordinates


@given(st.floats(6, 28))
def test_distance_to_a_circle(radius):
    exact = radius - torch.hypot(*(32 * coordinates((64, 64))).chunk(2, 1))
    error = (signed_distance((exact + 0.5).clamp(0, 1)) - exact).abs()
    assert error.mean() < 0.25 and error.max() < 0.6
