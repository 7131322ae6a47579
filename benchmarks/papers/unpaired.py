"""The second paper's own model, a plain U-Net, in each of its settings; and a plain zi2zi."""

import copy
from dataclasses import dataclass
from functools import cache

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.func import functional_call

from benchmarks.papers.common import SHOWN, SIDE, Outcome, Setting, UNet
from glyphstyle.imaging.filters import resize, slopes
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Course
from glyphstyle.jobs.scoring import score
from glyphstyle.jobs.trials import Trial, split_characters
from glyphstyle.learning.device import mixed_precision
from glyphstyle.learning.layers import Conv
from glyphstyle.read.font_files import read_font
from glyphstyle_plugins.unpaired_font_transfer.tuning import shifted_and_scaled

TAUGHT, TESTED, BATCH = 900, 100, 16  # as in the paper
STEPS, PRETRAINING, RATE = 1000, 600, 4e-3
WIDTHS = (16, 32, 48, 64)
WEIGHTS = {"pixels": 100, "identity": 100, "constancy": 1.5, "total_variation": 1, "gan": 0.5}
BOLDER = (0.015, 0.015)  # ems added to the target, whose hairlines would be under a pixel wide
REAL, FROM_SOURCE, FROM_SAMPLE = range(3)


@dataclass(frozen=True)
class Variant:
    lacking: str = ""
    paired: bool = False
    overlap: float = 1
    instance: bool = False


VARIANTS = {
    "Strong pairing": Variant(paired=True),
    "zi2zi": Variant("identity", paired=True),
    "Soft, or random at overlap 1": Variant(),
    "Random at overlap 0.5": Variant(overlap=0.5),
    "Random at overlap 0": Variant(overlap=0),
    "Soft, no L_TID": Variant("identity"),
    "Soft, no L_CONST": Variant("constancy"),
    "Soft, no pretrained encoder": Variant("pretraining"),
    "Soft, no shift and scale": Variant("augmentation"),
    "Soft, instance normalization": Variant(instance=True),
}


@cache
def glyphs(source: str, target: str, others: tuple[str, ...]) -> list[Tensor]:
    """The same characters in each font: the tested first, then the taught, then as many again."""
    fonts = [read_font(name) for name in (source, target, *others)]
    shared = [c for c in sorted(frozenset.intersection(*(f.characters for f in fonts))) if "一" <= c <= "龥"]
    text = split_characters(fonts[1], fonts[0], shared, 0, TESTED + 2 * TAUGHT, 0)[1]
    em = 0.88 * SIDE
    origin = SIDE / 2, SIDE / 2 + 0.38 * em
    return [
        f.draw(text, (SIDE, SIDE), em, origin, BOLDER if f is fonts[1] else (0, 0)).coverage for f in fonts
    ]


def _network(instance: bool) -> UNet:
    return UNet(
        1, 1, WIDTHS, (lambda width: nn.InstanceNorm2d(width, affine=True)) if instance else nn.BatchNorm2d
    )


@cache
def _pretrained(setting: Setting, instance: bool) -> nn.ModuleList:
    """The encoder of a U-Net that has learned to redraw the source and the other fonts as the source."""
    source, _, *others = glyphs(setting.source, setting.target, setting.others)
    torch.manual_seed(setting.seed)
    unet, fonts = _network(instance), torch.stack([source, *others])

    def losses() -> dict[str, Tensor]:
        rows = torch.randint(TESTED, len(source), (BATCH,))
        both = torch.cat([fonts[torch.randint(len(fonts), (BATCH,)), rows], source[rows]], 1)
        given, wanted = shifted_and_scaled(both).chunk(2, 1)
        return {"pixels": F.binary_cross_entropy(unet(given), wanted.clamp(0, 1))}

    setting.train(Course(unet, losses, RATE), PRETRAINING)
    return unet.encoder.eval().requires_grad_(False)


