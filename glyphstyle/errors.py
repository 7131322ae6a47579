"""The errors that users see. Each message names the file, the cause and the fix."""


class GlyphstyleError(Exception):
    """A job failed for a reason other than its input."""

    exit_code = 1


class InputError(GlyphstyleError):
    """A wrong call, or a file that cannot be used."""

    exit_code = 2


class EngineError(GlyphstyleError):
    """An engine raised, or broke the interface."""


def is_out_of_memory(error: Exception) -> bool:
    """torch and OpenCV raise errors of their own for it."""
    signs = ("can't allocate memory", "out of memory", "Insufficient memory", "bad_alloc")
    return isinstance(error, MemoryError) or any(sign in str(error) for sign in signs)
