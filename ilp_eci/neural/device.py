"""Where tensors live, and in what precision they are multiplied."""

import torch

from ilp_eci.errors import UsageError
from ilp_eci.options import Device


def choose_device(wanted: Device) -> torch.device:
    if wanted is Device.CPU:
        return torch.device("cpu")
    if wanted is Device.CUDA and not torch.cuda.is_available():
        raise UsageError("--device cuda needs a GPU, and PyTorch finds none. Use --device cpu.")
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 on a GPU that has it. CPUs keep float32: many are slower in anything else."""
    enabled = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled)
