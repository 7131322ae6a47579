"""Tensors in, users' files out."""
