import torch
from support import EXAMPLES, drawn

from benchmarks.stroke_check import common_glyphs, rates
from glyphstyle.quality.strokes import judge
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import default_font


def test_weight_passes_and_wrecks_fail():
    source = drawn("霜", bolder=-0.03)
    third = source * (torch.arange(192) < 70)
    trials = [drawn("霜", bolder=-0.06), drawn("霜"), 0 * source, drawn("霜", bolder=0.12), third]
    verdicts = judge(torch.cat([*trials, source.roll(40, 3)]), source.expand(6, -1, -1, -1))
    assert [verdict.wrecked for verdict in verdicts] == [False, False, True, True, True, False]
    assert [verdict.doubtful for verdict in verdicts] == [False, False, True, True, True, True]
    assert (verdicts[2].fault, verdicts[5].fault) == ("blank", "clipped")


def test_planted_faults_are_found_and_untouched_glyphs_pass():
    found = rates(*common_glyphs([default_font(), read_font(EXAMPLES / "source.otf")], 140))
    assert found["all faults"] >= 0.8 and found["untouched"] <= 0.05
