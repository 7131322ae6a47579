"""Two processes on loopback, beside one. Training is compared in `jobs/test_train.py`."""

from pathlib import Path

from fontTools.ttLib import TTFont
from support import EXAMPLES, torchrun

from glyphstyle import color_font, font_transfer
from glyphstyle.read.font_files import read_font

SOURCE = EXAMPLES / "source.otf"
# A rank that does a share of the work leaves a mark.
SPY = """
import os, pathlib, glyphstyle.jobs.engines as engines
def marking(method):
    return lambda *given: pathlib.Path("rank" + os.environ["RANK"]).touch() or method(*given)
engines.Engine.draw, engines.Engine.paint = marking(engines.Engine.draw), marking(engines.Engine.paint)
import glyphstyle.jobs.draw_font
glyphstyle.jobs.draw_font.CHUNK = 4
from glyphstyle.cli.main import main
main()
"""


def shared(*words):
    Path("spy.py").write_text(SPY)
    done = torchrun(*words, program=["spy.py"])
    assert {path.name for path in Path().glob("rank*")} == {"rank0", "rank1"}
    return done.stdout.split()


def test_font_transfer_splits_its_glyphs(hand):
    text = "明月光疑是地上霜举头望低"
    written = shared(
        "font-transfer", SOURCE, "--target-samples", hand.letterform, "--text", text, "-o", "two.ttf"
    )
    assert written == ["two.ttf", "two-proof.html"]
    one, two = read_font(font_transfer(SOURCE, hand.letterform, text=text).font), read_font("two.ttf")
    ours, theirs = (font.draw(text, (256, 256), 200, (128, 204)).coverage for font in (one, two))
    assert (ours - theirs).abs().mean((1, 2, 3)).max() < 0.002


def test_color_font_splits_its_glyphs(gold):
    assert shared("color-font", "--style", gold, "--text", "ABCDE", "-o", "two.ttf") == ["two.ttf"]
    one = color_font(gold, text="ABCDE").font
    assert TTFont(one).reader["sbix"] == TTFont("two.ttf").reader["sbix"]


def test_an_error_ends_every_rank_and_is_told_once():
    assert torchrun("color-font", "--style", "none.gstyle", code=1).stderr.count("There is no style at") == 1
