"""The one training loop: for pretraining, and for tuning on a user's examples."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from time import monotonic

import torch
from torch import Tensor, nn

from glyphstyle.errors import GlyphstyleError
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Course
from glyphstyle.learning.device import fast_bfloat16
from glyphstyle.learning.muon import Muon

SECONDS_BETWEEN_CHECKPOINTS = 15  # in tuning
WARM_UP = 0.03  # share of the steps over which the rate rises
DECAY = 0.7  # share over which it falls to zero


@contextmanager
def seeded(seed: int, step: int = -1) -> Iterator[None]:
    """Seed torch's global generators for a while, and leave the caller's as they were."""
    with torch.random.fork_rng(range(torch.cuda.device_count()) if torch.cuda.is_initialized() else []):
        torch.manual_seed((seed * 1_000_003 + step) % 2**32)
        yield


class Trainer:
    """Takes a course through its steps. Each step has its own seed, so a resumed run repeats exactly."""

    def __init__(self, course: Course, context: Context, from_scratch: bool = True) -> None:
        self.course, self.context, self.step = course, context, 0
        self.parameters = {name: p for name, p in course.networks.named_parameters() if p.requires_grad}
        self.optimizers = _optimizers(course, list(self.parameters.values()), from_scratch)

    def run(self, steps: int, label: str) -> Iterator[Mapping[str, Tensor]]:
        """Train until `steps` steps are done in all, yielding the losses of each."""
        for step in self.context.reporter.track(range(self.step, steps), label):
            rate = self.course.rate * min(1, (step + 1) / (WARM_UP * steps), (1 - step / steps) / DECAY)
            with torch.no_grad():
                self.course.prepare(step, steps)
            with seeded(self.context.seed, step), torch.enable_grad():
                losses = self.course.losses()
                torch.stack(list(losses.values())).sum().backward()
            if not nn.utils.clip_grad_norm_(self.parameters.values(), 1.0, foreach=True).isfinite():
                raise GlyphstyleError(f"Training diverged at step {step}. Run it again with another --seed.")
            for optimizer in self.optimizers:
                optimizer.param_groups[0]["lr"] = rate
                optimizer.step()
                optimizer.zero_grad()
            self.step = step + 1
            yield {name: loss.detach() for name, loss in losses.items()}

    def state(self) -> dict[str, Tensor]:
        """All that `restore` needs."""
        state = {f"network/{name}": value for name, value in self.course.networks.state_dict().items()}
        for name, parameter in self.parameters.items():
            for optimizer in self.optimizers:
                for key, value in optimizer.state.get(parameter, {}).items():
                    state[f"{type(optimizer).__name__}/{name}/{key}"] = value
        return state | {"step": torch.tensor(self.step)}

    def restore(self, state: Mapping[str, Tensor]) -> None:
        """Go on from `state`. What another machine's optimizers kept is left out and builds up again."""
        networks = self.course.networks
        networks.load_state_dict({name: state[f"network/{name}"] for name in networks.state_dict()})
        names = {parameter: name for name, parameter in self.parameters.items()}
        for optimizer in self.optimizers:
            saved = optimizer.state_dict()
            for index, parameter in enumerate(optimizer.param_groups[0]["params"]):
                prefix = f"{type(optimizer).__name__}/{names[parameter]}/"
                if own := {key.removeprefix(prefix): state[key] for key in state if key.startswith(prefix)}:
                    saved["state"][index] = own
            optimizer.load_state_dict(saved)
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


def _optimizers(
    course: Course, parameters: list[nn.Parameter], from_scratch: bool
) -> list[torch.optim.Optimizer]:
    """AdamW, but Muon for untrained matrices where its bfloat16 is fast. In tuning, Muon gains nothing."""
    fast = from_scratch and fast_bfloat16(parameters[0].device)
    matrices = {p: None for p in parameters if fast and p.ndim == 2 and min(p.shape) >= 24}
    others = [p for p in parameters if p not in matrices]
    optimizers: list[torch.optim.Optimizer] = []
    if others:
        optimizers.append(torch.optim.AdamW(others, course.rate, (0.9, 0.99), weight_decay=0, fused=True))
    if matrices:
        optimizers.append(Muon(list(matrices), course.rate))
    return optimizers
