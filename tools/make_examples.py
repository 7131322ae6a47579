"""Draw the example effects with the procedural renderer, and the example samples from Yusei Magic.

python tools/make_examples.py YuseiMagic-Regular.ttf
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from glyphstyle.imaging.filters import over, resize, slopes
from glyphstyle.learning.loop import seeded
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import default_font
from glyphstyle.write.pictures import encode_picture
from glyphstyle_plugins.tetgan_effects.procedural.fire import burning
from glyphstyle_plugins.tetgan_effects.procedural.scene import Scene, ramp, tinted

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
SIDE, EM = 384, 240  # drawn at twice this


def number(value: float) -> Tensor:
    return torch.full((1, 1, 1, 1), float(value))


def colours(*codes: int) -> Tensor:
    """`[1, 3, 1, K]` from codes such as 0xFF8000."""
    return torch.tensor([list(code.to_bytes(3)) for code in codes]).T[None, :, None] / 255


def vignette(scene: Scene, middle: int, rim: int) -> Tensor:
    return ramp((torch.hypot(*scene.places()) / 230) ** 2, colours(middle, rim))


def cast(scene: Scene, spread: float, softness: float, dx: float, dy: float, strength: float) -> Tensor:
    return tinted(colours(0), strength * scene.soften(scene.grown(spread), number(softness), dx, dy))


def lit(scene: Scene, colour: Tensor, height: Tensor, strength: float) -> Tensor:
    """`colour` on a surface of `height` points."""
    dx, dy = (slope * scene.point for slope in slopes(height))
    upright = (1 + dx**2 + dy**2).rsqrt()
    facing = -(dx * scene.light.cos() + dy * scene.light.sin()) * upright
    shade = strength * (1.4 * facing - scene.uniform(0, 1) * (1 - upright))
    shine = torch.where(scene.chance(0.75), 1.0, scene.colour())
    return torch.lerp(colour, shine, shade.clamp(0, 1)) * (1 + shade.clamp(-1, 0))


def rounded(scene: Scene, width: float, spread: float = 0) -> Tensor:
    rise = ((scene.depth + spread) / width).clamp(0, 1)
    return scene.soften(rise * (2 - rise) * width, number(1))


def flame(scene: Scene) -> list[Tensor]:
    body = scene.soften(scene.ink, number(1.5))
    # A brighter letter in dimmer flames stays legible.
    fire = burning(scene, number(44), number(1), steps=80) * (
        0.85 + 0.15 * scene.soften(scene.grown(5), number(2))
    )
    return [tinted(colours(0xFFD820), 0.2 * body), fire, colours(0)]


def gold(scene: Scene) -> list[Tensor]:
    metal = ramp(0.5 + scene.places()[1] / 190, colours(0xFFE9A0, 0xF2C24A, 0xC98A1B, 0xF0C050, 0xA86A10))
    face = lit(scene, metal, 0.8 * scene.soften(scene.depth.clamp(0, 7), number(0.7)), 0.75)
    rim = tinted(colours(0x5A3608), scene.grown(1.5))
    return [
        tinted(face, scene.ink),
        rim,
        cast(scene, 1.5, 3, 3, 5, 0.85),
        vignette(scene, 0x7A1420, 0x30060C),
    ]


def neon(scene: Scene) -> list[Tensor]:
    tube = (-(((scene.depth - 2.5) / 1.9) ** 2)).exp()
    core = tinted(ramp(tube, colours(0xFF2BB0, 0xFF6AD0, 0xFFFFFF)), (2 * tube).clamp(max=1))
    halos = [
        tinted(colours(0xFF1FA0), (gain * scene.soften(tube, number(s))).clamp(max=1))
        for s, gain in ((3, 1.5), (10, 1.4))
    ]
    return [core, *halos, vignette(scene, 0x1A1038, 0x080514)]


def biscuit(scene: Scene) -> list[Tensor]:
    baked = ramp(scene.depth / 9 + 0.1 * scene.noise(2, 12), colours(0xA85E1E, 0xD9A055, 0xEBC583))
    face = lit(scene, baked, 0.55 * rounded(scene, 8) + 0.35 * scene.noise(1.5, 5, 0.8), 0.5)
    chips = (6 * (scene.noise(7, 7) - 1.55)).clamp(0, 1) * scene.grown(-3)
    return [
        tinted(colours(0x4A2410), chips),
        tinted(face, scene.ink),
        cast(scene, 0, 3, 3, 5, 0.55),
        vignette(scene, 0x9FD0D6, 0x6FAAB8),
    ]


def marble(scene: Scene) -> Tensor:
    veins = (-4 * (scene.noise(2, 90, 0.55)).abs()).exp()
    stone = ramp(0.5 + 0.22 * scene.noise(2, 60, 0.65), colours(0x06261F, 0x0E5A48, 0x3C9C7C))
    return torch.lerp(stone, colours(0xF4E9C8), veins**2)


DESIGNS: dict[Callable[[Scene], list[Tensor]], tuple[str, float]] = {  # its character, and ems bolder
    flame: ("禾", -0.03), gold: ("金", 0.005), neon: ("夜", 0.01), biscuit: ("香", 0.005),
}  # fmt: skip


def save(picture: Tensor, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(encode_picture(picture, path))


if __name__ == "__main__":
    for design, (character, bolder) in DESIGNS.items():
        origin = (SIDE, SIDE + (0.92 if design is flame else 0.76) * EM)
        glyph = default_font().draw([character], (2 * SIDE, 2 * SIDE), 2 * EM, origin, (bolder, bolder))
        with seeded(3):
            *layers, picture = design(replace(Scene.of(glyph.depth, EM / 100), light=number(-2.2)))
        for layer in reversed(layers):
            picture = over(layer, picture)
        save(resize(picture, (SIDE, SIDE)), EXAMPLES / f"{design.__name__}.png")
    with seeded(3):
        save(marble(Scene.of(torch.zeros(1, 1, SIDE, SIDE), 1)), EXAMPLES / "materials/marble.jpg")
    hand = read_font(sys.argv[1])
    for character in (EXAMPLES / "samples.txt").read_text("utf-8").strip():
        save(
            1 - hand.draw([character], (192, 192), 160, (96, 156)).coverage,
            EXAMPLES / "samples" / f"{character}.png",
        )
