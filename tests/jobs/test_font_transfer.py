import csv
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont
from support import EXAMPLES, Notes, drawn, grey, iou, pixels, run, sanitized

from glyphstyle import InputError, font_transfer, stylize
from glyphstyle.host import host
from glyphstyle.imaging.filters import blur
from glyphstyle.quality.measures import stroke_widths
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import default_font
from glyphstyle.write.fonts import cut
from glyphstyle_plugins.unpaired_font_transfer.engine import FontTransfer
from glyphstyle_weights import DEFAULT_FONT

SOURCE, SAMPLES = EXAMPLES / "source.otf", EXAMPLES / "samples"


def inked(picture):
    """The ink of a PIL picture, white on black, cropped and at one size."""
    return np.asarray(picture.crop(picture.point(lambda v: v > 127).getbbox()).resize((128, 128))) / 255


def by_freetype(font, character):
    picture = Image.new("L", (600, 600))
    ImageDraw.Draw(picture).text((100, 450), character, 255, ImageFont.truetype(font, 400), anchor="ls")
    return inked(picture)


def few_samples(count=3):
    Path("few").mkdir()
    return [shutil.copy(sample, "few") for sample in sorted(SAMPLES.iterdir())[5 : 5 + count]]


def test_the_font_is_valid_and_has_every_character_of_the_source(hand):
    assert sanitized(hand.font)
    font, source = TTFont(hand.font), TTFont(SOURCE)
    assert font.getBestCmap().keys() == source.getBestCmap().keys() | {ord("\xa0")}
    assert (hand.unchanged, hand.missing) == ("", "")
    assert font["name"].getBestFamilyName() == "My Hand"
    assert [font["name"].getDebugName(n) for n in (0, 13)] == [
        source["name"].getDebugName(n) for n in (0, 13)
    ]


def test_drawn_characters_keep_the_drawing(hand):
    assert set(hand.drawn) == {path.stem for path in SAMPLES.iterdir()}
    for character in hand.drawn[::6]:
        sample = (
            Image.open(SAMPLES / f"{character}.png")
            .point(lambda v: 255 - v)
            .resize((576, 576), Image.Resampling.BICUBIC)
        )
        assert iou(by_freetype(hand.font, character), inked(sample)) > 0.93


def test_made_characters_have_the_samples_weight_and_their_own_shape(hand):
    made = [c for c in hand.made if "一" < c < "龥"]
    font, source = read_font(hand.font), read_font(SOURCE)

    def weight(face, characters):
        return np.mean([float(stroke_widths(drawn(c, font=face))) for c in characters])

    assert weight(font, made) / weight(source, made) == pytest.approx(
        weight(font, hand.drawn) / weight(source, hand.drawn), rel=0.08
    )
    assert weight(font, made) > 1.15 * weight(source, made)
    plain = [by_freetype(SOURCE, c) for c in made]
    nearest = [
        made[np.argmax([iou(ours, theirs) for theirs in plain])]
        for ours in (by_freetype(hand.font, c) for c in made)
    ]
    assert np.mean(np.array(nearest) == made) > 0.85


def test_a_saved_letterform_draws_without_learning(hand):
    Path("text.txt").write_bytes("明g永\r\n한".encode("utf-8-sig"))
    result = font_transfer(SOURCE, hand.letterform, "web.woff2", text_file="text.txt")
    assert (result.made, result.drawn, result.missing) == ("明g", "永", "한")
    assert iou(drawn("永", font=read_font("web.woff2")), drawn("永", font=read_font(hand.font))) > 0.999
    assert sanitized("web.woff2") and TTFont("web.woff2").flavor == "woff2"
    assert iou(drawn("明", font=read_font("web.woff2")), drawn("明", font=read_font(hand.font))) > 0.99


def test_runs_replace_only_their_own_files_and_learn_only_when_samples_change(hasty):
    few_samples()
    options = {"source": SOURCE, "target_samples": "few", "effort": "quick"}
    first = font_transfer(text="明", **options)
    options["reporter"] = heard = Notes()
    assert font_transfer(text="月", **options).font == first.font == Path("few.ttf")
    assert ord("月") in TTFont("few.ttf").getBestCmap()

    grey(1 - drawn("龍", 192, 160)).save("few/龍.png")  # the source lacks it
    grey(1 - drawn("明", 192, 160)).save("few/明.png")
    first.proof.write_text("my notes")
    third = font_transfer(text="龍明", **options)
    assert (third.drawn, third.proof.name) == ("龍明", "few-proof-2.html") and sanitized(third.font)
    assert iou(by_freetype(third.font, "龍"), inked(grey(drawn("龍", 576, 480)))) > 0.9
    assert "Learning the letterform" not in heard.labels and "--relearn" in heard.notes[-1]
    font_transfer(text="月", relearn=True, **options)
    Path("few/龍.png").unlink()
    font_transfer(text="月", **options)
    assert heard.labels.count("Learning the letterform") == 2

    Path("few.ttf").write_text("edited")
    with pytest.raises(InputError, match="--force"):
        font_transfer(output="few.ttf", **options)
    assert font_transfer(text="明", **options).font == Path("few-2.ttf")
    assert (Path("few.ttf").read_text(), first.proof.read_text()) == ("edited", "my notes")


