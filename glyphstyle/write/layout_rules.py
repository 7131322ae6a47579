"""Fits the source's GPOS and GSUB rules to glyphs that have been redrawn."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables import otTables as ot
from fontTools.ttLib.tables.otBase import BaseTable, ValueRecord

from glyphstyle.outlines.outline import Outline
from glyphstyle.outlines.spacing import Sides, gap, sides_of
from glyphstyle.read.fonts import Font

SLACK = 0.015  # ems by which a kerned pair may come closer than in the source
UNASKED = {"locl", "liga", "clig"}  # features that replace glyphs unless they are turned off


def _subtables(font: TTFont, tag: str, features: Collection[str]) -> Iterator[BaseTable]:
    table = font[tag].table if tag in font else None
    records = table.FeatureList.FeatureRecord if table and table.FeatureList else []
    for index in {i for r in records if r.FeatureTag in features for i in r.Feature.LookupListIndex}:
        for subtable in table.LookupList.Lookup[index].SubTable:  # type: ignore[union-attr]
            yield getattr(subtable, "ExtSubTable", subtable)


def keep_drawn(font: TTFont, drawn: set[str]) -> None:
    """Stop regional forms and ligatures, which are made, from hiding glyphs that the user drew."""
    for subtable in _subtables(font, "GSUB", UNASKED) if drawn else ():
        if isinstance(subtable, ot.SingleSubst):
            subtable.mapping = {old: new for old, new in subtable.mapping.items() if old not in drawn}
        elif isinstance(subtable, ot.LigatureSubst):
            kept = {
                first: [rule for rule in rules if drawn.isdisjoint([first, *rule.Component])]
                for first, rules in subtable.ligatures.items()
            }
            subtable.ligatures = {first: rules for first, rules in kept.items() if rules}


def _kerns(table: BaseTable) -> Iterator[tuple[Sequence[str], Sequence[str], ValueRecord]]:
    """Each value that pulls one class of glyphs towards another."""
    if table.Format == 1:
        for first, pairs in zip(table.Coverage.glyphs, table.PairSet, strict=True):
            yield from (((first,), (pair.SecondGlyph,), pair.Value1) for pair in pairs.PairValueRecord)
        return
    firsts, seconds = defaultdict(list), defaultdict(list)
    for name in table.Coverage.glyphs:
        firsts[table.ClassDef1.classDefs.get(name, 0)].append(name)
    for name, number in table.ClassDef2.classDefs.items():
        seconds[number].append(name)
    for row, first in firsts.items():
        values = table.Class1Record[row].Class2Record
        yield from ((first, second, values[column].Value1) for column, second in seconds.items())


class Positioning:
    """Hears of each glyph's new shape, and then refits the kerning and the anchors for marks."""

    def __init__(self, font: TTFont, source: Font) -> None:
        self.source, self.kerns = source, []
        self.anchors: dict[int, list[BaseTable]] = defaultdict(list)
        for table in _subtables(font, "GPOS", {"kern", "mark"}):
            if isinstance(table, ot.PairPos):
                self.kerns += [
                    (tuple(font.getGlyphIDMany(first)), tuple(font.getGlyphIDMany(second)), value)
                    for first, second, value in _kerns(table)
                    if getattr(value, "XAdvance", 0) < 0
                ]
            elif isinstance(table, ot.MarkBasePos):
                for name, base in zip(table.BaseCoverage.glyphs, table.BaseArray.BaseRecord, strict=True):
                    self.anchors[font.getGlyphID(name)] += filter(None, base.BaseAnchor)
        self.classes = {group for first, second, _ in self.kerns for group in (first, second)}
        self.kerned = {glyph for group in self.classes for glyph in group}
        self.sides: dict[int, Sides] = {}

    def note(self, glyph: int, outline: Outline | None, advance: float) -> None:
        """`outline` is None for a glyph that keeps its shape."""
        if glyph not in self.kerned and glyph not in self.anchors:
            return
        old, units = self.source.outline(glyph), self.source.units
        outline = old if outline is None else outline
        self.sides[glyph] = np.stack(
            [sides_of(old, self.source.alone(glyph).advance), sides_of(outline, advance)]
        )
        grown = np.subtract(outline.box, old.box) * units
        for anchor in self.anchors.pop(glyph, ()):
            across, up = np.array(old.box).reshape(2, 2).T * units
            anchor.XCoordinate += round(np.interp(anchor.XCoordinate, across, grown[::2]))
            anchor.YCoordinate += round(np.interp(anchor.YCoordinate, up, grown[1::2]))

    def refit(self) -> None:
        """Loosen each kern, down to nothing, until its pair is no tighter than in the source."""
        nearest = {group: np.stack([self.sides[glyph] for glyph in group]).min(0) for group in self.classes}
        for first, second, value in self.kerns:
            old, new = gap(nearest[first], nearest[second])
            value.XAdvance = min(0, value.XAdvance + round(max(0, old - new - SLACK) * self.source.units))
