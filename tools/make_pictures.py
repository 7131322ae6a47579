"""Make the manual's pictures with the product itself.

python tools/make_pictures.py
"""

import contextlib
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import sync_playwright

import glyphstyle
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import Font
from glyphstyle.write.pictures import encode_picture

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES, PICTURES = ROOT / "examples", ROOT / "docs/pictures"
WIDTH = 1200


def save(rows: Sequence[Sequence[Path]], name: str) -> None:
    """Each row's pictures side by side at one height, the rows at one width."""
    strips = []
    for row in rows:
        pictures = [Image.open(path) for path in row]
        height = round(WIDTH / sum(picture.width / picture.height for picture in pictures))
        strip, left = Image.new("RGB", (WIDTH, height)), 0
        for picture in pictures:
            width = round(height * picture.width / picture.height)
            strip.paste(picture.resize((width + 1, height), Image.Resampling.LANCZOS), (left, 0))
            left += width
        strips.append(strip)
    sheet, top = Image.new("RGB", (WIDTH, sum(strip.height for strip in strips))), 0
    for strip in strips:
        sheet.paste(strip, (0, top))
        top += strip.height
    sheet.save(PICTURES / name, quality=90, subsampling=0)


def specimen(font: Font, rows: Sequence[str], name: str) -> None:
    lines = font.draw(rows, (120, WIDTH), 96, (WIDTH / 2, 96)).coverage
    (PICTURES / name).write_bytes(encode_picture(1 - lines.reshape(1, 1, -1, WIDTH), Path(name)))


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def beside(effect: str, text: str, engine: str | None = None) -> list[Path]:
            example = EXAMPLES / f"{effect}.png"
            style = glyphstyle.learn_style(example, folder / f"{effect}-{engine}.gstyle", engine=engine).style
            return [example, *glyphstyle.stylize(style, text, style.with_suffix(".png"))]

        save([beside("flame", "汉字")], "flame.jpg")
        save(
            [beside("gold", "金榜题名"), beside("neon", "Open 24h"), beside("biscuit", "曲奇饼干")],
            "effects.jpg",
        )
        save([beside("biscuit", "曲奇饼干", "image-quilting")], "quilting.jpg")
        save([[folder / "gold-None-preview.png"]], "preview.jpg")
        marble, gold = EXAMPLES / "materials/marble.jpg", EXAMPLES / "gold.png"
        cut = glyphstyle.stylize(marble, "大理石 Jade", folder / "marble.png", background="#f2efe8")
        save([[marble, *cut]], "material.jpg")
        quick = glyphstyle.stylize(gold, "题名", folder / "quick.png", method="paper", effort="quick")
        save(
            [[gold, *quick, *glyphstyle.stylize(gold, "题名", folder / "tuned.png", method="paper")]],
            "paper.jpg",
        )
        glyphstyle.styles(folder / "gallery.png")
        Image.open(folder / "gallery.png").save(PICTURES / "gallery.jpg", quality=85, subsampling=0)
        blends = Image.open(glyphstyle.mix(["gold", "ice"], folder / "mixed.gstyle").preview)
        blends.crop((0, 400, *blends.size)).save(PICTURES / "blends.jpg", quality=90, subsampling=0)
        lines = glyphstyle.stylize("synthwave", "NIGHT DRIVE\n夜行 1984", folder / "lines.png", align="left")
        save(
            [[*lines, *glyphstyle.stylize("neon", "「夜」\n上海", folder / "sign.png", vertical=True)]],
            "headlines.jpg",
        )
        rows = "床前明月光疑是地上霜举头", "望低思故乡白日依山尽黄河", "我有他中大和国到以要就出"
        made = glyphstyle.font_transfer(
            EXAMPLES / "source.otf", EXAMPLES / "samples", folder / "hand.ttf", text="".join(rows)
        )
        specimen(read_font(made.font), rows, "hand.png")
        burning = glyphstyle.color_font(EXAMPLES / "flame.png", folder / "burning.ttf", font=made.font).font
        night = Image.new("RGB", (WIDTH, 230))
        face = ImageFont.truetype(burning, 128)
        ImageDraw.Draw(night).text((WIDTH / 2, 175), rows[0][:8], font=face, anchor="ms", embedded_color=True)
        night.save(PICTURES / "burning.jpg", quality=90, subsampling=0)
        sheet = Image.open(glyphstyle.template(folder / "sheet.png", count=56).sheets[0]).convert("L")
        sheet.crop((0, 200, sheet.width, 1420)).reduce(3).save(PICTURES / "template.png")
        with sync_playwright() as playwright, contextlib.chdir(folder):
            shutil.copy(EXAMPLES / "source.otf", folder)
            shutil.copy(made.letterform, "hand.gstyle")
            proof = glyphstyle.font_transfer("source.otf", "hand.gstyle", "poem.ttf", text=rows[0]).proof
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_viewport_size({"width": 1280, "height": 470})
            page.goto(proof.resolve().as_uri())
            page.locator(".cell").first.click()
            page.screenshot(path=PICTURES / "proof.png")
            truth = glyphstyle.font_transfer("source.otf", "hand.gstyle", "all.ttf").font
            tried = glyphstyle.evaluate(
                truth,
                source="source.otf",
                text=(EXAMPLES / "samples.txt").read_text("utf-8"),
                samples=40,
                count=24,
                turing=True,
            )
            Image.open(tried.sheet).crop((0, 0, 1618, 484)).convert("L").save(PICTURES / "evaluation.png")
            page.set_viewport_size({"width": 1130, "height": 640})
            page.goto(Path(str(tried.page)).resolve().as_uri())
            for box in page.locator("#asked input").all()[::2]:
                box.check()
            page.click("#done")
            page.screenshot(path=PICTURES / "turing.png")
        (config := folder / "run.toml").write_text("batch = 8\nrate = 1e-6\nsteps = 1")
        shipped = ROOT / "weights/tetgan-effects.safetensors"
        glyphstyle.train("tetgan-effects", folder / "run", config=config, weights=shipped)
        save([[folder / "run/samples/100.png"]], "training.jpg")
