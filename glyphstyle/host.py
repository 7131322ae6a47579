"""Finds plugins and holds what they registered. Imports no torch."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import entry_points

import pluggy
lazy from typer import Typer

from glyphstyle.errors import InputError
from glyphstyle.interface import hooks
from glyphstyle.interface.hooks import EngineInfo, FontFormat, Kind
from glyphstyle.write import formats


class Host:
    """The installed plugins. One that fails is listed in `failures`, and the rest keep working."""

    def __init__(self) -> None:
        self.engines: dict[str, EngineInfo] = {}
        self.font_formats: dict[str, FontFormat] = {}
        self.failures: dict[str, str] = {}
        self._manager = pluggy.PluginManager(hooks.GROUP)
        self._manager.add_hookspecs(hooks)
        self._register("glyphstyle", formats)
        # This distribution's own plugins come first, so that a clash of names is the newcomer's failure.
        points = entry_points(group=hooks.GROUP)
        for point in sorted(points, key=lambda p: (not p.dist or p.dist.name != "glyphstyle", p.name)):
            with self._blamed_on(point.name):
                self._register(point.name, point.load())

    def _register(self, name: str, plugin: object) -> None:
        self._manager.register(plugin, name)
        engines = {info.name: info for found in self._only(plugin, "glyphstyle_engines")() for info in found}
        font_formats = {
            form.suffix: form for found in self._only(plugin, "glyphstyle_font_formats")() for form in found
        }
        if taken := (engines.keys() & self.engines.keys()) | (font_formats.keys() & self.font_formats.keys()):
            raise ValueError(f"another plugin already offers {', '.join(sorted(taken))}")
        self.engines |= engines
        self.font_formats |= font_formats

    def _only(self, plugin: object, hook: str) -> pluggy.HookCaller:
        return self._manager.subset_hook_caller(hook, self._manager.get_plugins() - {plugin})

    @contextmanager
    def _blamed_on(self, name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.failures[name] = f"{type(error).__name__}: {error}"

    def add_commands(self, app: Typer) -> None:
        for name, plugin in self._manager.list_name_plugin():
            if name not in self.failures:
                with self._blamed_on(name):
                    self._only(plugin, "glyphstyle_commands")(app=app)

    def engines_of(self, kind: Kind) -> list[EngineInfo]:
        """The default first."""
        return sorted((e for e in self.engines.values() if e.kind == kind), key=lambda e: -e.priority)

    def engine(self, name: str | None, kind: Kind | None = None) -> EngineInfo:
        """The engine called `name`, which must be of `kind`; without a name, the default of `kind`."""
        choices = self.engines_of(kind) if kind else list(self.engines.values())
        for info in choices:
            if name in (None, info.name):
                return info
        wanted = " ".join(filter(None, [kind, "engine", name and f"called '{name}'"]))
        names = ", ".join(info.name for info in choices) or "none"
        raise InputError(f"There is no {wanted}. Install its plugin, or choose from those here: {names}.")


@cache
def host() -> Host:
    return Host()
