"""Text effects: a compact TET-GAN finds the lettering, and its generator is tuned on the one example."""

from glyphstyle.interface.hooks import EngineInfo, hookimpl
from glyphstyle_weights import FOLDER


@hookimpl
def glyphstyle_engines() -> list[EngineInfo]:
    return [
        EngineInfo(
            name="tetgan-effects",
            kind="effect",
            summary="Learns an effect from one picture, and finds its lettering.",
            factory=f"{__name__}.engine:TetGanEffects",
            weights=FOLDER / "tetgan-effects.safetensors",
            version=2,
            priority=100,
            settings=("method", "texture"),
        )
    ]
