"""Writing that is whole or absent, and that never replaces what it should not."""

import errno
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import torch
from safetensors.torch import save
from torch import Tensor

from glyphstyle.errors import GlyphstyleError, InputError
from glyphstyle.write.staging import Content, Staging


def write_files(files: Iterable[tuple[Path, Content]]) -> None:
    """Write each file beside its place, then move them all there: a failure midway changes none."""
    staging = Staging()
    try:
        for path, content in files:
            with _writing(path):
                staging.add(path, content)
        for path in staging.parts:
            with _writing(path):
                staging.move(path)
    finally:
        staging.settle()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fix = "Make room, or choose" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Choose"
        raise GlyphstyleError(
            f"Cannot write {path}: {error.strerror}. {fix} another place with -o."
        ) from error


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
