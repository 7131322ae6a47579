"""Opening fonts: files, faces of collections, instances of variable fonts, and installed families."""

import io
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import uharfbuzz as hb
from fontTools.ttLib import TTFont, newTable
lazy from find_system_fonts_filename import FindSystemFontsFilenameException, get_system_fonts_filename

from glyphstyle.errors import InputError
from glyphstyle.read.files import read_bytes, read_text
from glyphstyle.read.fonts import Font, subset

SUFFIXES = {".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"}
REGULAR = 400  # weight
REQUIRED, PARSED = {"head", "hhea", "maxp"}, {"head", "hhea", "maxp", "name", "OS/2", "vhea"}
OS2_LENGTHS = (78, 86, 96, 96, 96, 100)  # bytes, by version
NAMES = hb.OTNameIdPredefined


def is_font(path: Path) -> bool:
    return not path.is_dir() and path.suffix.lower().partition("#")[0] in SUFFIXES


def read_font(name: str | Path) -> Font:
    """Open a file, or an installed font by its name. After `#` may come a face or an instance."""
    file, choice = str(name), ""
    if not Path(file).exists() and "#" in file:
        file, _, choice = file.rpartition("#")
    path, index = Path(file), None
    if not path.exists() and path.name == file and not is_font(path):
        path, index = _installed(file)
    data = _unpacked(path)
    faces = [Font(data, number, str(path)) for number in range(hb.Face(hb.Blob(data)).count)]
    if index is None and choice and not faces[0].face.has_var_data:
        index, choice = _chosen_face(faces, choice), ""
    if index is None:
        index = next((face.index for face in faces if re.search(r"\b(SC|CN)\b", face.family)), 0)
    font = faces[index]
    if not font.characters or not {"glyf", "CFF ", "CFF2"} & set(font.face.table_tags):
        raise InputError(f"{path} has no outlines mapped to Unicode characters. Use another font.")
    if choice and not font.face.has_var_data:
        raise InputError(f"{file} is not a variable font. Leave out #{choice}.")
    return _instance(font, choice) if font.face.has_var_data else font


def _plain(name: str | None) -> str:
    return re.sub(r"[\s_-]", "", name or "").casefold()


def _names(face: hb.Face, *ids: int) -> set[str]:
    return {_plain(face.get_name(n.name_id, n.language)) for n in face.list_names() if n.name_id in ids}


def _chosen_face(faces: Sequence[Font], choice: str) -> int:
    for font in faces:
        ours = _names(font.face, NAMES.FONT_FAMILY, NAMES.FULL_NAME, NAMES.POSTSCRIPT_NAME)
        if _plain(choice) in {str(font.index), *ours, *map(_plain, font.family.split()[-1:])}:
            return font.index
    choices = ", ".join(f"{font.index} ({font.family})" for font in faces)
    raise InputError(f"{faces[0].name} has no face {choice}. Choose from: {choices}.")


def _instance(font: Font, choice: str) -> Font:
    """At a named instance, or at `wght=700,wdth=80`. Unless told, at the regular weight."""
    axes = {axis.tag: axis for axis in font.face.axis_infos}
    named = {font.face.get_name(one.subfamily_name_id) or "": one for one in font.face.named_instances}
    place = (
        {"wght": min(max(REGULAR, axes["wght"].min_value), axes["wght"].max_value)} if "wght" in axes else {}
    )
    if found := [one for name, one in named.items() if choice and _plain(name) == _plain(choice)]:
        place = dict(zip(axes, found[0].design_coords, strict=True))
    elif choice not in ("", "0"):
        for setting in choice.split(","):
            match = re.fullmatch(r"\s*(\w+)\s*=\s*(-?\d+\.?\d*)\s*", setting)
            axis = axes.get(match[1]) if match else None
            if not (match and axis and axis.min_value <= float(match[2]) <= axis.max_value):
                ranges = (f"{tag}={a.min_value:g} to {a.max_value:g}" for tag, a in axes.items())
                raise InputError(
                    f"{font.name} has no instance {setting}. Choose from: {', '.join([*named, *ranges])}."
                )
            place[match[1]] = float(match[2])
    plan = hb.SubsetInput()
    plan.keep_everything()
    for tag, axis in axes.items():
        plan.pin_axis_location(font.face, tag, place.get(tag, axis.default_value))
    fixed = subset(font, plan)
    fixed.instanced = True
    return fixed


