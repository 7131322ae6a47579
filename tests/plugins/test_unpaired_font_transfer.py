import torch
from support import drawn, iou

from glyphstyle.imaging.filters import coordinates, warp
from glyphstyle.quality.measures import ink_boxes
from glyphstyle_plugins.unpaired_font_transfer.flow import register, rigidity_of, straighten

GLYPH = drawn("相", 256, 197, -0.04)
WAVE = 0.04 * (3 * coordinates((16, 16)).flip(1)).sin()


def test_registration_undoes_a_smooth_bend():
    bent = warp(GLYPH, WAVE)
    assert iou(bent, GLYPH) < 0.7
    assert iou(warp(bent, register(bent, GLYPH)), GLYPH) > 0.88


def test_rigidity_tells_built_faces_from_written_ones():
    assert rigidity_of(GLYPH).min() == 1
    assert rigidity_of(warp(GLYPH, 2 * WAVE)).max() < 0.5


def test_a_rigid_face_keeps_a_bar_level():
    def height(glyph):
        _, top, _, bottom = ink_boxes(glyph)[0]
        return bottom - top

    bar, wobble = drawn("一", 128, 98), 0.03 * (8 * coordinates((16, 16)).flip(1)).sin()
    rigid, free = (
        warp(bar, straighten(wobble, bar, torch.full((1, 2), rigidity))) for rigidity in (1.0, 0.0)
    )
    assert height(rigid) <= height(bar) + 1 < height(free)
