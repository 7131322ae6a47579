import csv
import json
import subprocess
import tomllib
from pathlib import Path

import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file
from support import COMMAND, EXAMPLES, Notes, pixels, run, torchrun, write_pairs

import glyphstyle.jobs.train
from glyphstyle import EngineError, InputError, Reporter, destylize, train
from glyphstyle.host import host

ENGINES = ["tetgan-effects", "unpaired-font-transfer"]


class StopsAfterTwoSaves(Reporter):
    def note(self, message):
        if message.startswith("Saved step 2"):
            raise KeyboardInterrupt


def small(engine, more=""):
    Path("small.toml").write_text(f'engine = "{engine}"\nsteps = 3\nbatch = 2\n{more}')
    return "small.toml"


def same(first, second):
    first, second = load_file(first), load_file(second)
    return all(torch.equal(second[name], value) for name, value in first.items())


@pytest.mark.parametrize("engine", ENGINES)
def test_resuming_and_a_second_process_change_nothing(engine, monkeypatch):
    whole = train(None, "whole", config=small(engine), device="cpu")
    monkeypatch.setattr(glyphstyle.jobs.train, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    with pytest.raises(KeyboardInterrupt):
        train(None, "parts", config="small.toml", device="cpu", reporter=StopsAfterTwoSaves())
    assert not same(f"parts/{engine}.safetensors", whole.weights)
    with pytest.raises(InputError, match="--resume"):
        train(engine, "parts", steps=4)
    with pytest.raises(InputError, match="another engine, seed or data"):
        train(engine, "parts", resume=True, seed=1)
    assert same(train(output="parts", device="cpu", resume=True).weights, whole.weights)
    assert train(output="parts", device="cpu", resume=True).steps == 3
    rows = list(csv.DictReader(Path("parts/losses.csv").read_text("utf-8-sig").splitlines()))
    assert [row["step"] for row in rows] == ["1", "2", "3"] and rows[0].keys() > whole.losses.keys()
    assert [pixels(sheet).std() > 0.1 for sheet in Path("parts/samples").iterdir()] == [True] * 3

    shared = json.loads(torchrun("train", "--config", "small.toml", "--device", "cpu", "--json").stdout)
    one, two = load_file(whole.weights), load_file(shared["weights"])
    assert max((one[name] - two[name]).abs().max() for name in one) < 1e-4


def test_a_run_killed_before_its_first_save_goes_on_with_its_settings():
    words = [COMMAND, "train", "--config", small(ENGINES[0], "seed = 5"), "-o", "run", "--device", "cpu"]
    with subprocess.Popen(words) as process:
        while not Path("run/config.toml").exists():
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.05)
        process.kill()
    resumed = train(output="run", resume=True, device="cpu")
    assert same(resumed.weights, train(config="small.toml", device="cpu").weights)


def test_the_command_makes_weights_that_other_commands_take():
    write_pairs("library/TE141K-E")
    Path("library/TE141K-E/gold/train/2.png").write_text("broken")
    Path("library/run.toml").write_text(
        'pairs = ["TE141K-E"]\nbatch = 3\nsteps = 9\nmethod = "paper"\n[losses]\nfeature = 0'
    )
    fonts = ("--fonts", EXAMPLES / "source.otf")
    done = run("train", ENGINES[0], "--config", "library/run.toml", "--steps", 2, *fonts, "--json")
    result = json.loads(done.stdout)
    assert result["steps"] == 2 and result["losses"]["destylize"] > 0 and result["losses"]["feature"] == 0
    assert result["losses"]["reconstruction"] > 0
    assert done.stderr.count("2.png is damaged") == 1
    with safe_open(result["weights"], "pt") as file:
        kept, config = map(tomllib.loads, (file.metadata()["config"], Path(result["config"]).read_text()))
    assert config["pairs"] == [str(Path("library/TE141K-E").absolute())]
    assert kept == config | {"pairs": ["TE141K-E"], "fonts": ["source.otf"]}
    own, shipped = (
        destylize(EXAMPLES / "gold.png", weights=weights)[0] for weights in (result["weights"], None)
    )
    assert own.read_bytes() != shipped.read_bytes()
    with pytest.raises(EngineError, match="was trained for it"):
        destylize(EXAMPLES / "gold.png", weights=result["checkpoint"])


def test_the_shipped_weights_know_a_users_pairs_when_they_are_read_rightly():
    write_pairs("pairs")
    config, shipped = small(ENGINES[0], "rate = 1e-6"), host().engine(ENGINES[0]).weights
    losses = train(config=config, pairs=["pairs"], weights=shipped, reporter=Notes()).losses
    assert losses["destylize"] < 0.25 and losses["stylize"] < 0.2 and "feature" not in losses


def test_a_network_whose_loss_is_off_stays_as_it_was():
    shipped = host().engine(ENGINES[1]).weights
    config = small(ENGINES[1], "rate = 0.01\n[losses]\ncontent = 0\nskeletons = 0")
    before, after = load_file(shipped), load_file(train(config=config, steps=1, weights=shipped).weights)
    changed = {name.split(".")[0] for name in before if not before[name].equal(after[name])}
    assert changed - {"mixes"} == {"generator", "style_encoder", "discriminator", "finisher", "inspector"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('engine = "image-quilting"', "cannot be trained"),
        ('engine = "nothing"', "no engine called 'nothing'"),
        ("steps = 3", "No engine is named"),
        ("steps = ", "not valid TOML"),
        ("step = 3", "unknown setting 'step'"),
        ("steps = 0", "0 for steps"),
        ('fonts = "a.ttf"', "a list of paths"),
        ("losses.gan = -1", "from 0 up"),
        ('engine = "tetgan-effects"\npairs = ["."]', "holds no pictures"),
        (f'engine = "tetgan-effects"\npairs = ["{EXAMPLES / "materials"}"]', "has no plain glyph"),
        (f'engine = "tetgan-effects"\nweights = "{host().engine(ENGINES[1]).weights}"', "other networks"),
    ],
)
def test_what_cannot_be_trained(text, words):
    Path("run.toml").write_text(text)
    with pytest.raises(InputError, match=words):
        train(config="run.toml")
    assert list(Path().iterdir()) == [Path("run.toml")]
