"""16-bit arithmetic, on the hardware where it is faster."""

import torch
from torch import nn

CPU = torch.device("cpu")


def has_fast_bfloat16(device: torch.device) -> bool:
    return torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()


def fast_arithmetic(device: torch.device = CPU) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bfloat16(device))


def halve_frozen_layers(model: nn.Module, device: torch.device = CPU) -> None:
    """Convert them once, or `fast_arithmetic` would convert them at every step."""
    if has_fast_bfloat16(device):
        for layer in model.modules():
            if isinstance(layer, nn.Linear) and not any(value.requires_grad for value in layer.parameters()):
                layer.bfloat16()