def test_unnamed_samples_still_teach():
    Path("scans").mkdir()
    for number, character in enumerate("永字国和"):
        grey(1 - drawn(character, bolder=0.01)).save(f"scans/scan-{number}.png")
    result = font_transfer(SOURCE, "scans", text="明", effort="quick")
    assert (result.drawn, result.made) == ("", "明")
    made, plain = (stroke_widths(drawn("明", font=read_font(path))) for path in (result.font, SOURCE))
    assert made > 1.3 * plain


def table(result):
    return {row["file"]: row for row in csv.DictReader(result.labels.read_text("utf-8-sig").splitlines())}


def test_samples_are_recognised_and_enter_the_font_once_checked(hasty):
    Path("scans").mkdir()
    shown = sorted(SAMPLES.iterdir())[:6]
    for number, sample in enumerate(shown):
        shutil.copy(sample, f"scans/scan-{number}.png")
    first = font_transfer(SOURCE, "scans", text=shown[0].stem + shown[1].stem, effort="quick")
    guesses = [table(first)[f"scan-{number}.png"]["character"] for number in range(6)]
    assert sum(guess == sample.stem for guess, sample in zip(guesses, shown, strict=True)) >= 5
    assert first.drawn == ""

    rows = table(first)
    rows["scan-0.png"] |= {"character": shown[0].stem, "checked": "x"}
    rows["scan-1.png"]["character"] = "明"
    with first.labels.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows["scan-0.png"], *(row.values() for row in rows.values())])
    for _ in range(2):
        assert (
            font_transfer(SOURCE, "scans", text=shown[0].stem + "明月", effort="quick").drawn
            == shown[0].stem + "明"
        )


def test_a_misnamed_sample_is_pointed_out_and_kept_out():
    few_samples(4)
    shutil.copy(SAMPLES / "雪.png", "few/明.png")
    done = run(
        "font-transfer", SOURCE, "--target-samples", "few", "--text", "明", "--effort", "quick", "--json"
    )
    assert "明.png is named 明, but looks like 雪" in done.stderr
    assert [json.loads(done.stdout)[key] for key in ("drawn", "made")] == ["", "明"]


@pytest.mark.parametrize("pairing", ["strong", "soft", "random"])
def test_each_pairing_learns_the_weight(pairing):
    few_samples(3)
    result = font_transfer(SOURCE, "few", text="明", effort="quick", pairing=pairing, tv_weight=0.1)
    made, plain = (drawn("明", font=read_font(path)) for path in (result.font, SOURCE))
    assert stroke_widths(made) > 1.15 * stroke_widths(plain) and iou(made, plain) > 0.4


def test_latin_samples_teach_a_chinese_source_and_other_scripts_follow():
    Path("latin").mkdir()
    for letter in "BEFHKLNPRTbdhkmn":
        grey(1 - drawn(letter, bolder=-0.06)).save(f"latin/U+{ord(letter):04X}.png")
    Path("hanzi.otf").write_bytes(cut(default_font(), "明國あア").data)
    result = font_transfer("hanzi.otf", "latin", text="明國あア", effort="quick", pairing="random")
    assert result.made == "明國あア"
    for character in result.made:
        made = drawn(character, font=read_font(result.font))
        assert stroke_widths(made) < 0.8 * stroke_widths(drawn(character))
        assert iou(blur(made, 3) * 2.5, drawn(character)) > 0.55


def test_a_partial_font_as_samples_and_the_result_under_an_effect(gold, hasty):
    Path("part.otf").write_bytes(cut(default_font(), "永字国和天地人心").data)
    result = font_transfer(SOURCE, "part.otf", text="永明", effort="quick")
    assert (result.font, result.drawn, result.made) == (Path("part.ttf"), "永", "明")
    for character, least in (("永", 0.95), ("明", 0.7)):
        assert (
            iou(
                by_freetype(result.font, character),
                by_freetype("part.otf" if character == "永" else DEFAULT_FONT, character),
            )
            > least
        )
    assert pixels(stylize(gold, "永明", font=result.font)[0]).std() > 0.1
    with pytest.raises(InputError, match="also an input"):
        font_transfer(SOURCE, "part.ttf", "part.ttf", force=True)


