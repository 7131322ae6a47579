import pytest
import torch
import torch.nn.functional as F

from glyphstyle.imaging.filters import grown, pooled


def noise(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(0))


@pytest.mark.parametrize("down", [0, 1, 2, 11])
@pytest.mark.parametrize("across", [0, 3, 16])
def test_grown_is_the_most_in_a_window(down, across):
    pictures, window = noise(2, 3, 9, 20), (2 * down + 1, 2 * across + 1)
    assert torch.equal(grown(pictures, down, across), F.max_pool2d(pictures, window, 1, (down, across)))


@pytest.mark.parametrize("length", [16, 24, 96, 128])
def test_pooled_is_the_mean_of_each_cell(length):
    pictures = noise(2, 3, length, length)
    assert torch.allclose(pooled(pictures, 16), F.adaptive_avg_pool2d(pictures, 16), atol=1e-6)
