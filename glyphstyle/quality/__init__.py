"""Measures of glyphs and pictures."""
