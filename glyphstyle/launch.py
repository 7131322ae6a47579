"""This process's place among those that `torchrun` started. Imports no torch."""

import os


def _given(name: str, alone: int) -> int:
    return int(os.environ[name]) if "TORCHELASTIC_RUN_ID" in os.environ else alone


def rank() -> int:
    """0 for the leader, which alone writes files and messages."""
    return _given("RANK", 0)


def ranks() -> int:
    return _given("WORLD_SIZE", 1)


def local_rank() -> int:
    """Its number on its own machine, which is also its GPU's."""
    return _given("LOCAL_RANK", 0)
