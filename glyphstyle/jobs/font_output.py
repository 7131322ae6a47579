"""Where a font goes, in what format and under what name, all settled before any work."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from glyphstyle.errors import GlyphstyleError, InputError
from glyphstyle.host import host
from glyphstyle.interface.hooks import FontFormat
from glyphstyle.jobs.work_folder import WorkFolder
from glyphstyle.read.fonts import Font
from glyphstyle.write.files import check_output, free_name
from glyphstyle.write.naming import LONGEST_FAMILY, family_name, reserved_names
from glyphstyle.write.staging import Content

PICTURES = ".png"  # the format of a folder whose name asks for none


def choose_output(
    output: str | Path | None,
    kind: str | None,
    target: Path,
    inputs: Sequence[Path],
    base: Font | None,
    force: bool,
) -> tuple[Path, FontFormat]:
    """`base` is the font that is being extended, if any."""

    def taken(path: Path) -> bool:
        return WorkFolder(path).is_taken(path)

    formats, own = host().font_formats, ".otf" if base and base.cubic else ".ttf"
    suffix = Path(output).suffix.lower() if output else own
    if (form := formats.get(f".{kind.lower().lstrip('.')}" if kind else suffix or PICTURES)) is None:
        raise InputError(
            f"Cannot tell what kind of font {kind or output} is. Use one of: {', '.join(formats)}."
        )
    if output and formats.get(suffix, form) != form:
        raise InputError(f"{output} does not end in {form.suffix}. Change it, or leave out --format.")
    if base and form.suffix in (".ttf", ".otf") and form.suffix != own:
        raise InputError(
            f"{base.name} would not keep its outlines as {form.suffix}. End the output in {own}."
        )
    name = target.resolve().name if target.is_dir() else target.stem + "-extended" * bool(base)
    path = Path(output) if output else free_name(Path(name + form.suffix), taken)
    if form.folder:
        if not path.name or any(
            other.resolve().is_relative_to(path.resolve()) for other in [Path(), *inputs]
        ):
            raise InputError(f"{path} holds an input or is the current folder. Give -o a new folder.")
        if target.is_dir() and path.resolve().is_relative_to(target.resolve()):
            raise InputError(
                f"{path} is among the samples, which its glyphs would join. Give -o another place."
            )
        if path.exists() and not (force and suffix == form.suffix) and taken(path):
            fix = ", or add --force to replace it" * (suffix == form.suffix)
            raise InputError(f"{path} exists. Give -o another name{fix}.")
    else:
        check_output(path, inputs, replace=force or not taken(path))
    check_output(WorkFolder(path).letterform, [])
    return path, form


def encoded(form: FontFormat, font: bytes) -> Content:
    """The format may be a stranger's."""
    try:
        content = form.encode(font)
        parts = [*content.values()] if form.folder and isinstance(content, Mapping) else [content]
        if not all(isinstance(part, bytes) for part in parts):
            raise TypeError(f"it returned {type(content).__name__}, not bytes")
    except GlyphstyleError, MemoryError:
        raise
    except Exception as error:
        raise GlyphstyleError(
            f"The writer of {form.suffix} failed ({type(error).__name__}: {error}). Choose another format."
        ) from error
    return content


def choose_family(family: str | None, path: Path, source: Font, extending: bool) -> str:
    """Without `family`, the file's name is made to fit."""
    reserved = reserved_names("\n".join(source.face.get_name(number) or "" for number in (0, 13)))
    name = family_name(path.stem if family is None else family, source.family, reserved)
    if family is not None and name != family.strip():
        others = ", ".join(f"'{word}'" for word in [source.family, *reserved])
        raise InputError(
            f"'{family}' cannot be the --family. Use 1 to {LONGEST_FAMILY} characters, and not {others}."
        )
    return "" if extending and family is None else name
