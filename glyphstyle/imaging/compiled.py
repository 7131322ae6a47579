"""Inner loops as machine code."""

from __future__ import annotations

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

from numba import njit

Given = ParamSpec("Given")
Result = TypeVar("Result")


def compiled(fastmath: bool = False) -> Callable[[Callable[Given, Result]], Callable[Given, Result]]:
    """The code is kept for later runs, unless neither the package's folder nor the home can be written."""

    def decorate(function: Callable[Given, Result]) -> Callable[Given, Result]:
        try:
            return cast(Callable[Given, Result], njit(function, cache=True, fastmath=fastmath, nogil=True))
        except RuntimeError:
            return cast(Callable[Given, Result], njit(function, fastmath=fastmath, nogil=True))

    return decorate
