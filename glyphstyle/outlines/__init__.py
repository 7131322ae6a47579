"""Glyphs as curves: tracing them, spacing them, and building one from others."""
