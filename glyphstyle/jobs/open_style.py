"""From what the user gave as a style, a name, a file or a picture, to one that can be drawn."""

import contextlib
import difflib
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path
from torch import Tensor

from glyphstyle.errors import GlyphstyleError, InputError
from glyphstyle.host import host
from glyphstyle.interface.context import Context
from glyphstyle.interface.tensors import Style
from glyphstyle.jobs.engines import Engine
from glyphstyle.jobs.learn_effect import learn_effect, tell_if_material
from glyphstyle.jobs.painter import Painter
from glyphstyle.read.examples import read_example
from glyphstyle.read.files import read_bytes
from glyphstyle.read.looks import Look, with_background
from glyphstyle.read.ready_made import ready_made
from glyphstyle.read.styles import SUFFIX, is_style, read_style
from glyphstyle.write.files import write_file
from glyphstyle.write.styles import encode_style


def open_style(
    given: str | Path,
    context: Context,
    engine: str | None = None,
    weights: str | Path | None = None,
    look: Look | None = None,
    background: Tensor | None = None,
) -> Painter:
    """`engine`, `weights` and the context's settings say how a picture is learned."""
    path = Path(given)
    if is_style(path):
        style = read_style(path)
    elif path.name == str(given) and not path.suffix and not path.is_file():
        if path.name.lower() not in ready_made():
            near = "".join(
                f" Did you mean {name}?" for name in difflib.get_close_matches(path.name, ready_made(), 1)
            )
            raise InputError(
                f"There is no file or style called '{given}'.{near} `glyphstyle styles` lists them."
            )
        style = ready_made()[path.name.lower()]
    else:
        style = _learned_once(path, Engine(host().engine(engine, "effect"), context, weights))
        tell_if_material(style, path, context.reporter)
        context, engine, weights = context.plain(), None, None
    return Painter(
        with_background((look or Look()).on(style), background), context, str(given), engine, weights
    )


def _learned_once(picture: Path, engine: Engine) -> Style:
    """Learn `picture`, unless the cache has it. The cache may be unwritable or damaged, at no harm."""
    key = sha256(read_bytes(picture) + engine.fingerprint().encode()).hexdigest()
    cached = user_cache_path("glyphstyle") / (key + SUFFIX)
    with contextlib.suppress(InputError):
        return read_style(cached)
    style = learn_effect([read_example(picture)], engine)[0]
    with contextlib.suppress(GlyphstyleError):
        write_file(cached, encode_style(style))
    return style
