"""A recipe has a layer on each line, the lowest first: colours in hex, then `name=value` for what differs."""

from dataclasses import dataclass
from functools import lru_cache

from PIL import ImageColor


@dataclass(frozen=True)
class Layer:
    """Lengths are in points, 200 to the em."""

    colours: tuple[tuple[int, ...], ...]
    by: str = "y"
    """The pattern that chooses among the colours."""
    only: str = ""
    """A pattern that masks the layer, where it is below `above`."""
    above: float = 0.5
    size: float = 20
    tall: float = 1
    angle: float = 0
    """With the two before: of the patterns."""
    grain: float = 0
    """Fine noise in the choice of colour."""

    grow: float = 0
    ring: float = 0
    """If set, only a band this wide inside the edge is drawn."""
    rough: float = 0
    pixel: float = 0
    drip: float = 0
    cap: float = 0
    """If set, only a heap this thick on what faces up is drawn."""
    dx: float = 0
    dy: float = 0
    solid: float = 0
    """If set, the shape is swept along `dx` and `dy`, not moved."""
    blur: float = 0
    inner: float = 0
    """If set, what lies outside the shape is drawn, on the ink alone."""
    gain: float = 1
    """Times the opacity."""

    bevel: float = 0
    chisel: float = 0
    bump: float = 0
    """How far the pattern raises the surface."""
    relief: float = 0.6
    gloss: float = 0
    mirror: float = 0
    """How far the surface's tilt shifts the choice of colour."""

    flames: float = 0
    """If set, the layer is heat that rises this high."""
    stars: float = 0
    """If set, the layer is this share of the possible glints, `size` apart."""


@lru_cache(16)
def parse(recipe: str) -> list[Layer]:
    layers = []
    for words in filter(None, map(str.split, recipe.splitlines())):
        colours = tuple(ImageColor.getrgb(f"#{word}")[:3] for word in words if "=" not in word)
        given = dict(word.split("=") for word in words if "=" in word)
        numbers = {name: float(value) for name, value in given.items() if name not in ("by", "only")}
        layers.append(Layer(colours, given.get("by", "y"), given.get("only", ""), **numbers))
    return layers
