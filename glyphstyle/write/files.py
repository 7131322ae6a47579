"""Writing that is whole or absent, and that never replaces what it should not."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

import torch
from safetensors.torch import save
from torch import Tensor

from glyphstyle.errors import GlyphstyleError, InputError

Content = bytes | Mapping[str, bytes]
"""Of a file, or of each file in a folder."""


def _stage(part: Path, content: Content) -> None:
    if isinstance(content, bytes):
        with part.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        return
    for name, data in content.items():
        (part / name).parent.mkdir(parents=True, exist_ok=True)
        (part / name).write_bytes(data)


def _swap(part: Path, path: Path) -> None:
    """A folder cannot replace another in one step, so the old one is first moved aside."""
    if not (part.is_dir() and path.is_dir()):
        part.replace(path)
        return
    old = path.replace(part.with_suffix(".old"))
    try:
        part.replace(path)
    except BaseException:
        old.replace(path)
        raise
    shutil.rmtree(old, ignore_errors=True)


def write_files(files: Iterable[tuple[Path, Content]]) -> None:
    """Write each file beside its place, then move them all there: a failure midway changes none."""
    staged: dict[Path, Path] = {}
    new_folders: list[Path] = []
    try:
        for path, data in files:
            staged[path] = path.with_name(f".{secrets.token_hex(8)}.part")
            new_folders += [folder for folder in reversed(path.parents) if not folder.exists()]
            path.parent.mkdir(parents=True, exist_ok=True)
            _stage(staged[path], data)
        for path, part in staged.items():
            _swap(part, path)
    except OSError as error:
        raise GlyphstyleError(
            f"Cannot write {path}: {error.strerror}. Choose another place with -o."
        ) from error
    finally:
        for part in staged.values():
            with suppress(OSError):  # gone already, unless the writing failed
                shutil.rmtree(part) if part.is_dir() else part.unlink()
        for folder in reversed(new_folders):
            with suppress(OSError):  # likewise not empty
                folder.rmdir()


def write_file(path: Path, data: bytes) -> None:
    write_files([(path, data)])


def encode_tensors(tensors: Mapping[str, Tensor], metadata: Mapping[str, str]) -> bytes:
    """A safetensors file."""
    return save(
        {
            name: value.detach().cpu().clone(memory_format=torch.contiguous_format)
            for name, value in tensors.items()
        },
        dict(metadata),
    )


def free_name(path: Path, taken: Callable[[Path], bool] = Path.exists) -> Path:
    """`path`, or the first of `name-2`, `name-3`, ... that is not `taken`."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(name for name in numbered if not taken(name)) if taken(path) else path


def check_output(path: Path, inputs: Iterable[Path], *, replace: bool = True) -> None:
    """Refuse, before any work, a file that cannot or must not be written."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give -o the name of a file.")
    if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
        raise InputError(f"{path} is also an input, and would be lost. Give -o another name.")
    if path.exists() and not replace:
        raise InputError(f"{path} exists. Give -o another name, or add --force to replace it.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write {path}: {folder} is not a writable folder. Give -o another place.")
