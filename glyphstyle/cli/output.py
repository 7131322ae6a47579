"""Results go to stdout; progress and messages to stderr."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from time import monotonic

from rich.console import Console
from rich.text import Text
lazy from rich import progress

from glyphstyle.interface.context import Reporter
from glyphstyle.launch import rank

SECONDS_BETWEEN_LINES = 10  # of progress, where stderr is a file or a pipe

messages = Console(stderr=True, quiet=rank() > 0)


def _plain(text: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def say(message: str, colour: str = "") -> None:
    """`message` may hold users' text, so it is never read as markup or as terminal codes."""
    messages.print(Text(_plain(message), colour), soft_wrap=True)


def show(result: Mapping[str, object], paths: Iterable[Path | str], as_json: bool) -> None:
    """A pipe gets the paths as the file system has them, whatever the console's encoding."""
    lines = [json.dumps(result, default=str)] if as_json else [*map(str, paths)]
    if rank():
        return
    if sys.stdout.isatty():
        print(*map(_plain, lines), sep="\n")
    else:
        sys.stdout.buffer.writelines(os.fsencode(line) + b"\n" for line in lines)
    sys.stdout.flush()


class Log(Reporter):
    """Progress as plain lines."""

    def track[T](self, items: Sequence[T], label: str) -> Iterator[T]:
        start = monotonic()
        due = start + 1
        for done, item in enumerate(items):
            if done and (now := monotonic()) > due:
                left = timedelta(seconds=round((now - start) * (len(items) - done) / done))
                say(f"{label}: {done / len(items):.0%}, {left} left")
                due = now + SECONDS_BETWEEN_LINES
            yield item

    def note(self, message: str) -> None:
        say(message)


class Bars(Log):
    """Progress as bars on a terminal."""

    def __init__(self) -> None:
        columns = (
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            "left",
        )
        label = progress.TextColumn("{task.description}", markup=False)
        self.bars = progress.Progress(label, *columns, console=messages, transient=True)

    def track[T](self, items: Sequence[T], label: str) -> Iterator[T]:
        task = self.bars.add_task(label, total=len(items))
        try:
            for item in items:
                yield item
                self.bars.advance(task)
        finally:
            self.bars.remove_task(task)


def call[T](job: Callable[..., T], options: Mapping[str, object]) -> T:
    """Run `job` with a command's `options`, which have its parameters' names."""
    given = {name: value for name, value in options.items() if value is not None}
    del given["as_json"]
    if (quiet := given.pop("quiet")) or not messages.is_terminal:
        return job(**given, reporter=Reporter() if quiet else Log())
    reporter = Bars()
    with reporter.bars:
        return job(**given, reporter=reporter)
