"""Letterforms: where strokes go and how they look, learned from samples that need not be paired."""

from glyphstyle.interface.hooks import EngineInfo, hookimpl
from glyphstyle_weights import FOLDER


@hookimpl
def glyphstyle_engines() -> list[EngineInfo]:
    return [
        EngineInfo(
            name="unpaired-font-transfer",
            kind="letterform",
            summary="Carries the look of a few samples to a whole font.",
            factory=f"{__name__}.engine:FontTransfer",
            weights=FOLDER / "unpaired-font-transfer.safetensors",
            version=3,
            priority=100,
            settings=("pairing", "gan_weight", "const_weight", "tid_weight", "tv_weight"),
        )
    ]
