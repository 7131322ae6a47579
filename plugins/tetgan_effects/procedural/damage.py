"""What happens to a picture between its designer and its user."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.imaging.filters import resize
from glyphstyle_plugins.tetgan_effects.procedural.scene import Scene

YCBCR = ((0.299, 0.587, 0.114), (-0.1687, -0.3313, 0.5), (0.5, -0.4187, -0.0813))


def _quantized(planes: Tensor, coarseness: Tensor) -> Tensor:
    """Round the cosine transform of each 8 x 8 block, more coarsely at higher frequencies."""
    order = torch.arange(8, device=planes.device)
    basis = ((order + 0.5) * order[:, None] * math.pi / 8).cos() / 2
    basis[0] /= math.sqrt(2)
    table = (12 + 7 * (order + order[:, None])) / 255  # close to the JPEG standard's example table
    step = coarseness[..., None] * table.repeat(1, planes.shape[3] // 8)

    def transformed(strips: Tensor, matrix: Tensor) -> Tensor:
        return matrix @ (strips.unflatten(-1, (-1, 8)) @ matrix.T).flatten(-2)

    spectra = transformed(planes.unflatten(2, (-1, 8)), basis)
    return transformed((spectra / step).round() * step, basis.T).flatten(2, 3)


def compressed(scene: Scene, pictures: Tensor) -> Tensor:
    """RGB `pictures` as JPEG keeps them, at qualities from 35 to 95."""
    forth, coarseness = pictures.new_tensor(YCBCR), scene.length(0.1, 1.4)
    tone, colour = torch.einsum("ij,njhw->nihw", forth, pictures).split([1, 2], 1)
    colour = resize(_quantized(F.avg_pool2d(colour, 2), 1.5 * coarseness), scene.size)
    back = torch.linalg.inv(torch.tensor(YCBCR)).to(pictures.device)
    return torch.einsum("ij,njhw->nihw", back, torch.cat([_quantized(tone, coarseness), colour], 1))


def damaged(scene: Scene, pictures: Tensor) -> Tensor:
    """`pictures`, of which some are enlarged or sharpened, noisy, or compressed."""
    pictures = pictures.clone()
    if len(rows := scene.some(0.5)):
        part = scene[rows]
        soft = part.soften(pictures[rows], part.length(0.4, 1.3) / part.point)
        pictures[rows] = torch.lerp(pictures[rows], soft, torch.where(part.chance(0.85), 1.0, -0.6))
    if len(rows := scene.some(0.12)):
        pictures[rows] += scene[rows].length(0.003, 0.04) * torch.randn_like(pictures[rows])
    if len(rows := scene.some(0.4)):
        pictures[rows] = compressed(scene[rows], pictures[rows].clamp(0, 1))
    return pictures.clamp(0, 1)
