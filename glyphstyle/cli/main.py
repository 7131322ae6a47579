"""The `glyphstyle` command: how it starts, and how it ends."""

import atexit
import gc
import io
import os
import signal
import sys

from glyphstyle.errors import GlyphstyleError, is_out_of_memory
from glyphstyle.launch import rank
from glyphstyle.write.staging import settle_all

SHOW_CURSOR = b"\x1b[?25h\n"  # which a progress bar hides


def _end_on_signals() -> None:
    """At once, not by an exception, which an import or a compiler would swallow or crash on."""
    own = os.getpid()

    def end(number: int, frame: object) -> None:
        try:
            if os.getpid() == own and not rank():
                settle_all()
                os.write(2, SHOW_CURSOR * os.isatty(2) + b"Interrupted. No file was left half-written.\n")
        finally:
            os._exit(1)

    for number in signal.SIGINT, signal.SIGTERM:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, end)


def _explained(error: Exception) -> str:
    if isinstance(error, GlyphstyleError):
        return str(error)
    if is_out_of_memory(error):
        return "There is not enough memory. Use smaller input, or close other programs."
    if isinstance(error, OSError) and error.strerror:
        return f"Cannot use {error.filename or 'a file'}: {error.strerror}. Mend that, and run it again."
    return f"glyphstyle failed unexpectedly ({type(error).__name__}: {error}). Please report this."


def _skip_last_collection() -> None:
    if "triton" not in sys.modules:  # which would report its objects as leaks
        gc.freeze()


def main() -> None:
    _end_on_signals()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    os.environ.setdefault("PYTORCH_ENABLE_MPS_FALLBACK", "1")  # MPS lacks two operations of tuning
    # A waiting thread otherwise spins so long that another busy program slows a job ten times over.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    # Importing torch makes a million lasting objects. Searching them for garbage takes half a second.
    gc.set_threshold(200_000)
    atexit.register(_skip_last_collection)
    from glyphstyle.cli.app import build_app  # only now, so that an interrupt finds its handler
    from glyphstyle.cli.output import say

    try:
        build_app()(prog_name="glyphstyle")
    except Exception as error:
        say(_explained(error), "red")
        sys.exit(getattr(error, "exit_code", 1))
