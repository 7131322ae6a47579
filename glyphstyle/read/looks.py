"""What a user can change in any effect."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch
from PIL import ImageColor

from glyphstyle.errors import InputError
from glyphstyle.interface.tensors import Style
from glyphstyle.read.pictures import read_picture

RANGES = {
    "hue": (-360, 360),
    "saturation": (0, 4),
    "brightness": (0, 4),
    "effect_scale": (0.2, 5),
    "texture": (0, 3),
}


@dataclass(frozen=True)
class Look:
    hue: float = 0
    """In degrees. The rest are factors."""
    saturation: float = 1
    brightness: float = 1
    effect_scale: float = 1
    texture: float = 1

    def __post_init__(self) -> None:
        for name, (least, most) in RANGES.items():
            if not least <= (value := getattr(self, name)) <= most:
                raise InputError(
                    f"--{name.replace('_', '-')} comes to {value:g}. Keep it from {least} to {most}."
                )

    def on(self, style: Style) -> Style:
        """`style` with these changes after its own."""
        own, usual = asdict(Look(**style.look)), asdict(Look())
        both = {name: value * own[name] for name, value in asdict(self).items()} | {
            "hue": (self.hue + own["hue"]) % 360
        }
        return replace(
            style, look={name: value for name, value in asdict(Look(**both)).items() if value != usual[name]}
        )


def read_background(choice: str | Path) -> torch.Tensor | None:
    """Premultiplied, and a single pixel for a colour. None for `keep`."""
    if (choice := str(choice)) == "keep":
        return None
    try:
        *rgb, alpha = (0, 0, 0, 0) if choice == "transparent" else ImageColor.getcolor(choice, "RGBA")  # type: ignore[misc]
    except ValueError:
        if not Path(choice).is_file():
            raise InputError(
                f"The background '{choice}' is neither a colour nor a file. "
                "Use keep, transparent, a colour such as '#203040', or a picture."
            ) from None
        return read_picture(Path(choice)).premultiplied
    return torch.tensor([*rgb, 255]).view(1, 4, 1, 1) / 255 * alpha / 255


def with_background(style: Style, background: torch.Tensor | None) -> Style:
    return style if background is None else replace(style, backdrop=background, fit="cover")
