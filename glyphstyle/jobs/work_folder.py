"""What `font-transfer` remembers between runs, in a folder beside its font."""

import contextlib
import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.interface.context import Checkpoints
from glyphstyle.read.files import read_bytes, read_tensors, read_text
from glyphstyle.write.files import encode_tensors, free_name, write_file, write_files
from glyphstyle.write.staging import Content

CLUTTER = {".DS_Store", "Thumbs.db", "desktop.ini"}  # left by looking at a folder


def _digest(content: Content) -> str:
    if not isinstance(content, bytes):
        content = repr(sorted((name, _digest(data)) for name, data in content.items())).encode()
    return sha256(content).hexdigest()


def _content(path: Path) -> Content:
    if not path.is_dir():
        return read_bytes(path)
    files = (file for file in path.rglob("*") if not file.is_dir() and file.name not in CLUTTER)
    return {file.relative_to(path).as_posix(): read_bytes(file) for file in files}


class WorkFolder:
    """Knows which files earlier runs wrote, by their content, and so which may be replaced."""

    def __init__(self, font: Path) -> None:
        self.path = font.with_name(f"{font.stem}-work")
        self.labels, self.doubtful = self.path / "labels.csv", self.path / "doubtful.csv"
        self.glyphs, self._record = self.path / "glyphs.sqlite", self.path / "written.json"
        self._written: dict[str, str] = {}  # digest of a file: what there is to know of it
        with contextlib.suppress(InputError, TypeError, ValueError):  # without a record, nothing is replaced
            self._written = dict(json.loads(read_text(self._record)))

    def about(self, path: Path) -> str | None:
        """What was noted when `path` was written; None if no run wrote it, or if it has changed since."""
        return self._written.get(_digest(_content(path))) if self._written and path.exists() else None

    def is_taken(self, path: Path) -> bool:
        empty = path.is_dir() and not any(path.iterdir())
        return path.exists() and not empty and self.about(path) is None

    @property
    def letterform(self) -> Path:
        return free_name(self.path / "letterform.gstyle", self.is_taken)

    def write(self, files: Mapping[Path, Content], about: str = "") -> None:
        """The record goes first, so that a run killed in between still knows both old files and new."""
        self._written |= {_digest(content): about for content in files.values()}
        write_file(self._record, json.dumps(self._written, indent=0).encode())
        write_files(files.items())


class LessonCheckpoints(Checkpoints):
    """Those of one `lesson`, which another never resumes from."""

    def __init__(self, work: WorkFolder, lesson: str) -> None:
        self.folder, self.lesson = work.path, lesson

    def _path(self, label: str) -> Path:
        return self.folder / f"checkpoint-{_digest(label.encode())[:8]}.safetensors"

    def load(self, label: str) -> Mapping[str, Tensor]:
        with contextlib.suppress(InputError):
            state, metadata = read_tensors(self._path(label), "checkpoint")
            return state if metadata.get("lesson") == self.lesson else {}
        return {}

    def save(self, label: str, state: Mapping[str, Tensor]) -> None:
        write_file(self._path(label), encode_tensors(state, {"lesson": self.lesson}))

    def clear(self) -> None:
        for path in self.folder.glob("checkpoint-????????.safetensors"):
            path.unlink(missing_ok=True)
