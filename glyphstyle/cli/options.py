"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from glyphstyle.interface import context

Engine = Annotated[str | None, Option(help="An engine from `glyphstyle plugins`.")]
Weights = Annotated[
    Path | None, Option(help="Weights from `glyphstyle train`, in place of the engine's own.")
]
Effort = Annotated[context.Effort, Option(help="How long to learn.")]
Method = Annotated[context.Method, Option(help="paper draws with TET-GAN's networks alone.")]
Pairing = Annotated[context.Pairing, Option(help="How samples are matched with the source's glyphs.")]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
Device = Annotated[str, Option(help="auto, cpu, cuda, cuda:N or mps.")]
Force = Annotated[bool, Option("--force", help="Replace the output if it exists.")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Show no progress and no notes.")]

FONT = "a file or an installed family, and after # a face or an instance."
SETS = "ascii, latin, kana, gb2312, gbk, big5, jis, ksx1001, a first level like jis-1, or U+4E00-4EFF"
Charset = Annotated[str | None, Option(help=f"Only these sets, joined by commas: {SETS}.")]
Text = Annotated[str | None, Option(help="Only these characters.")]
TextFile = Annotated[Path | None, Option(help="Only the characters of this file.")]
Encoding = Annotated[str, Option(help="Of text files and tables, such as gbk or shift_jis.")]
Family = Annotated[str | None, Option(help="The font's name.", show_default="as the file")]

Style = Annotated[str, Option(help="A name from `glyphstyle styles`, a picture of an effect, or a .gstyle.")]
Background = Annotated[str, Option(help="keep, transparent, a colour or a picture.")]
Hue = Annotated[float, Option(help="Degrees to turn the colours by.", rich_help_panel="Adjustments")]
Saturation = Annotated[float, Option(help="0 is grey.", rich_help_panel="Adjustments")]
Brightness = Annotated[float, Option(help="0 is black.", rich_help_panel="Adjustments")]
EffectScale = Annotated[
    float, Option(help="Times as wide an outline, bevel or glow.", rich_help_panel="Adjustments")
]
Texture = Annotated[
    float, Option(help="Times as strong a grain; 0 is smooth.", rich_help_panel="Adjustments")
]
