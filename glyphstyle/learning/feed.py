"""Training data that the CPU has to make, such as drawn glyphs."""

import os
import random
import sys
from collections.abc import Callable, Iterator, Sequence

import cv2
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from glyphstyle.interface.context import Context

MOST_WORKERS = 8  # for each part of a step


class Feed(Dataset[Sequence[Tensor]]):
    """Numbered batches, each made by `make` from its own dice. Beside a GPU, other cores make them ahead."""

    def __init__(self, make: Callable[[random.Random], Sequence[Tensor]], context: Context) -> None:
        self.make, self.context = make, context
        # `make` cannot be pickled, so the workers have to be forked.
        self.ahead = context.device.startswith("cuda") and sys.platform == "linux"
        self.coming: dict[int, Iterator[Sequence[Tensor]]] = {}

    def __getitem__(self, number: int) -> Sequence[Tensor]:
        return self.make(random.Random(f"{self.context.seed}/{number}"))

    def take(self, number: int, stride: int) -> list[Tensor]:
        """That batch, on the device. The one `stride` later is expected to be taken next."""
        batches = self.coming.pop(number, None) or self._from(range(number, sys.maxsize, stride))
        self.coming[number + stride] = batches
        return [part.to(self.context.device, non_blocking=self.ahead) for part in next(batches)]

    def _from(self, numbers: range) -> Iterator[Sequence[Tensor]]:
        if not self.ahead:
            return map(self.__getitem__, numbers)
        cv2.setNumThreads(0)  # its threads would not survive the fork
        workers = min(MOST_WORKERS, -(-len(os.sched_getaffinity(0)) // numbers.step))
        loader = DataLoader(
            self, None, sampler=numbers, num_workers=workers, pin_memory=True, prefetch_factor=1,
            multiprocessing_context="fork", generator=torch.Generator(),
        )  # fmt: skip
        return iter(loader)
