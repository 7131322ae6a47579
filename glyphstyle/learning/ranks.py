"""Sharing work among the processes that `torchrun` started. In a lone process, all of it runs in place."""

import atexit
import time
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from datetime import timedelta
from functools import wraps
from itertools import islice
from typing import Any

import torch
import torch.distributed as dist

from glyphstyle.errors import GlyphstyleError
from glyphstyle.launch import local_rank, rank, ranks

PATIENCE = timedelta(days=1)  # the others wait while the leader learns

_leading = ContextVar("leading", default=False)


def join() -> None:
    """Meet the other ranks, once."""
    if not dist.is_initialized():
        if cuda := torch.cuda.is_available():
            torch.cuda.set_device(local_rank() % torch.cuda.device_count())
        dist.init_process_group("cpu:gloo,cuda:nccl" if cuda else "gloo", timeout=PATIENCE)
        atexit.register(_leave)


def _leave() -> None:
    # Gloo's threads need the interpreter to free their last tensors, and abort if it has begun to end.
    time.sleep(1)
    dist.destroy_process_group()


def _told(message: object = None) -> Any:  # noqa: ANN401
    """The leader's `message`, on every rank."""
    box = [message]
    dist.broadcast_object_list(box, 0)
    return box[0]


def _tried[Result](work: Callable[..., Result], *given: object) -> Result | GlyphstyleError:
    try:
        return work(*given)
    except GlyphstyleError as error:
        return error


def _raised[Result](outcome: Result | GlyphstyleError) -> Result:
    if isinstance(outcome, GlyphstyleError):
        raise outcome
    return outcome


def by_leader[Result](work: Callable[[], Result]) -> Result:
    """Every rank calls this. The leader alone does `work`, and all get its result or its error."""
    if ranks() == 1:
        return work()
    join()
    return _raised(_told(None if rank() else _tried(work)))


def led[**Options, Result](job: Callable[Options, Result]) -> Callable[Options, Result]:
    """Let the leader alone run `job`, and the others do what it hands out through `among_ranks`."""

    @wraps(job)
    def run(*given: Options.args, **options: Options.kwargs) -> Result:
        if ranks() == 1 or _leading.get():
            return job(*given, **options)
        join()
        if rank():
            return _raised(_follow())
        token = _leading.set(True)
        try:
            outcome = _tried(lambda: job(*given, **options))
        finally:
            _leading.reset(token)
        dist.scatter_object_list([None], [("end", outcome)] * ranks())
        return _raised(outcome)

    return run


def _follow() -> Any:  # noqa: ANN401
    box: list[Any] = [None]
    while True:
        dist.scatter_object_list(box)
        match box[0]:
            case "end", outcome:
                return outcome
            case "work", work:
                pass
            case "items", items:
                dist.gather_object([_tried(work, item) for item in items])


def is_leading() -> bool:
    return _leading.get()


def among_ranks[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`work` on each of `items`, in order. Within a `led` job, each rank gets a copy of `work`."""
    if not is_leading():
        yield from map(work, items)
        return
    dist.scatter_object_list([None], [None] + [("work", work)] * (ranks() - 1))
    items, shares = iter(items), list[Any]([None] * ranks())
    while turn := list(islice(items, ranks())):
        dist.scatter_object_list([None], [("items", turn[one : one + 1]) for one in range(ranks())])
        dist.gather_object([_tried(work, turn[0])], shares)
        yield from [_raised(outcome) for share in shares for outcome in share]
