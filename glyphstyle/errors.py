"""The errors that users see. Each message names the file, the cause and the fix."""


class GlyphstyleError(Exception):
    """A job failed for a reason other than its input."""

    exit_code = 1


class InputError(GlyphstyleError):
    """A wrong call, or a file that cannot be used."""

    exit_code = 2


class EngineError(GlyphstyleError):
    """An engine raised, or broke the interface."""
