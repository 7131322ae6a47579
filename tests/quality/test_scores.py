import numpy as np
import pytest
import torch
from scipy.linalg import sqrtm
from skimage.metrics import peak_signal_noise_ratio, structural_similarity
from support import drawn

from glyphstyle.quality.scores import frechet, pixel_scores


def test_psnr_and_ssim_are_scikit_images():
    a, b = (torch.cat([drawn(c, bolder=bolder) for c in "永字国"], 1) * 0.8 for bolder in (0, -0.02))
    ours, planes = pixel_scores(a, b), (a[0].numpy(), b[0].numpy())
    options = {"gaussian_weights": True, "use_sample_covariance": False, "channel_axis": 0, "data_range": 1}
    assert float(ours["ssim"]) == pytest.approx(structural_similarity(*planes, **options), abs=1e-4)
    assert float(ours["psnr"]) == pytest.approx(peak_signal_noise_ratio(*planes, data_range=1), abs=1e-3)


def test_the_frechet_distance_is_the_textbooks():
    dice = np.random.default_rng(0)
    a, b = dice.normal(0, 1, (50, 6)), dice.normal(0.3, 1, (70, 6)) @ dice.normal(0, 1, (6, 6))
    first, second = np.cov(a.T), np.cov(b.T)
    wanted = np.square(a.mean(0) - b.mean(0)).sum() + np.trace(
        first + second - 2 * sqrtm(first @ second).real
    )
    assert frechet(torch.tensor(a), torch.tensor(b)) == pytest.approx(wanted)
