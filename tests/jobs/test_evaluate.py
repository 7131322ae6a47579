import json
from pathlib import Path

import pytest
from support import EXAMPLES, pixels, run, write_pairs

from glyphstyle import InputError, evaluate
from glyphstyle.read.font_files import read_font
from glyphstyle.write.fonts import FontDraft, cut

SOURCE, TEXT = EXAMPLES / "source.otf", "明月光疑是地上霜举头望低"


def test_an_engine_beats_the_source_and_a_collapsed_font_shows(hand, hasty):
    def scores(**options):
        return evaluate(hand.font, source=SOURCE, text=TEXT, **options).scores

    draft = FontDraft(cut(font := read_font(hand.font), TEXT, rules=False))
    for glyph in map(draft.source.glyph_id, TEXT):
        draft.put(glyph, font.outline(font.glyph_id("国")), 1)
    Path("collapsed.ttf").write_bytes(draft.finish("Collapsed"))
    perfect, plain, collapsed = (scores(made=made) for made in (hand.font, SOURCE, "collapsed.ttf"))
    learned = scores(samples=hand.drawn[:12], effort="quick")
    assert [perfect[name] for name in ("l1", "l2", "ssim", "iou", "frechet")] == pytest.approx(
        [0, 0, 1, 1, 0], abs=1e-4
    )
    assert learned["iou"] > plain["iou"] and learned["psnr"] > plain["psnr"] > collapsed["psnr"]
    assert collapsed["frechet"] > 5 * plain["frechet"] and collapsed["faults"] > 0.8 > 0.3 > learned["faults"]


@pytest.mark.parametrize("apart", [False, True])
def test_a_strangers_engine_is_scored_on_held_out_pairs(outside, apart):
    write_pairs("pairs", ["gold"], apart)
    done = run("evaluate", "pairs", "--engine", "flat-colour", *["--json"] * apart, PYTHONPATH=outside)
    if apart:
        found = json.loads(done.stdout)
        assert found["glyphs"] == 3 and 0.01 < found["scores"]["l1"] < 0.5 and found["scores"]["iou"] > 0.9
    else:
        assert done.stdout.split()[:3] == ["glyphs", "2", "l1"] and "frechet" in done.stdout
    plain, made, true = (
        pixels("pairs-evaluation.png")[:, :160].reshape(-1, 3)[: 3 * 160 * 160].reshape(3, -1, 3)
    )
    assert plain.mean() > 0.8 and made.mean() > 0.4 > true.mean()


def test_the_blind_test_scores_itself(hand, browser):
    found = evaluate(hand.font, "blind.html", source=SOURCE, made=SOURCE, count=30, turing=True)
    assert (found.page, found.sheet) == (Path("blind.html"), Path("blind.png"))
    browser.goto(found.page.resolve().as_uri())
    browser.click("#done")
    assert browser.inner_text("#result").startswith("10 of 20 right. Guessing does as well 58.8% of the time")
    order = browser.eval_on_selector_all("#asked label", "all => all.map(one => one.className)")
    browser.reload()
    # The source is the lighter face, so ticking by weight is a perfect eye.
    ticks = browser.evaluate("""() => [...document.querySelectorAll("#asked img")].map(picture => {
        const pen = new OffscreenCanvas(256, 256).getContext("2d");
        pen.drawImage(picture, 0, 0);
        const dots = pen.getImageData(0, 0, 256, 256).data.filter((_, at) => at % 4 == 0);
        const ink = dots.filter(dot => dot < 128).length;
        return ink / dots.filter((dot, at) => dot < 128 && dots[at + 1] >= 128).length;
    })""")
    for place in sorted(range(20), key=ticks.__getitem__)[:10]:
        browser.locator("#asked input").nth(place).check()
    browser.click("#done")
    assert int(browser.inner_text("#result").split()[0]) >= 16 and "You can" in browser.inner_text("#result")
    assert browser.eval_on_selector_all("#asked input", "all => all.map(one => one.checked)") != [
        mark == "wrong" for mark in order
    ]


def test_bad_calls():
    write_pairs("pairs", ["gold"])
    for truth, options, words in [
        (SOURCE, {"count": 1}, "--count from 2"),
        (SOURCE, {"text": "한글"}, "too few characters"),
        (SOURCE, {"method": "paper"}, "has no --method"),
        (SOURCE, {"made": SOURCE, "text": "明月", "turing": True}, "needs 6 glyphs"),
        ("pairs", {"source": SOURCE}, "holds effects"),
        ("pairs", {"output": "pairs/gold/val/3.png"}, "among the effects"),
        (EXAMPLES / "materials", {}, "only once"),
    ]:
        with pytest.raises(InputError, match=words):
            evaluate(truth, **options)
    assert list(Path().iterdir()) == [Path("pairs")]
