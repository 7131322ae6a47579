"""Bytes, text and tensors from files, with errors that name the file."""

import codecs
import logging
from pathlib import Path

from safetensors import SafetensorError, safe_open
from torch import Tensor

from glyphstyle.errors import InputError

# Their remarks on odd files are printed only for a program that has set up logging.
for library in "fontTools", "PIL":
    logging.getLogger(library).addHandler(logging.NullHandler())

MOST_BYTES, MOST_TEXT = 1_000_000_000, 50_000_000


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    try:
        if path.stat().st_size > most:
            raise InputError(f"{path} is larger than {most // 10**6:,} MB. Use a smaller file.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def read_text(path: Path, encoding: str | None = None) -> str:
    """UTF-8 where the file is marked so, as our own tables are, or the user has no `encoding` to choose."""
    try:
        data = read_bytes(path, MOST_TEXT)
        return data.decode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else encoding or "utf-8")
    except LookupError as error:
        raise InputError(
            f"There is no encoding '{encoding}'. Use one like utf-8, gbk or shift_jis."
        ) from error
    except UnicodeError as error:
        fix = "Name its --encoding, such as gbk, shift_jis or utf-16." if encoding else "Save it as UTF-8."
        raise InputError(f"{path} is not {(encoding or 'utf-8').upper()} text. {fix}") from error


def read_tensors(path: Path, what: str) -> tuple[dict[str, Tensor], dict[str, str]]:
    """The tensors and metadata of a safetensors file, which errors call a `what`."""
    if not path.is_file():
        raise InputError(f"There is no {what} at {path}. Check the path.")
    try:
        with safe_open(path, "pt") as file:
            names = file.keys()
            return {name: file.get_tensor(name).clone() for name in names}, file.metadata() or {}
    except (SafetensorError, OSError) as error:
        raise InputError(f"{path} is damaged or is not a {what}. Make it again, or use a copy.") from error
