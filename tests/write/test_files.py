from pathlib import Path

import pytest

from glyphstyle import GlyphstyleError
from glyphstyle.write.files import free_name, write_files


def test_a_failure_changes_nothing():
    Path("old").write_text("old")
    Path("file").touch()
    with pytest.raises(GlyphstyleError, match="Cannot write file/below"):
        write_files([(Path("old"), b"new"), (Path("a/b/new"), b"new"), (Path("file/below"), b"")])
    assert Path("old").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["file", "old"]


def test_taken_names_get_numbers():
    for expected in ("a.png", "a-2.png", "a-3.png"):
        path = free_name(Path("a.png"))
        assert path.name == expected
        path.touch()
