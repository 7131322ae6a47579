import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support import drawn

from glyphstyle.imaging.backdrop import extend, lift, separate
from glyphstyle.imaging.distance import signed_distance
from glyphstyle.imaging.filters import coordinates, over


def backdrop(kind, size=(256, 256)):
    x, y = coordinates(size).chunk(2, 1)
    across, down = (x + 1) * size[1] / 2, (y + 1) * size[0] / 2
    tone = {
        "vignette": 0.7 - 0.2 * (x**2 + y**2),
        "checks": 0.5 + 0.2 * (across * torch.pi / 12).sin().sign() * (down * torch.pi / 9).sin().sign(),
        "rays": 0.5 + 0.2 * (4 * (12 * torch.atan2(y, x)).sin()).clamp(-1, 1),
    }[kind]
    return torch.cat([tone, 0.5 * tone, 1 - tone, torch.ones_like(tone)], 1)


@pytest.mark.parametrize("kind", ["vignette", "checks", "rays"])
def test_the_backdrop_is_recovered_from_under_an_outline(kind):
    depth = signed_distance(drawn("国", 256, 150))
    parts = separate(over((depth + 10).clamp(0, 1).expand(1, 4, -1, -1), backdrop(kind)), depth, 150)
    assert 10 <= parts.reach <= 18
    assert (parts.backdrop - backdrop(kind))[(depth > -10).expand(1, 4, -1, -1)].abs().mean() < 0.025


def test_a_pattern_is_extended_at_its_own_scale():
    wide = extend(backdrop("checks"), (256, 900))
    assert (wide - backdrop("checks", (256, 900))).abs().mean() < 0.02


@given(st.integers(0, 2**16))
def test_a_lifted_layer_gives_the_picture_back(seed):
    picture, behind = torch.rand(2, 1, 4, 8, 8, generator=torch.Generator().manual_seed(seed))
    picture[:, 3] = behind[:, 3] = 1
    layer = lift(picture, behind, torch.zeros(1, 1, 8, 8))
    assert over(layer, behind).allclose(picture, atol=1e-5)
