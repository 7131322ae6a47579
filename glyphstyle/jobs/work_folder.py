"""What `font-transfer` remembers between runs, in a folder beside its font."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from glyphstyle.errors import InputError
from glyphstyle.interface.tensors import Style
from glyphstyle.read.files import read_bytes, read_text
from glyphstyle.read.styles import read_style
from glyphstyle.write.files import free_name, write_file, write_files
from glyphstyle.write.styles import encode_style


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()


class WorkFolder:
    """Knows which files earlier runs wrote, by their content, and so which may be replaced."""

    def __init__(self, font: Path) -> None:
        self.path = font.with_name(f"{font.stem}-work")
        self.labels, self.doubtful = self.path / "labels.csv", self.path / "doubtful.csv"
        self._record = self.path / "written.json"
        self._written: dict[str, str] = {}  # digest of a file: the lesson that it was learned from, if any
        with contextlib.suppress(InputError, TypeError, ValueError):  # without a record, nothing is replaced
            self._written = dict(json.loads(read_text(self._record)))

    def is_taken(self, path: Path) -> bool:
        """Whether `path` holds something that no run wrote, or that has changed since."""
        return path.exists() and not (path.is_file() and _digest(read_bytes(path)) in self._written)

    @property
    def letterform(self) -> Path:
        return free_name(self.path / "letterform.gstyle", self.is_taken)

    def learned(self, lesson: str) -> Style | None:
        """The saved letterform, if it came from the same `lesson`."""
        path = self.letterform
        same = path.exists() and self._written[_digest(read_bytes(path))] == lesson
        return read_style(path) if same else None

    def keep(self, style: Style, lesson: str) -> None:
        self.write({self.letterform: encode_style(style)}, lesson)

    def write(self, files: Mapping[Path, bytes], lesson: str = "") -> None:
        """The record goes first, so that a run killed in between still knows both old files and new."""
        self._written |= {_digest(data): lesson for data in files.values()}
        write_file(self._record, json.dumps(self._written, indent=0).encode())
        write_files(files.items())
