"""Where tensors are computed, and at what precision."""

from functools import cache

import torch

from glyphstyle.errors import InputError


def choose_device(name: str, training: bool = False) -> str:
    """Check `name`. `auto` is CUDA where there is one; else, for `training`, MPS; else the CPU."""
    usable = ["cpu", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))]
    if name == "auto" and len(usable) > 1:
        return "cuda"
    if (training or name != "auto") and torch.backends.mps.is_available():
        usable.append("mps")
    if name == "auto":
        return usable[-1]
    if name not in usable and f"{name}:0" not in usable:
        raise InputError(f"This machine has no device '{name}'. Use one of: auto, {', '.join(usable)}.")
    return name


@cache
def fast_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in bfloat16. Emulating it is far slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if device.type == "mps":
        return torch.backends.mps.is_macos_or_newer(14, 0)
    features = torch.cpu.get_capabilities()
    return bool(features.get("avx512_bf16") or features.get("amx_bf16"))


def mixed_precision(device: torch.device, always: bool = False) -> torch.autocast:
    """bfloat16 where that is faster: while gradients are taken, or `always`, which would band a colour."""
    wanted = always or torch.is_grad_enabled()
    return torch.autocast(device.type, torch.bfloat16, wanted and fast_bfloat16(device))
