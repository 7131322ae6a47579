import pytest

from glyphstyle import InputError
from glyphstyle.read.charsets import charset_of, chosen_characters


@pytest.mark.parametrize(
    ("name", "first", "last", "count"),
    [
        ("gb2312", "一", "鿿", 6763),
        ("gb2312-1", "一", "鿿", 3755),
        ("gbk", "一", "鿿", 20902),
        ("big5-1", "一", "鿿", 5401 + 10),  # and nine units of measure and 卄, among its symbols
        ("jis-1", "一", "鿿", 2965 + 1),  # and 仝
        ("JIS", "一", "鿿", 6355 + 1),
        ("ksx1001-1", "가", "힣", 2350),
        ("kana", "ぁ", "ゖ", 86),
        ("ascii", "\0", "\uffff", 94),
        ("latin", "Ā", "ž", 127),
        ("U+4E00-4E0F, u+4e08..U+4E1F,U+20000", "\0", "\U0010ffff", 33),
    ],
)
def test_the_standards_sizes(name, first, last, count):
    assert sum(first <= c <= last for c in charset_of(name)) == count


@pytest.mark.parametrize("name", ["U+9-1", "U+110000", "", "kana,,x", "U+D800", "U+20"])
def test_bad_sets(name):
    with pytest.raises(InputError):
        chosen_characters(name, None, None)


def test_text_is_composed_and_keeps_compatibility_ideographs():
    assert chosen_characters(None, "e\u0301 \uf900", None) == ["é", "\u8c48", "\uf900"]
