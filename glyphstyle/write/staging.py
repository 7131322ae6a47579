"""Files that are written out of sight, and then all moved into place. Imports no torch."""

import os
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

Content = bytes | Mapping[str, bytes]
"""Of a file, or of each file in a folder."""
PREFIX, SUFFIX = ".glyphstyle-", ".part"
ABANDONED = 24 * 3600  # seconds after which what a killed run staged is removed

_unsettled: list[Staging] = []


class Staging:
    """Holds them in a hidden folder beside their place."""

    def __init__(self) -> None:
        self.parts: dict[Path, Path] = {}
        self.hidden: dict[Path, Path] = {}
        self.new_folders: list[Path] = []
        self.complete = False
        _unsettled.append(self)

    def add(self, path: Path, content: Content) -> None:
        if path.parent not in self.hidden:
            self.new_folders += [folder for folder in reversed(path.parents) if not folder.exists()]
            _sweep(path.parent)
            self.hidden[path.parent] = path.with_name(PREFIX + os.urandom(8).hex() + SUFFIX)
            self.hidden[path.parent].mkdir(parents=True)
        part = self.parts[path] = self.hidden[path.parent] / path.name
        if isinstance(content, bytes):
            with part.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            return
        for name, data in content.items():
            (part / name).parent.mkdir(parents=True, exist_ok=True)
            (part / name).write_bytes(data)

    def move(self, path: Path) -> None:
        """A folder cannot replace another in one step, so the old one is first moved aside."""
        self.complete, part = True, self.parts[path]
        old = part.parent.with_suffix(".old")
        if part.is_dir() and path.is_dir():
            path.replace(old)
        try:
            part.replace(path)
        except OSError:
            if old.exists() and not path.exists():
                old.replace(path)
            raise
        shutil.rmtree(old, ignore_errors=True)

    def settle(self) -> None:
        """Leave all the files in place if they were all written, and else none."""
        for path, part in self.parts.items():
            with suppress(OSError):
                if self.complete and part.exists():
                    self.move(path)
        for folder in self.hidden.values():
            shutil.rmtree(folder, ignore_errors=True)
        for folder in reversed(self.new_folders):
            with suppress(OSError):  # it is not empty, unless the writing failed
                folder.rmdir()
        _unsettled.remove(self)


def settle_all() -> None:
    """For a process that is about to end in the middle of its work."""
    for staging in [*_unsettled]:
        staging.settle()


def _sweep(folder: Path) -> None:
    with suppress(OSError):
        for left in folder.glob(f"{PREFIX}*{SUFFIX}"):
            if time.time() - left.stat().st_mtime > ABANDONED:
                shutil.rmtree(left)
