"""Network parts. Saved letterforms hold weights for these, so what they compute must not change."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn


def with_weights[Network: nn.Module](
    network: Network, weights: Mapping[str, Tensor], device: str, prefix: str = ""
) -> Network:
    """`network` on `device`, holding those of `weights` whose names start with `prefix`."""
    own = {name.removeprefix(prefix): value for name, value in weights.items() if name.startswith(prefix)}
    network.load_state_dict(own)
    return network.to(device)


def stored(network: nn.Module, prefix: str = "") -> dict[str, Tensor]:
    """The weights of `network` as a file keeps them: float16, on the CPU."""
    return {prefix + name: value.half().cpu() for name, value in network.state_dict().items()}


class Conv(nn.Module):
    """A convolution whose kernel is stored as a matrix, the form that the Muon optimizer takes."""

    def __init__(self, inputs: int, outputs: int, side: int = 3, stride: int = 1, gain: float = 1) -> None:
        super().__init__()
        fan_in = inputs * side * side
        self.weight = nn.Parameter(torch.randn(outputs, fan_in) * gain / fan_in**0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))
        self.side, self.stride = side, stride

    def forward(self, x: Tensor) -> Tensor:
        kernel = self.weight.view(len(self.weight), self.side, self.side, -1).permute(0, 3, 1, 2)
        x = x.contiguous(memory_format=torch.channels_last)
        x = F.conv2d(x, kernel, self.bias, self.stride, (self.side - self.stride + 1) // 2)
        return x.contiguous(memory_format=torch.channels_last)  # one channel in leaves the layout open


def unfolded(x: Tensor) -> Tensor:
    """A quarter of the channels at twice the size, in one copy that stays channels-last."""
    count, _, height, width = x.shape
    cells = x.permute(0, 2, 3, 1).unflatten(3, (2, 2, -1)).transpose(2, 3)
    return cells.reshape(count, 2 * height, 2 * width, -1).permute(0, 3, 1, 2)


class GroupNorm(nn.GroupNorm):
    """torch's own takes ten to forty times as long on a CPU, with few channels to a group and those last."""

    def forward(self, x: Tensor) -> Tensor:
        def mean(values: Tensor) -> Tensor:
            groups = values.mean((1, 2), keepdim=True).unflatten(3, (self.num_groups, -1))
            return groups.mean(4, keepdim=True).expand_as(groups).flatten(3)

        # In the order of its memory, or the gradients come back in another and are slow to add.
        pixels = x.permute(0, 2, 3, 1).float()
        centred = pixels - mean(pixels)
        scale = (mean(centred * centred) + self.eps).rsqrt()
        normal = torch.addcmul(self.bias, centred, scale * self.weight) if self.affine else centred * scale
        return normal.to(x.dtype).permute(0, 3, 1, 2)


class Block(nn.Module):
    """A residual pair of convolutions. A style code of `code` numbers scales and shifts its features.

    With a code, `normalize` is conditional instance normalization; without, group normalization.
    """

    def __init__(self, width: int, code: int = 0, normalize: bool = False) -> None:
        super().__init__()
        groups = width if code else width // 4
        self.norm = GroupNorm(groups, width, affine=not code) if normalize else nn.Identity()
        self.first, self.second = Conv(width, width, gain=1.4), Conv(width, width, gain=0.2)
        self.steer = nn.Linear(code, 2 * width) if code else None

    def forward(self, x: Tensor, code: Tensor | None = None) -> Tensor:
        if self.steer is None:
            inner = self.first(self.norm(x))
        else:
            scale, shift = self.steer(code)[..., None, None].chunk(2, 1)
            inner = torch.addcmul(shift, self.norm(self.first(x)), 1 + scale)
        return x + self.second(F.relu(inner))


class Attention(nn.Module):
    """Lets every place of a small feature map see every other."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.ask, self.answer = nn.Linear(width, 3 * width), nn.Linear(width, width)

    def forward(self, x: Tensor) -> Tensor:
        places = self.norm(x.flatten(2).mT)
        query, key, value = self.ask(places).unflatten(2, (3, -1, 32)).permute(2, 0, 3, 1, 4)
        with torch.autocast("cpu", enabled=False):  # there it is slower in bfloat16
            heard = F.scaled_dot_product_attention(query.float(), key.float(), value.float())
        heard = heard.transpose(1, 2).flatten(2)
        return x + self.answer(heard).mT.unflatten(2, x.shape[2:])


class Encoder(nn.Module):
    """The way down a U-Net: features at each of `widths`, each half the size of the one before."""

    def __init__(self, widths: Sequence[int], code: int = 0, normalize: bool = False) -> None:
        super().__init__()
        self.downs = nn.ModuleList(Conv(wide, wider, 3, 2) for wide, wider in pairwise(widths))
        self.blocks = nn.ModuleList(Block(width, code, normalize) for width in widths[1:])
        self.attention, self.last = Attention(widths[-1]), Block(widths[-1], code, normalize=True)

    def forward(self, x: Tensor, code: Tensor | None = None) -> list[Tensor]:
        levels = [x]
        for down, block in zip(self.downs, self.blocks, strict=True):
            levels.append(block(down(levels[-1]), code))
        return [*levels[:-1], self.last(self.attention(levels[-1]), code)]


class Decoder(nn.Module):
    """The way up a U-Net, through the last `len(widths)` of an encoder's levels."""

    def __init__(self, widths: Sequence[int], code: int = 0, normalize: bool = False) -> None:
        super().__init__()
        self.ups = nn.ModuleList(Conv(wider, wide, 1) for wider, wide in pairwise(widths[::-1]))
        self.blocks = nn.ModuleList(
            # Normalized any finer, a stroke's shape would depend on how crowded the whole glyph is.
            Block(width, code, normalize or not level)
            for level, width in enumerate(widths[-2::-1])
        )

    def forward(self, levels: Sequence[Tensor], code: Tensor | None = None) -> Tensor:
        x = levels[-1]
        for up, block, skip in zip(self.ups, self.blocks, levels[-2::-1], strict=False):
            x = block(skip + F.interpolate(up(x), scale_factor=2.0), code)
        return x
