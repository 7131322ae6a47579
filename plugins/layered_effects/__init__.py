"""Effects that are written down as a stack of layers, as the ready-made styles are."""

from glyphstyle.interface.hooks import EngineInfo, hookimpl


@hookimpl
def glyphstyle_engines() -> list[EngineInfo]:
    return [
        EngineInfo(
            name="layered-effects",
            kind="effect",
            summary="Draws the ready-made styles. It does not learn.",
            factory=f"{__name__}.engine:LayeredEffects",
            priority=-100,
            settings=("texture",),
        )
    ]
