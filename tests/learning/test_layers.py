import pytest
import torch
import torch.nn.functional as F

from glyphstyle.learning.layers import GroupNorm
from glyphstyle.learning.loop import seeded


@pytest.mark.parametrize(("groups", "affine"), [(3, True), (12, False)])
def test_group_normalization_is_torchs(groups, affine):
    with seeded(0):
        norm, x = GroupNorm(groups, 12, affine=affine), 3 * torch.randn(2, 12, 5, 7) + 1
        for parameter in norm.parameters():
            torch.nn.init.normal_(parameter)
    assert norm(x).allclose(F.group_norm(x, groups, norm.weight, norm.bias), atol=1e-5)