def _judged(judge: nn.Module, pictures: Tensor, kinds: list[int], frozen: bool = False) -> Tensor:
    weights = {name: weight.detach() if frozen else weight for name, weight in judge.named_parameters()}
    with mixed_precision(pictures.device):
        logits = functional_call(judge, weights, (2 * pictures - 1,)).float()
    wanted = torch.tensor(kinds).repeat_interleave(BATCH)[:, None, None].expand(-1, *logits.shape[2:])
    return F.cross_entropy(logits, wanted)


def run(name: str, setting: Setting) -> Outcome:
    variant, zi2zi = VARIANTS[name], name == "zi2zi"
    source, target, *_ = glyphs(setting.source, setting.target, setting.others)
    encoder = None if variant.lacking == "pretraining" else _pretrained(setting, variant.instance)
    torch.manual_seed(setting.seed)
    unet = _network(variant.instance)
    unet.encoder = copy.deepcopy(encoder or unet.encoder)
    layers = [Conv(1 + zi2zi, 16, 5, 2), Conv(16, 32, 5, 2), Conv(32, 48, 5, 2)]
    judge = nn.Sequential(*(part for layer in layers for part in (layer, nn.LeakyReLU(0.2))), Conv(48, 3))
    moved = (lambda x: x) if variant.lacking == "augmentation" else shifted_and_scaled

    def losses() -> dict[str, Tensor]:
        rows, others = torch.randint(TESTED, TESTED + TAUGHT, (2, BATCH))
        if variant.paired:
            x, y = moved(torch.cat([source[rows], target[rows]], 1)).chunk(2, 1)
        else:
            others = (others + round(TAUGHT * (1 - variant.overlap))) % len(source)
            x, y = moved(source[others]), moved(target[rows])
        levels = unet.encode(x if zi2zi else torch.cat([x, y]))
        made = unet.decode(levels)
        kinds, (real, fake) = [FROM_SOURCE] if zi2zi else [FROM_SOURCE, FROM_SAMPLE], (y, made)
        if zi2zi:  # its discriminator has two answers, and sees the source too
            real, fake = torch.cat([x, y], 1), torch.cat([x, made], 1)
        named = {
            "pixels": F.l1_loss(made[:BATCH], y) * variant.paired,
            "identity": F.l1_loss(made[-BATCH:], y),
            "constancy": F.mse_loss(unet.encode(made[:BATCH])[-1].float(), levels[-1][:BATCH].float()),
            "total_variation": torch.cat(slopes(made)).abs().mean() * (not zi2zi),
            "gan": _judged(judge, fake, [REAL] * len(kinds), frozen=True),
            "discriminator": _judged(judge, torch.cat([real, fake.detach()]), [REAL, *kinds]),
        }
        return {key: WEIGHTS.get(key, 1) * loss * (key != variant.lacking) for key, loss in named.items()}

    setting.train(Course(nn.ModuleList([unet, judge]), losses, RATE), STEPS)
    plain, true = source[:TESTED], target[:TESTED]

    def row(made: Tensor) -> tuple[dict[str, float], Tensor]:
        scores = score([*map(Trial, plain.split(1), made.split(1), true.split(1), strict=True)], Context())
        return {key: scores[key] for key in ("l1", "ssim", "iou", "faults", "frechet")}, 1 - made[:SHOWN]

    with torch.no_grad():
        by_batch = copy.deepcopy(unet)(torch.cat([plain, target[TESTED : 2 * TESTED]]))[:TESTED]
        rows = {"Source": row(plain), "Truth": row(true), name: row(unet.eval()(plain))}
        if variant == Variant():
            levels = unet.encode(plain[:1])
            rows["The same, with batch statistics"] = row(by_batch)
            rows["Its first layer"] = {}, _maps(levels[0])
            rows["What its last layer reads"] = {}, _maps(unet.features(levels)[:, : WIDTHS[0]])
    return rows


def _maps(features: Tensor) -> Tensor:
    """The liveliest channels, each stretched from black to white."""
    maps = features[0, features[0].std((1, 2)).argsort(descending=True)[:SHOWN], None]
    low, high = maps.amin((2, 3), keepdim=True), maps.amax((2, 3), keepdim=True)
    return resize((maps - low) / (high - low + 1e-6), (SIDE, SIDE))
