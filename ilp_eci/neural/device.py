"""Where tensors live, and in what precision they are multiplied."""

import torch

from ilp_eci.errors import UsageError
from ilp_eci.options import Device, Precision


def choose_device(wanted: Device) -> torch.device:
    if wanted is Device.CPU:
        return torch.device("cpu")
    if wanted is Device.CUDA and not torch.cuda.is_available():
        raise UsageError("--device cuda needs a GPU, and PyTorch finds none. Use --device cpu.")
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def uses_bfloat16(device: torch.device, precision: Precision) -> bool:
    """By default, where the hardware has it. Elsewhere it is slower than float32."""
    if precision is not Precision.AUTO:
        return precision is Precision.BFLOAT16
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def trains_in_bfloat16(device: torch.device) -> bool:
    """CPUs keep float32, so that a result depends little on which one it was."""
    return device.type == "cuda" and uses_bfloat16(device, Precision.AUTO)


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=trains_in_bfloat16(device))
