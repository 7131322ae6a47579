"""The built-in plugins. None imports another."""