class Careless(FontTransfer):
    """Blots 明 unless cautious, always blots 月, and leaves 光 blank."""

    def draw(self, style, source, context):
        made = super().draw(style, source, context).coverage.clone()
        for glyph, character in zip(made, source.labels, strict=True):
            if character == "月" or (character == "明" and not context.caution):
                glyph[:, 60:120, 120:190] = 1
            glyph *= character != "光"
        return replace(source, coverage=made)


def test_failures_are_redrawn_or_listed_and_never_blank(hand, monkeypatch):
    name = "unpaired-font-transfer"
    monkeypatch.setitem(host().engines, name, replace(host().engines[name], factory=f"{__name__}:Careless"))
    result = font_transfer(SOURCE, hand.letterform, "out.ttf", text="明月光")
    assert (result.made, [*result.doubtful], result.unchanged) == ("明月", ["月"], "光")
    assert f"月,{result.doubtful['月']}" in Path("out-work/doubtful.csv").read_text("utf-8")
    assert iou(drawn("明", font=read_font("out.ttf")), drawn("明", font=read_font(hand.font))) > 0.75


def test_redo_changes_just_those_glyphs_for_good(hand):
    def outlines(**options):
        font = read_font(font_transfer(SOURCE, hand.letterform, "out.ttf", text="明月", **options).font)
        return [font.outline(font.glyph_id(c)).segments.tobytes() for c in "明月"]

    first, second, kept, third = outlines(), outlines(redo="U+660E"), outlines(), outlines(redo="明")
    assert second == kept and first[1] == second[1] == third[1]
    assert len({first[0], second[0], third[0]}) == 3


class Interrupts(Notes):
    """Stops the work called `label` after `count` of its parts, and counts the parts of each."""

    def __init__(self, label="", count=0):
        super().__init__()
        self.stop, self.parts = (label, count), {}

    def track(self, items, label):
        self.parts[label] = len(items)
        for done, item in enumerate(items):
            if (label, done) == self.stop:
                raise KeyboardInterrupt
            yield item


def test_an_interrupted_run_goes_on_where_it_stopped(monkeypatch):
    few_samples()
    monkeypatch.setattr("glyphstyle.learning.loop.SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr("glyphstyle.jobs.draw_font.CHUNK", 2)
    seen, draw = [], FontTransfer.draw
    monkeypatch.setattr(FontTransfer, "draw", lambda *given: seen.extend(given[2].labels) or draw(*given))
    runs = Interrupts("Learning the letterform", 4), Interrupts("Drawing the glyphs", 1), Interrupts()
    for reporter in runs[:2]:
        with pytest.raises(KeyboardInterrupt):
            font_transfer(SOURCE, "few", text="明月光", effort="quick", reporter=reporter)
    assert runs[1].parts["Learning the letterform"] == runs[0].parts["Learning the letterform"] - 4
    before, seen[:] = set(seen), []
    result = font_transfer(SOURCE, "few", text="明月光", effort="quick", reporter=runs[2])
    assert len(before) == 2 and before.isdisjoint(seen) and result.made == "明月光"
    assert not list(Path("few-work").glob("checkpoint*"))


def test_bad_calls(hand, gold):
    Path("empty").mkdir()
    source = shutil.copy(hand.font, "source.ttf")
    for options, words in [
        ({"target_samples": "nowhere"}, "not a folder"),
        ({"target_samples": "empty"}, "holds no pictures"),
        ({"target_samples": gold}, "stylize --style"),
        ({"text": "한"}, "none of the characters"),
        ({"text": "a", "charset": "ascii"}, "only one of"),
        ({"pairing": "loose"}, "auto, strong, soft, random"),
        ({"tid_weight": -1}, "out of range"),
        ({"target_samples": hand.letterform, "pairing": "soft"}, "already learned"),
        ({"charset": "klingon"}, "gb2312"),
        ({"output": "a.doc"}, r"\.ttf, \.otf"),
        ({"output": "a.ttf", "format": "svg"}, "does not end in .svg"),
        ({"output": "empty/..", "force": True}, "holds an input"),
        ({"output": SAMPLES / "out"}, "among the samples"),
        ({"family": "My Hand"}, "cannot be the --family"),
        ({"family": "x" * 32}, "1 to 31"),
        ({"extend": True}, "not a font"),
        ({"target_samples": hand.letterform, "text": "明", "redo": "月"}, "--redo takes only"),
        ({"output": "source.ttf", "force": True}, "also an input"),
    ]:
        with pytest.raises(InputError, match=words):
            font_transfer(source, **{"target_samples": SAMPLES} | options)
    with pytest.raises(InputError, match="font-transfer --target-samples"):
        stylize(hand.letterform, "a")
    assert sorted(path.name for path in Path().iterdir()) == ["empty", "source.ttf"]
