"""The one training loop: for pretraining, and for tuning on a user's examples."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from time import monotonic

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from glyphstyle.errors import GlyphstyleError, InputError
from glyphstyle.imaging.filters import tiled
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Course, Turn
from glyphstyle.launch import rank, ranks
from glyphstyle.learning.optimizers import optimizers_for

SECONDS_BETWEEN_CHECKPOINTS = 15  # in tuning
WARM_UP = 0.03  # share of the steps over which the rate rises
DECAY = 0.7  # share over which it falls to zero


@contextmanager
def seeded(seed: int, step: int = -1) -> Iterator[None]:
    """Seed torch's global generators for a while, and leave the caller's as they were."""
    with torch.random.fork_rng(range(torch.cuda.device_count()) if torch.cuda.is_initialized() else []):
        torch.manual_seed((seed * 1_000_003 + step) % 2**32)
        yield


class Objective(nn.Module):
    """A course's losses, each times its factor, as the module that DistributedDataParallel needs."""

    def __init__(self, course: Course, factors: Mapping[str, float]) -> None:
        super().__init__()
        self.networks, self.losses, self.factors = course.networks, course.losses, factors

    def forward(self) -> dict[str, Tensor]:
        losses = self.losses()
        for name in self.factors.keys() - losses.keys():
            raise InputError(f"There is no loss '{name}'. Set only these: {', '.join(losses)}.")
        factors = {name: self.factors.get(name, 1) for name in losses}
        if not any(factors.values()):
            raise InputError("Every loss is turned off. Give at least one a factor above 0.")
        # Cut off, since a gradient of zero would still let the weights behind it decay.
        return {
            name: factor * losses[name] if factor else losses[name].new_zeros(())
            for name, factor in factors.items()
        }


class Trainer:
    """Takes a course through its steps, each the mean of `parts` batches, which ranks take if `shared`.

    Each batch has its own seed, so neither resuming nor the number of ranks changes the result.
    """

    def __init__(
        self,
        course: Course,
        context: Context,
        from_scratch: bool = True,
        parts: int = 1,
        factors: Mapping[str, float] | None = None,
        shared: bool = False,
    ) -> None:
        self.course, self.context, self.step, self.parts = course, context, 0, parts
        self.objective: nn.Module = Objective(course, factors or {})
        self.own = range(parts)
        if shared and ranks() > 1:
            self.objective = DistributedDataParallel(self.objective, find_unused_parameters=True)
            self.own = range(rank(), parts, ranks())
        self.parameters = {name: p for name, p in course.networks.named_parameters() if p.requires_grad}
        self.optimizers = optimizers_for(list(self.parameters.values()), from_scratch)

    def run(self, steps: int, label: str) -> Iterator[Mapping[str, Tensor]]:
        """Train until `steps` steps are done in all, yielding the losses of each one's last batch."""
        for step in self.context.reporter.track(range(self.step, steps), label):
            rate = self.course.rate * min(1, (step + 1) / (WARM_UP * steps), (1 - step / steps) / DECAY)
            for part in self.own:
                losses = self._learn(Turn(step, steps, part, self.parts))
            if not nn.utils.clip_grad_norm_(self.parameters.values(), 1.0).isfinite():
                raise GlyphstyleError(f"Training diverged at step {step}. Run it again with another --seed.")
            for optimizer in self.optimizers:
                optimizer.step(rate)
            self.step = step + 1
            yield {name: loss.detach() for name, loss in losses.items()}

    def _learn(self, turn: Turn) -> Mapping[str, Tensor]:
        with torch.no_grad():
            self.course.prepare(turn)
        objective, last = self.objective, turn.part == self.own[-1]
        kept = (
            objective.no_sync()
            if isinstance(objective, DistributedDataParallel) and not last
            else nullcontext()
        )
        with seeded(self.context.seed, turn.number()), torch.enable_grad(), kept:
            losses = objective()
            (torch.stack(list(losses.values())).sum() / len(self.own)).backward()
        return losses

    def sheet(self) -> Tensor | None:
        """One picture of how the networks do."""
        with seeded(self.context.seed), torch.no_grad():
            return tiled(self.course.sheet().float().cpu()) if self.course.sheet else None

    def state(self) -> dict[str, Tensor]:
        """All that `restore` needs."""
        weights = self.course.networks.state_dict(prefix="network/")
        return weights | self._remembered() | {"step": torch.tensor(self.step)}

    def _remembered(self) -> dict[str, Tensor]:
        return {
            f"{type(optimizer).__name__}/{name}/{key}": value
            for name, parameter in self.parameters.items()
            for optimizer in self.optimizers
            for key, value in optimizer.state.get(parameter, {}).items()
        }

    def restore(self, state: Mapping[str, Tensor]) -> None:
        """Go on from `state`. What another machine's optimizers kept is left out and builds up again."""
        networks = self.course.networks
        networks.load_state_dict({name: state[f"network/{name}"] for name in networks.state_dict()})
        for name, value in self._remembered().items():
            value.copy_(state.get(name, value))
        self.step = int(state["step"])


def fit(course: Course, steps: int, context: Context, label: str) -> None:
    """Tune pretrained networks: take `course` from its first step to its last."""
    trainer, saved_at = Trainer(course, context, from_scratch=False), monotonic()
    if state := context.checkpoints.load(label):
        trainer.restore(state)
    for _ in trainer.run(steps, label):
        if trainer.step == steps or monotonic() - saved_at > SECONDS_BETWEEN_CHECKPOINTS:
            context.checkpoints.save(label, trainer.state())
            saved_at = monotonic()
