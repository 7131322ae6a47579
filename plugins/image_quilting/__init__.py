"""Text effects by Efros and Freeman's texture transfer. It has no weights."""

from glyphstyle.interface.hooks import EngineInfo, hookimpl


@hookimpl
def glyphstyle_engines() -> list[EngineInfo]:
    return [
        EngineInfo(
            name="image-quilting",
            kind="effect",
            summary="Sews blocks of the example onto new lettering.",
            factory=f"{__name__}.engine:ImageQuilting",
            priority=10,
        )
    ]
