import json
import shlex
import shutil
from pathlib import Path

from support import EXAMPLES, run

from glyphstyle import font_transfer
from glyphstyle.outlines.outline import Outline
from glyphstyle.quality.strokes import Verdict
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import default_font
from glyphstyle.write.fonts import FontDraft, cut
from glyphstyle.write.proofs import encode_proof

SOURCE = EXAMPLES / "source.otf"


def opened(browser, path):
    browser.goto(Path(path).resolve().as_uri())
    loaded = browser.evaluate(
        "Promise.all([...document.fonts].map(font => font.load())).then(all => all.length)"
    )
    assert loaded == 2
    return browser.locator(".cell")


def test_a_fault_comes_first_and_is_marked(browser):
    draft = FontDraft(cut(read_font(SOURCE), "明月光山水"))
    glyph, blot = draft.source.glyph_id("月"), default_font().outline(default_font().glyph_id("■"))
    draft.put(
        glyph,
        Outline.of(
            [draft.source.outline(glyph), blot.moved(0.15 + 0.48j, 0.55).merged((0, 0.53, 1, 0.75))]
        ).merged(),
        1,
    )
    Path("blotted.ttf").write_bytes(draft.finish("Blotted"))
    result = json.loads(run("proof", "blotted.ttf", "--source", SOURCE, "--json").stdout)
    assert [*result["doubtful"]] == ["月"]
    first = opened(browser, result["page"]).first
    assert [first.locator(part).text_content() for part in (".ours", ".theirs", ".kind")] == [
        "月",
        "月",
        result["doubtful"]["月"],
    ]
    x, y = map(float, first.locator("circle:visible").get_attribute("transform")[10:-1].split())
    assert abs(x) < 300 and 480 < -y < 800


def test_ticking_gives_the_command_and_users_text_stays_text(hand, browser):
    style, family = shutil.copy(hand.letterform, "it's <b>.gstyle"), "</script><img src=x>$data"
    result = font_transfer(SOURCE, style, "a $b.ttf", text="明月永<", family=family)
    cells, before = opened(browser, result.proof), read_font(result.font)
    assert browser.locator("h1").text_content() == family and browser.locator("img").count() == 0
    assert browser.locator(".drawn .ours").all_text_contents() == ["永"] and cells.count() == 4
    assert browser.locator(".drawn input").is_disabled()
    cells.filter(has_text="明").click()
    run(*shlex.split(browser.locator("#command").input_value())[1:])
    after = read_font(result.font)
    same = [
        before.outline(g := before.glyph_id(c)).segments.tolist() == after.outline(g).segments.tolist()
        for c in "明月永"
    ]
    assert same == [False, True, True] and after.family == family

    browser.get_by_text("Type tester").click()
    browser.fill("#text", "明月<i>")
    assert set(browser.locator(".set").all_text_contents()) == {"明月<i>"}
    assert browser.locator("#lacking").text_content() == "Not in the font: i >"
    box = browser.evaluate(
        "(r => (r.selectNodeContents(vertical), r.getBoundingClientRect().toJSON()))(new Range)"
    )
    assert box["height"] > 2 * box["width"] and browser.locator("#waterfall .set:visible").count() > 5


def test_twenty_thousand_glyphs_are_searched_and_scrolled_with_few_on_the_page(browser):
    font = default_font()
    verdicts = dict.fromkeys(font.characters, Verdict(0, "speck")) | {"龍": Verdict(0.9, "lost stroke")}
    Path("all.html").write_bytes(encode_proof(font, font, sorted(font.characters), verdicts, "", "again"))
    cells = opened(browser, "all.html")
    assert len(font.characters) > 20_000 and 10 < cells.count() < 100
    browser.evaluate("document.getElementById('glyphs').scrollTop = 1e9")
    cells.filter(has_text=max(font.characters)).wait_for()
    assert cells.count() < 100
    for query, found in ("字汉", "字汉"), ("u+4e07", "万"), ("lost", "龍"):
        browser.fill("#search", query)
        assert "".join(browser.locator(".ours").all_text_contents()) == found
