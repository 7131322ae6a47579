"""Inner loops as machine code. This reaches into numba, so `pyproject.toml` caps its version."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys


class QuickCache(FunctionCache):
    def load_overload(self, sig: object, target_context: object) -> object:
        """numba's own first imports its whole compiler, which takes longer than painting a headline."""
        rtsys.initialize(target_context)
        with suppress(OSError):
            return self._load_overload(sig, target_context)
        return None

    def save_overload(self, sig: object, data: object) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


def compiled[**Given, Result](
    fastmath: bool = False,
) -> Callable[[Callable[Given, Result]], Callable[Given, Result]]:
    """The code is kept for later runs, where the package's folder or the home can be written."""

    def decorate(function: Callable[Given, Result]) -> Any:  # noqa: ANN401
        dispatcher: Any = njit(function, fastmath=fastmath, nogil=True)
        with suppress(RuntimeError):
            dispatcher._cache = QuickCache(function)
        return dispatcher

    return decorate
