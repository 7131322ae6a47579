"""Training data that the CPU has to make, such as drawn glyphs."""

from __future__ import annotations

import itertools
import random
import sys
from collections.abc import Callable, Iterator, Sequence

import cv2
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from glyphstyle.interface.context import Context

MOST_WORKERS = 8


class Feed(Dataset[Sequence[Tensor]]):
    """Numbered batches, each made by `make` from its own dice. Beside a GPU, other cores make them ahead."""

    def __init__(self, make: Callable[[random.Random], Sequence[Tensor]], context: Context) -> None:
        self.make, self.context = make, context
        # Fonts cannot be pickled, so the workers have to be forked.
        ahead = context.device != "cpu" and sys.platform == "linux"
        self.workers = min(MOST_WORKERS, torch.get_num_threads() - 1) if ahead else 0
        self.next, self.batches = -1, iter(list[Sequence[Tensor]]())

    def __getitem__(self, number: int) -> Sequence[Tensor]:
        return self.make(random.Random(f"{self.context.seed}/{number}"))

    def take(self, number: int) -> list[Tensor]:
        """That batch, on the device. Counting upward is fastest."""
        if number != self.next:
            self.batches = self._from(number)
        self.next = number + 1
        return [part.to(self.context.device, non_blocking=True) for part in next(self.batches)]

    def _from(self, first: int) -> Iterator[Sequence[Tensor]]:
        if not self.workers:
            return map(self.__getitem__, itertools.count(first))
        cv2.setNumThreads(0)  # its threads would not survive the fork
        numbers = range(first, sys.maxsize)
        loader = DataLoader(
            self, None, sampler=numbers, num_workers=self.workers, pin_memory=True,
            multiprocessing_context="fork", generator=torch.Generator(),
        )  # fmt: skip
        return iter(loader)
