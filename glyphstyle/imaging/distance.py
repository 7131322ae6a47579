"""Distance fields."""

import cv2
import numpy as np
import torch
from torch import Tensor

FINE_UP_TO = 1 << 21  # pixels; on larger pictures half a pixel of error cannot be seen
CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


def signed_distance(coverage: Tensor) -> Tensor:
    """Pixels to the edge of `coverage` `[N, 1, H, W]`, positive inside.

    Measured at twice the resolution, so that anti-aliasing places the edge within its pixel.
    """
    height, width = coverage.shape[-2:]
    zoom = 2 if height * width <= FINE_UP_TO else 1
    fields = np.empty((len(coverage), 1, height, width), np.float32)
    for field, plane in zip(fields, coverage[:, 0].numpy(), strict=True):
        ink = (cv2.resize(plane, None, fx=zoom, fy=zoom) > 0.5).astype(np.uint8)
        # One transform, from the ink's outermost pixels, serves both sides.
        off_rim = cv2.erode(ink, CROSS) + (1 - ink)
        away = cv2.distanceTransform(off_rim, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        np.minimum(away, zoom * (height + width), out=away)
        np.negative(away, out=away, where=ink == 0)
        field[0] = (cv2.resize(away, (width, height), interpolation=cv2.INTER_AREA) + 0.5) / zoom
    return torch.from_numpy(fields)