def _installed_faces() -> Iterator[tuple[tuple[float, ...], str, hb.Face]]:
    """How far each is from a regular style, its file, and the face."""
    with suppress(FindSystemFontsFilenameException):
        for file in sorted(get_system_fonts_filename()):
            blob = hb.Blob.from_file_path(file)
            for face in (hb.Face(blob, index) for index in range(hb.Face(blob).count)):
                value, tags = hb.Font(face).get_style_value, hb.StyleTag
                odd = value(tags.ITALIC), abs(value(tags.WIDTH) - 100), abs(value(tags.WEIGHT) - REGULAR)
                yield odd, file, face


def _installed(name: str) -> tuple[Path, int]:
    """The file and face that have this full name, or else the most regular of this family."""
    kinds = NAMES.FONT_FAMILY, NAMES.TYPOGRAPHIC_FAMILY, NAMES.FULL_NAME, NAMES.POSTSCRIPT_NAME
    found = [
        (odd, file, face.index)
        for odd, file, face in _installed_faces()
        if _plain(name) in _names(face, *kinds)
    ]
    if not found:
        raise InputError(f"There is no file and no installed font called '{name}'. Check the name.")
    _, file, index = min(found)
    return Path(file), index


def installed_with(characters: Sequence[str], tags: Collection[str], weight: float) -> Iterator[Font]:
    """The installed fonts that map some of `characters` and have rules for one of the script `tags`, if any.

    Those with most come first, and of them the plain sans serifs nearest `weight`.
    """
    ranked = []
    for (italic, *_), file, face in _installed_faces():
        shaper, name = hb.Font(face), face.get_name(NAMES.FONT_FAMILY) or ""
        count = sum(bool(shaper.get_nominal_glyph(ord(c))) for c in characters)
        if count and (not tags or set(tags) & set(face.get_table_script_tags("GSUB"))):
            odd = (
                italic,
                "Sans" not in name,
                "Mono" in name,
                abs(shaper.get_style_value(hb.StyleTag.WEIGHT) - weight),
            )
            ranked.append((-count, odd, len(name), file, face.index))
    for *_, file, index in sorted(ranked):
        with suppress(InputError):  # such as one of coloured pictures
            yield read_font(f"{file}#{index}")


def _unpacked(path: Path) -> bytes:
    """The file as HarfBuzz reads it. HarfBuzz takes a cut table for an empty one, so fontTools checks."""
    data = read_bytes(path)
    try:
        font = TTFont(io.BytesIO(data), fontNumber=0, lazy=True, recalcBBoxes=False, recalcTimestamp=False)
        tags = set(font.reader.tables)
        short = "OS/2" in tags and not data.startswith(b"ttcf") and _filled_out(font)
        for tag in tags & PARSED:
            font.get(tag)
        if not (tags >= REQUIRED and all(tag.isascii() for tag in tags)):
            raise ValueError
        if font.flavor or short:
            font.flavor, plain = None, io.BytesIO()
            font.save(plain)
            return plain.getvalue()
        if any(table.offset + table.length > len(data) for table in font.reader.tables.values()):
            raise EOFError
    except Exception as error:  # fontTools raises whatever its parsers run into
        raise InputError(
            f"{path} is damaged or is not a font. Use a whole TTF, OTF, TTC, WOFF or WOFF2 file."
        ) from error
    return data


def _filled_out(font: TTFont) -> bool:
    """Whether OS/2 ended before the last fields of its version, as in some old fonts. They become zeros."""
    table = font.reader["OS/2"]
    if short := len(table) < OS2_LENGTHS[int.from_bytes(table[:2])]:
        font["OS/2"] = newTable("OS/2")
        font["OS/2"].decompile(table.ljust(OS2_LENGTHS[-1], b"\0"), font)
    return short


def read_fonts(paths: Sequence[str | Path]) -> list[Font]:
    """Open font files, all the fonts below folders, and those that `.txt` files list a line each."""
    files = []
    for path in map(Path, paths):
        if path.is_dir():
            found = sorted(file for file in path.rglob("*") if file.suffix.lower() in SUFFIXES)
        elif path.suffix == ".txt":
            lines = map(str.strip, read_text(path).splitlines())
            found = [path.parent / line for line in lines if line and not line.startswith("#")]
        else:
            found = [path]
        if not found:
            raise InputError(f"{path} holds no fonts. Name font files, or a folder or a list of them.")
        files += found
    fonts = {file: read_font(file) for file in dict.fromkeys(files)}
    return [fonts[file] for file in files]
