"""Jobs on many pictures: where each goes, and sharing out the work."""

import sys
from collections.abc import Callable, Iterator, Sequence
from multiprocessing import current_process
from pathlib import Path
from typing import cast

import cv2
import torch
from torch.utils.data import DataLoader, Dataset

from glyphstyle.errors import GlyphstyleError, InputError
from glyphstyle.interface.context import Context
from glyphstyle.learning.ranks import among_ranks, is_leading
from glyphstyle.read.pictures import pictures_in
from glyphstyle.write.files import check_output, free_name

SHARED_FROM, BATCH, MOST_WORKERS = 64, 8, 8


def plan_outputs(given: Path, output: str | Path | None, tag: str, inputs: list[Path]) -> dict[Path, Path]:
    """Where the result for each picture goes. A default name is the input's, with `tag` added."""
    if given.is_dir():
        folder = Path(output) if output else free_name(Path(f"{given.resolve().name}-{tag}"))
        plan = {path: folder / f"{path.stem}.png" for path in pictures_in(given)}
    elif output and (Path(output).is_dir() or not Path(output).suffix):
        plan = {given: Path(output) / f"{given.stem}.png"}
    else:
        plan = {given: Path(output) if output else free_name(Path(f"{given.stem}-{tag}.png"))}
    claimed: dict[Path, Path] = {}
    for source, result in plan.items():
        if claimed.setdefault(result, source) != source:
            raise InputError(f"{claimed[result]} and {source} would both become {result}. Rename one.")
        check_output(result, [source, *inputs])
    return plan


def spread_out[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], context: Context, label: str
) -> Iterator[Result]:
    """`work` on each of `items`, in order: shared among the ranks, or on Linux a process for each core.

    One small picture is too little work to keep several cores busy.
    """
    cores = min(torch.get_num_threads(), MOST_WORKERS)
    if (
        is_leading()
        or sys.platform != "linux"
        or context.device != "cpu"
        or cores < 2
        or len(items) < SHARED_FROM
        or current_process().daemon
    ):
        yield from among_ranks(work, context.reporter.track(items, label))
        return

    def batch(some: list[Item]) -> list[Result] | GlyphstyleError:
        try:
            return [work(item) for item in some]
        except GlyphstyleError as error:
            return error

    loader = DataLoader(
        cast(Dataset[Item], items), BATCH, collate_fn=batch, num_workers=cores, multiprocessing_context="fork"
    )
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)  # its threads would not be there after a fork, and a worker would wait for them
    batches = iter(loader)
    cv2.setNumThreads(threads)
    for _ in context.reporter.track(range(len(batches)), label):
        if isinstance(results := next(batches), GlyphstyleError):
            raise results
        yield from results
