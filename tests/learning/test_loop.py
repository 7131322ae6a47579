import pytest
import torch
from torch import nn

from glyphstyle import GlyphstyleError, InputError
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Course
from glyphstyle.learning import loop, optimizers
from glyphstyle.learning.critics import Critic


@pytest.mark.parametrize("muon", [False, True])
def test_the_loop_learns_and_leaves_the_callers_generator_alone(muon, monkeypatch):
    monkeypatch.setattr(optimizers, "fast_bfloat16", lambda device: muon)
    network, before = nn.Linear(32, 32), torch.get_rng_state()

    def losses():
        x = torch.randn(64, 32)
        return {"copy": (network(x) - x).square().mean()}

    trainer = loop.Trainer(Course(network, losses, 0.03), Context())
    assert len(list(trainer.run(300, ""))) == 300
    assert len(trainer.optimizers) == 1 + muon
    assert network.weight.allclose(torch.eye(32), atol=0.05)
    assert torch.get_rng_state().equal(before)


def test_the_steps_are_those_of_torchs_adamw():
    ours, theirs = (nn.Parameter(torch.linspace(-1, 1, 9)) for _ in range(2))
    own, known = optimizers.AdamW([ours]), torch.optim.AdamW([theirs], 0.1, (0.9, 0.99), weight_decay=0)
    for _ in range(5):
        (ours.sin().sum() + theirs.sin().sum()).backward()
        own.step(0.1)
        known.step()
        known.zero_grad()
    assert ours.allclose(theirs, atol=1e-6)


def test_a_loss_that_is_off_does_not_even_decay_its_weights(monkeypatch):
    monkeypatch.setattr(optimizers, "fast_bfloat16", lambda device: True)
    networks = nn.ModuleDict({"on": nn.Linear(32, 32), "off": nn.Linear(32, 32)})
    before = {name: network.weight.clone() for name, network in networks.items()}
    course = Course(networks, lambda: {name: one.weight.sum() for name, one in networks.items()}, 0.1)
    list(loop.Trainer(course, Context(), factors={"off": 0}).run(2, ""))
    assert [networks[name].weight.equal(before[name]) for name in networks] == [False, True]
    with pytest.raises(InputError, match="Every loss is turned off"):
        list(loop.Trainer(course, Context(), factors={"off": 0, "on": 0}).run(2, ""))


def test_divergence_stops_before_the_weights_are_harmed():
    network = nn.Linear(2, 2)
    with pytest.raises(GlyphstyleError, match="diverged at step 0"):
        loop.fit(Course(network, lambda: {"bad": network.weight.sum() * torch.nan}, 0.1), 3, Context(), "")
    assert network.weight.isfinite().all()


def test_each_adversarial_loss_reaches_only_its_own_network():
    critic, made = Critic(2), torch.rand(2, 1, 16, 16, requires_grad=True)
    fooling, own = critic.losses(torch.rand(2, 1, 16, 16), made, torch.rand(2, 1, 16, 16))
    weight = critic.head.weight
    reached = [
        [g is not None for g in torch.autograd.grad(loss, (made, weight), allow_unused=True)]
        for loss in (fooling, own)
    ]
    assert reached == [[True, False], [False, True]]
