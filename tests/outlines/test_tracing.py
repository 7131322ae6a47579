import numpy as np
import pytest
import torch
from fontTools.pens.areaPen import AreaPen
from hypothesis import given
from hypothesis import strategies as st
from support import EXAMPLES, drawn

from benchmarks.outlines import ours, round_trip
from glyphstyle.imaging.filters import blur, coordinates, crisp
from glyphstyle.interface.tensors import Glyphs
from glyphstyle.outlines.outline import Outline
from glyphstyle.outlines.tracing import trace, trace_glyph
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import default_font


def area(outline):
    outline.draw(pen := AreaPen())
    return pen.value


@pytest.mark.parametrize(
    "font", [default_font(), read_font(EXAMPLES / "source.otf")], ids=["bold", "regular"]
)
def test_a_real_font_comes_back_with_few_points(font):
    characters = [c for c in sorted(font.characters) if c.isalnum()]
    iou, points, _ = round_trip(font, characters[:: len(characters) // 50], ours)
    assert iou >= 0.97 and points <= 1.5


def test_corners_are_sharp_and_lines_true():
    segments = trace(drawn("口", 256, 197)).segments
    steps = segments[:, 3] - segments[:, 0]
    assert len(segments) == len(default_font().outline(default_font().glyph_id("口")).merged().segments)
    assert (segments[:, 0] == segments[:, 1]).all() and (steps.real * steps.imag == 0).all()


def test_a_disc_is_smooth_and_a_speck_is_dropped():
    disc = crisp(50 - 64 * coordinates((128, 128)).norm(dim=1, keepdim=True))
    disc[..., 2:4, 2:4] = 1
    segments = trace(disc).segments
    arriving, leaving = segments[:, 3] - segments[:, 2], np.roll(segments[:, 1] - segments[:, 0], -1)
    assert len(segments) <= 5 and np.abs(np.angle(leaving / arriving)).max() < 0.02
    assert area(Outline(segments)) == pytest.approx(np.pi * 50**2, rel=0.005)


@given(st.sampled_from(sorted(c for c in default_font().characters if c.isalnum())))
def test_extremes_have_points(character):
    for segment in trace(drawn(character, 256, 197)).segments:
        ends = Outline(segment[None, [0, 0, 3, 3]]).box
        assert Outline(segment[None]).box == pytest.approx(ends, abs=0.05)


@given(st.integers(0, 10**6), st.floats(2, 4))
def test_any_blot_keeps_its_area_and_has_no_overlap(seed, sigma):
    noise = blur(torch.randn(1, 1, 96, 96, generator=torch.Generator().manual_seed(seed)), sigma)
    blot = crisp(noise / noise.std() - 0.2)
    outline = trace_glyph(Glyphs(blot, 96, (0, 0)))
    assert area(outline) * 96**2 == pytest.approx(float(blot.sum()), rel=0.04)
    assert sum(len(contour.segments) for contour in outline.contours()) == len(outline.segments)
    assert area(outline.merged(within=(-9, -9, 9, 9))) == pytest.approx(area(outline), rel=1e-3)


@given(st.floats(3, 20), st.floats(3, 20), st.floats(0, 1))
def test_small_rounded_bars_are_closed(width, height, rounding):
    radius = rounding * min(width, height)
    beyond = (32 * coordinates((64, 64))).abs() - torch.tensor([width, height]).view(1, 2, 1, 1) + radius
    bar = (radius + 0.5 - beyond.clamp_min(0).norm(dim=1) - beyond.amax(1).clamp_max(0)).clamp(0, 1)[None]
    assert area(trace(bar)) == pytest.approx(float(bar.sum()), rel=0.07)


@given(st.floats(1.5, 4), st.floats(0, 2), st.floats(0, 1))
def test_a_hairline_with_a_point_keeps_its_width(half, slope, phase):
    x, y = (64 * coordinates((128, 128)) + phase).abs().chunk(2, 1)
    bar = crisp(torch.minimum(half - y, 55 - x - slope * y))
    assert area(trace(bar, 0.5, 1)) == pytest.approx(float(bar.sum()), rel=0.04)
