"""Small PNGs: all the glyphs of a font draw on one palette."""

import io
from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from glyphstyle.interface.tensors import Painted

LEVELS = 64  # of each channel, in the table that remembers a colour's nearest entry
PIXELS, ROUNDS = 12_000, 8  # for choosing the colours


class Palette:
    """`count` colours for layers like `samples`. They are compared premultiplied, as they are seen."""

    def __init__(self, samples: Sequence[Tensor], count: int) -> None:
        pixels = torch.cat([layer[0].flatten(1).T for layer in samples])
        pixels = torch.cat([pixels[pixels[:, 3] > 0.004], torch.zeros(1, 4)])
        pixels = pixels[:: len(pixels) // PIXELS + 1]
        colours, misses = torch.zeros(count, 4), pixels.square().sum(1)
        for entry in range(1, count):  # each starts on a colour that is served badly, so rare ones are kept
            colours[entry] = pixels[misses.kthvalue(len(misses) - len(misses) // 200).indices]
            misses = misses.minimum((pixels - colours[entry]).square().sum(1))
        for _ in range(ROUNDS):
            nearest = torch.cdist(pixels, colours).argmin(1)
            sizes = nearest.bincount(minlength=count)[:, None]
            colours = (torch.zeros_like(colours).index_add_(0, nearest, pixels) / sizes).where(
                sizes > 0, colours
            )
            colours[0] = 0
        colours[:, 3].masked_fill_(colours[:, 3] > 0.97, 1)
        self.colours = colours[colours.sum(1).argsort()]  # neighbours in order compress better
        straight = Painted.from_premultiplied(self.colours[..., None, None]).rgba
        self.entries = (255 * straight).round().byte().numpy().tobytes()
        self.nearest = np.zeros(LEVELS**4, np.uint8)  # the entry plus 1, where that is known

    def encode(self, layer: Tensor) -> bytes:
        shape, levels = (LEVELS,) * 4, (layer[0] * (LEVELS - 1)).round().clamp(0, LEVELS - 1).long().numpy()
        keys = np.ravel_multi_index(tuple(levels), shape)
        if len(new := np.unique(keys[self.nearest[keys] == 0])):
            colours = torch.from_numpy(np.stack(np.unravel_index(new, shape), 1)) / (LEVELS - 1)
            self.nearest[new] = 1 + (colours[:, None] - self.colours).square().sum(2).argmin(1).numpy()
        picture = Image.fromarray(self.nearest[keys] - 1)
        picture.putpalette(self.entries, "RGBA")
        picture.save(file := io.BytesIO(), "PNG")
        return file.getvalue()
