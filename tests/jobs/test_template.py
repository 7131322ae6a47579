import bisect
import json
import random
import unicodedata

import pytest
from support import EXAMPLES, run

from glyphstyle import InputError, template
from glyphstyle.read.charsets import charset_of

# Unicode orders ideographs by radical, each run starting with the radical itself.
RADICALS = sorted(unicodedata.normalize("NFKC", chr(point)) for point in range(0x2F00, 0x2FD6))
COMMON = [c for c in charset_of("gb2312-1") if "一" <= c <= "鿿"]


def reach(characters):
    """The share of the common characters whose radical is among those of `characters`."""
    shown = {bisect.bisect(RADICALS, c) for c in characters}
    return sum(bisect.bisect(RADICALS, c) in shown for c in COMMON) / len(COMMON)


def test_the_choice_shows_more_radicals_than_chance():
    result = json.loads(run("template", "--count", 56, "--json").stdout)
    assert result["sheets"] == ["template.pdf"] and len(set(result["characters"])) == 56
    by_chance = sorted(reach(random.Random(seed).sample(COMMON, 56)) for seed in range(20))
    assert reach(result["characters"]) > by_chance[-3]
    with pytest.raises(InputError, match="--force"):
        template("template.pdf", text="a")


def test_an_alphabet_starts_with_its_plain_letters():
    assert template(charset="latin", count=62).characters.isalnum()
    have = {path.stem for path in (EXAMPLES / "samples").iterdir()}
    rest = template(font=EXAMPLES / "source.otf", have=EXAMPLES / "samples", count=20).characters
    assert len(rest) == 20 and have.isdisjoint(rest)


@pytest.mark.parametrize("options", [{"count": 0}, {"output": "a.doc"}, {"text": "한"}])
def test_bad_calls(options):
    with pytest.raises(InputError):
        template(**options)
