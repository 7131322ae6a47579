"""A font's GSUB and GPOS rules as a feature file, the form in which a UFO holds them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from fontTools.ttLib import TTFont
from fontTools.ttLib.tables import otTables as ot
from fontTools.ttLib.tables.otBase import BaseTable, ValueRecord

Glyphs = Sequence[str]
Context = tuple[Sequence[Glyphs], Sequence[Glyphs], Sequence[Glyphs], Sequence[BaseTable]]
"""What comes before, the input, what comes after, and the lookups to apply."""
FLAGS = ("RightToLeft", "IgnoreBaseGlyphs", "IgnoreLigatures", "IgnoreMarks")
MARKS = (ot.MarkBasePos, ot.MarkMarkPos, ot.MarkLigPos)
CONTEXTS = (ot.ContextSubst, ot.ChainContextSubst, ot.ContextPos, ot.ChainContextPos)
GENERATED = ("aalt", "size")  # editors make these themselves, and their syntax is their own


def _glyphs(names: Iterable[str]) -> str:
    return " ".join(f"\\{name}" for name in names)


def _classes(groups: Iterable[Glyphs]) -> str:
    return " ".join(f"[{_glyphs(group)}]" for group in groups)


def _members(definition: BaseTable | None, among: Glyphs) -> Mapping[int, Glyphs]:
    members = defaultdict(list)
    for name in among:
        members[definition.classDefs.get(name, 0) if definition else 0].append(name)
    return members


def _value(record: ValueRecord | None) -> str:
    fields = ("XPlacement", "YPlacement", "XAdvance", "YAdvance")
    return f"<{' '.join(str(getattr(record, field, 0)) for field in fields)}>"


def _anchor(anchor: BaseTable | None) -> str:
    return f"<anchor {anchor.XCoordinate} {anchor.YCoordinate}>" if anchor else "<anchor NULL>"


def _field(table: BaseTable | None, *names: str) -> Sequence[BaseTable]:
    """The first of `names` that `table` has: the kinds of context table name the same things differently."""
    return next((getattr(table, name) for name in names if hasattr(table, name)), ())


def _contexts(table: BaseTable, order: Glyphs) -> Iterator[Context]:
    records = "SubstLookupRecord", "PosLookupRecord"
    if table.Format == 3:
        parts = (
            _field(table, "BacktrackCoverage")[::-1],
            _field(table, "InputCoverage", "Coverage"),
            _field(table, "LookAheadCoverage"),
        )
        before, inputs, after = ([coverage.glyphs for coverage in part] for part in parts)
        yield before, inputs, after, _field(table, *records)
        return
    kinds = [
        f"{chain}{action}{unit}"
        for chain in ("", "Chain")
        for action in ("Sub", "Pos")
        for unit in ("Rule", "Class")
    ]
    definitions = [
        getattr(table, f"{part}ClassDef", getattr(table, "ClassDef", None))
        for part in ("Backtrack", "Input", "LookAhead")
    ]
    classes, firsts = (
        [_members(one, order) for one in definitions],
        _members(definitions[1], table.Coverage.glyphs),
    )
    for number, group in enumerate(_field(table, *(f"{kind}Set" for kind in kinds))):
        for rule in _field(group, *(kind.replace("Class", "ClassRule") for kind in kinds)):
            parts = _field(rule, "Backtrack")[::-1], _field(rule, "Input", "Class"), _field(rule, "LookAhead")
            before, inputs, after = (
                [[item] if table.Format == 1 else members[item] for item in part]
                for part, members in zip(parts, classes, strict=True)
            )
            first = [table.Coverage.glyphs[number]] if table.Format == 1 else firsts[number]
            yield before, [first, *inputs], after, _field(rule, *records)


def _substitutions(table: BaseTable) -> Iterator[tuple[str, str]]:
    """What each rule matches, and what it does."""
    if isinstance(table, ot.SingleSubst):
        yield from ((f"sub \\{old}", f"by \\{new}") for old, new in table.mapping.items())
    elif isinstance(table, ot.MultipleSubst):
        yield from ((f"sub \\{old}", f"by {_glyphs(new) or 'NULL'}") for old, new in table.mapping.items())
    elif isinstance(table, ot.AlternateSubst):
        yield from ((f"sub \\{old}", f"from {_classes([new])}") for old, new in table.alternates.items())
    elif isinstance(table, ot.LigatureSubst):
        for first, rules in table.ligatures.items():
            yield from ((f"sub {_glyphs([first, *r.Component])}", f"by \\{r.LigGlyph}") for r in rules)
    elif isinstance(table, ot.ReverseChainSingleSubst):
        parts = table.BacktrackCoverage[::-1], [table.Coverage], table.LookAheadCoverage
        before, old, after = (_classes(coverage.glyphs for coverage in part) for part in parts)
        yield f"rsub {before} {old}' {after}", f"by {_classes([table.Substitute])}"


def _positions(table: BaseTable, order: Glyphs) -> Iterator[tuple[str, str]]:
    if isinstance(table, ot.SinglePos):
        for number, name in enumerate(table.Coverage.glyphs):
            yield f"pos \\{name}", _value(table.Value if table.Format == 1 else table.Value[number])
    elif isinstance(table, ot.CursivePos):
        for name, ends in zip(table.Coverage.glyphs, table.EntryExitRecord, strict=True):
            yield f"pos cursive \\{name}", f"{_anchor(ends.EntryAnchor)} {_anchor(ends.ExitAnchor)}"
    elif isinstance(table, ot.PairPos):
        if table.Format == 1:
            rows = zip(table.Coverage.glyphs, table.PairSet, strict=True)
            pairs = [
                (f"\\{first}", f"\\{p.SecondGlyph}", p) for first, row in rows for p in row.PairValueRecord
            ]
        else:
            seconds = {
                number: _classes([group]) for number, group in _members(table.ClassDef2, order).items()
            }
            pairs = [
                (_classes([first]), second, pair)
                for row, first in _members(table.ClassDef1, table.Coverage.glyphs).items()
                for column, second in seconds.items()
                if _value((pair := table.Class1Record[row].Class2Record[column]).Value1) != _value(None)
                or table.ValueFormat2
            ]
        for first, second, pair in pairs:
            if table.ValueFormat2:
                yield f"pos {first} {_value(pair.Value1)} {second}", _value(pair.Value2)
            else:
                yield f"pos {first} {second}", _value(pair.Value1)


def _attachments(table: BaseTable, name: str) -> Iterator[str]:
    marks = (
        getattr(table, "MarkCoverage", None) or table.Mark1Coverage,
        getattr(table, "MarkArray", None) or table.Mark1Array,
    )
    used = {record.Class for record in marks[1].MarkRecord}
    for mark, record in zip(marks[0].glyphs, marks[1].MarkRecord, strict=True):
        yield f"markClass \\{mark} {_anchor(record.MarkAnchor)} @{name}_{record.Class}"

    def anchors(found: Sequence[BaseTable | None]) -> str:
        return " ".join(
            f"{_anchor(one)} mark @{name}_{n}" for n, one in enumerate(found) if one and n in used
        )

    word, prefix = {
        ot.MarkBasePos: ("base", "Base"),
        ot.MarkMarkPos: ("mark", "Mark2"),
        ot.MarkLigPos: ("ligature", "Ligature"),
    }[type(table)]
    records = _field(getattr(table, f"{prefix}Array"), f"{prefix}Record", "LigatureAttach")
    for glyph, record in zip(getattr(table, f"{prefix}Coverage").glyphs, records, strict=True):
        parts = [
            anchors(getattr(part, f"{prefix}Anchor"))
            for part in _field(record, "ComponentRecord") or [record]
        ]
        if any(parts):
            yield f"pos {word} \\{glyph} " + " ligComponent ".join(part or _anchor(None) for part in parts)


class _Writer:
    def __init__(self, font: TTFont, tag: str) -> None:
        self.order, self.tag, self.table = font.getGlyphOrder(), tag, font[tag].table
        self.definitions = font["GDEF"].table if "GDEF" in font else None
        self.blocks: list[str] = []
        self.names: dict[int, list[str]] = {}

    def lookup(self, index: int) -> list[str]:
        """Write it, after those that it calls, and give the names of its blocks."""
        if index not in self.names:
            self.names[index], lookup = [], self.table.LookupList.Lookup[index]
            tables, name = (
                [getattr(table, "ExtSubTable", table) for table in lookup.SubTable],
                f"{self.tag}_{index}",
            )
            if tables and isinstance(tables[0], MARKS):  # apart, the later wins; together, the earlier
                parts = {
                    f"{name}_{n}": [*_attachments(t, f"{name}_{n}")]
                    for n, t in reversed([*enumerate(tables)])
                }
            else:
                parts = {name: self._rules(tables)}
            for name, rules in parts.items():
                if any(not rule.startswith("markClass") for rule in rules):
                    body = "".join(f"    {rule.strip()};\n" for rule in [self._flags(lookup), *rules])
                    self.blocks.append(f"lookup {name} {{\n{body}}} {name};")
                    self.names[index].append(name)
        return self.names[index]

    def _flags(self, lookup: BaseTable) -> str:
        words = [word for bit, word in enumerate(FLAGS) if lookup.LookupFlag >> bit & 1]
        if self.definitions and (kind := lookup.LookupFlag >> 8):
            words += [
                "MarkAttachmentType",
                _classes([_members(self.definitions.MarkAttachClassDef, self.order)[kind]]),
            ]
        if self.definitions and lookup.LookupFlag & 0x10:
            marks = self.definitions.MarkGlyphSetsDef.Coverage[lookup.MarkFilteringSet]
            words += ["UseMarkFilteringSet", _classes([marks.glyphs])]
        return f"lookupflag {' '.join(words) or 0}".replace("[]", "[\\.notdef]")

    def _rules(self, tables: Sequence[BaseTable]) -> list[str]:
        rules: dict[str, str] = {}
        for table in tables:
            found = (
                self._calls(table)
                if isinstance(table, CONTEXTS)
                else [*_substitutions(table), *_positions(table, self.order)]
            )
            for match, action in found:
                rules.setdefault(match, action)
        return [f"{match} {action}" for match, action in rules.items()]

    def _calls(self, table: BaseTable) -> Iterator[tuple[str, str]]:
        for before, inputs, after, records in _contexts(table, self.order):
            if all([*before, *inputs, *after]):
                calls = [
                    [n for r in records if r.SequenceIndex == at for n in self.lookup(r.LookupListIndex)]
                    for at in range(len(inputs))
                ]
                marked = [
                    " lookup ".join([f"{_classes([group])}'", *names])
                    for group, names in zip(inputs, calls, strict=True)
                ]
                verb = "ignore " * (not any(calls)) + self.tag[1:].lower()
                yield " ".join([verb, _classes(before), *marked, _classes(after)]), ""

    def systems(self) -> Iterator[tuple[str, str, BaseTable]]:
        for record in self.table.ScriptList.ScriptRecord if self.table.ScriptList else ():
            script = record.ScriptTag.strip().replace("dflt", "DFLT")
            if record.Script.DefaultLangSys:
                yield script, "dflt", record.Script.DefaultLangSys
            yield from ((script, r.LangSysTag.strip(), r.LangSys) for r in record.Script.LangSysRecord)

    def text(self) -> list[str]:
        uses = [
            (record.FeatureTag, script, language, record.Feature.LookupListIndex)
            for script, language, system in self.systems()
            for record in map(self.table.FeatureList.FeatureRecord.__getitem__, system.FeatureIndex)
            if record.FeatureTag not in GENERATED
        ]
        for index in sorted({index for *_, indices in uses for index in indices}):
            self.lookup(index)
        for tag, group in groupby(sorted(uses, key=lambda use: use[0]), lambda use: use[0]):
            lines = []
            for _, script, language, indices in group:
                calls = "".join(f" lookup {name};" for index in indices for name in self.names[index])
                alone = " exclude_dflt" * (language != "dflt")
                lines.append(f"    script {script}; language {language}{alone};{calls}\n")
            self.blocks.append(f"feature {tag} {{\n{''.join(lines)}}} {tag};")
        return self.blocks


def encode_features(font: TTFont) -> str:
    writers = [_Writer(font, tag) for tag in ("GSUB", "GPOS") if tag in font]
    systems = {(script, language) for writer in writers for script, language, _ in writer.systems()}
    ordered = sorted(
        systems, key=lambda system: (system[0] != "DFLT", system[0], system[1] != "dflt", system[1])
    )
    blocks = ["\n".join(f"languagesystem {script} {language};" for script, language in ordered)]
    blocks += [block for writer in writers for block in writer.text()]
    if "GDEF" in font and (definition := font["GDEF"].table.GlyphClassDef):
        members = _members(definition, font.getGlyphOrder())
        classes = ", ".join(_classes([members[kind]]) if members[kind] else "" for kind in range(1, 5))
        blocks.append(f"table GDEF {{\n    GlyphClassDef {classes};\n}} GDEF;")
    return "\n\n".join(blocks) + "\n"
