import csv
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphstyle import InputError
from glyphstyle.read.labels import Label, read_corrections
from glyphstyle.write.labels import encode_labels

CHARACTERS = st.sampled_from(["", "万", "=", "-", "'", '"', ",", ";", "@", "7", "?", "𠀀"])
FILES = st.text("a万 =+',;\"/", min_size=1, max_size=8).map(lambda name: name.strip() + ".png")


@given(st.dictionaries(FILES, st.tuples(CHARACTERS, st.sampled_from(["user", "name", "recognised"]))))
def test_only_the_users_rows_come_back_and_none_is_a_formula(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("labels") / "labels.csv"
    path.write_bytes(encode_labels({file: Label(c, 0.5, origin) for file, (c, origin) in rows.items()}))
    assert read_corrections(path) == {file: c for file, (c, origin) in rows.items() if origin == "user"}
    cells = [cell for row in csv.reader(path.read_text("utf-8-sig").splitlines()) for cell in row]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("saved", "named", "newline"),
    [
        ("utf-8", "utf-8", "\r"), ("utf-8-sig", "utf-8", "\r\n"), ("utf-8-sig", "gbk", "\n"),
        ("gbk", "gbk", "\r\n"), ("cp932", "shift_jis", "\r\n"), ("utf-16", "utf-16", "\r\n"),
    ],
)  # fmt: skip
def test_a_table_saved_by_a_spreadsheet(separator, saved, named, newline):
    rows = [
        "file|character|confidence|checked|note|guess",
        "a.png|永|0.9|||水",
        "b.png|U+4E07|0.2|||",
        "",
        "c.png|天|1|x||天",
        "d.png||1|||地",
        "e.png|人|1|FALSE||人",
        "f.png|?|1|||?",
        "|||||",
    ]
    Path("labels.csv").write_bytes(newline.join(rows).replace("|", separator).encode(saved))
    assert read_corrections(Path("labels.csv"), named) == {
        "a.png": "永",
        "b.png": "万",
        "c.png": "天",
        "d.png": "",
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a.png,永", "headings"),
        ("file,character\na.png,永", "lost a column"),
        ("file,character,checked,guess\na.png,永远,,", "Line 2 of labels.csv has '永远'"),
        ("file,character,checked,guess\na.png,?,x,?", "has lost its character"),
    ],
)
def test_a_damaged_table_is_named(text, words):
    Path("labels.csv").write_text(text, "utf-8")
    with pytest.raises(InputError, match=words):
        read_corrections(Path("labels.csv"))
