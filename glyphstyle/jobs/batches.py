"""Jobs that take a picture or a folder of them, and give the same."""

from __future__ import annotations

from pathlib import Path

from glyphstyle.errors import InputError
from glyphstyle.read.pictures import pictures_in
from glyphstyle.write.files import check_output, free_name


def plan_outputs(given: Path, output: str | Path | None, tag: str, inputs: list[Path]) -> dict[Path, Path]:
    """Where the result for each picture goes. A default name is the input's, with `tag` added."""
    if given.is_dir():
        folder = Path(output) if output else free_name(Path(f"{given.resolve().name}-{tag}"))
        plan = {path: folder / f"{path.stem}.png" for path in pictures_in(given)}
    elif output and (Path(output).is_dir() or not Path(output).suffix):
        plan = {given: Path(output) / f"{given.stem}.png"}
    else:
        plan = {given: Path(output) if output else free_name(Path(f"{given.stem}-{tag}.png"))}
    claimed: dict[Path, Path] = {}
    for source, result in plan.items():
        if claimed.setdefault(result, source) != source:
            raise InputError(f"{claimed[result]} and {source} would both become {result}. Rename one.")
        check_output(result, [source, *inputs])
    return plan
