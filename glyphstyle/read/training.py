"""How a training run is set up: a TOML file, or the same as options."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, get_args

from glyphstyle.errors import InputError
from glyphstyle.interface.context import Method
from glyphstyle.read.files import read_text

PATHS = ("fonts", "sources", "pairs")
MOST = {"steps": 10**9, "parts": 4096, "batch": 4096, "seed": 2**63 - 1}


@dataclass(frozen=True)
class Recipe:
    """What is None is left to the engine."""

    engine: str
    fonts: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    pairs: list[str] = field(default_factory=list)
    weights: str | None = None
    """To start from."""
    method: str | None = None
    steps: int | None = None
    parts: int | None = None
    """Batches in a step, which the ranks share among them."""
    batch: int | None = None
    rate: float | None = None
    seed: int = 0
    losses: dict[str, float] = field(default_factory=dict)
    """A factor for each loss that is to count more or less than the engine has it."""


def _is_amount(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < math.inf


def _wanted(name: str, value: object) -> str:
    """What `name` must be, if `value` is not."""
    if name in PATHS:
        right, wanted = isinstance(value, list) and all(isinstance(v, str) for v in value), "a list of paths"
    elif name == "losses":
        right = isinstance(value, dict) and all(map(_is_amount, value.values()))
        wanted = "a table of numbers from 0 up"
    elif name in MOST:
        least = -MOST[name] if name == "seed" else 1
        right = type(value) is int and least <= value <= MOST[name]
        wanted = "a whole number" + f" from 1 to {MOST[name]:,}" * (least == 1)
    elif name == "method":
        right, wanted = value in get_args(Method), " or ".join(map(repr, get_args(Method)))
    elif name == "rate":
        right, wanted = _is_amount(value) and value != 0, "a number above 0"
    else:
        right, wanted = isinstance(value, str), "text in quotes"
    return "" if right else wanted


def checked(settings: Mapping[str, Any], folder: Path, place: str) -> dict[str, Any]:
    """Fields of a `Recipe`, with their paths taken from `folder`. Errors say that they come from `place`."""
    names = [one.name for one in fields(Recipe)]
    for name, value in settings.items():
        if name not in names:
            raise InputError(f"{place} has the unknown setting '{name}'. Use only: {', '.join(names)}.")
        if wanted := _wanted(name, value):
            raise InputError(f"{place} has {value!r} for {name}. Give it {wanted}.")

    def whole(path: str) -> str:
        installed = Path(path).name == path and "." not in path and not (folder / path).exists()
        return path if installed else str((folder / Path(path).expanduser()).absolute())

    paths: dict[str, Any] = {name: [*map(whole, settings[name])] for name in PATHS if name in settings}
    return {**settings, **paths} | ({"weights": whole(settings["weights"])} if "weights" in settings else {})


def read_recipe(path: Path) -> dict[str, Any]:
    try:
        return checked(tomllib.loads(read_text(path)), path.parent, str(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}. Correct it there.") from error
