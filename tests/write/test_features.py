import io

from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.ttLib import TTFont
from hypothesis import given
from hypothesis import strategies as st
from support import shaped

from glyphstyle.read.fonts import Font, default_font
from glyphstyle.write.features import encode_features
from glyphstyle.write.fonts import FontDraft, cut

RULES = """
languagesystem DFLT dflt; languagesystem latn dflt; languagesystem latn TRK;
markClass m <anchor 10 20> @top;
lookup swap { sub [a b] by [c d]; } swap;
feature locl { script latn; language TRK; sub d by a; } locl;
feature ccmp { sub e by a b; } ccmp;
feature liga { lookupflag IgnoreMarks; sub c c by f; } liga;
feature calt {
    ignore sub d c a'; sub c [a b]' lookup swap; sub [a d] b' lookup swap [c d];
    lookup back { rsub d' b by c; } back;
} calt;
feature kern { pos a b -11; pos [a c] [b d] -22; lookup one { pos d <1 2 3 0>; } one; pos b c' 44 a; } kern;
feature mark { pos base a <anchor 5 600> mark @top; } mark;
feature mark { pos ligature f <anchor 1 2> mark @top ligComponent <anchor 7 8> mark @top; } mark;
feature mkmk { pos mark m <anchor 9 300> mark @top; } mkmk;
feature curs { pos cursive b <anchor 0 5> <anchor 500 50>; } curs;
"""


def compiled(rules):
    font = TTFont(io.BytesIO(FontDraft(cut(default_font(), "abcdefm", rules=False)).finish("Rules")))
    addOpenTypeFeaturesFromString(font, rules)
    font.save(file := io.BytesIO())
    return Font(file.getvalue())


FIRST = compiled(RULES)
SECOND = compiled(encode_features(TTFont(io.BytesIO(FIRST.data))))


@given(st.text("abcdem", min_size=60), st.sampled_from(["en", "tr"]))
def test_written_rules_shape_as_the_fonts_own(text, language):
    assert shaped(SECOND, text, language=language) == shaped(FIRST, text, language=language)
