"""LoRA adapters, and checkpoints that hold only what training changed."""

from pathlib import Path

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

BERT_LAYERS = r".*layer\.\d+\..*(query|key|value|dense)"


def add_lora(model: nn.Module, rank: int, targets: str = BERT_LAYERS) -> None:
    """Freeze a model, but for low-rank updates to the linear layers that match, and for any layer norms."""
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules=targets), model)
    for module in model.modules():
        if isinstance(module, nn.LayerNorm):
            module.requires_grad_(True)
        elif isinstance(module, LoraLayer):
            module.cast_input_dtype_enabled = False  # autocast does it, without the copy to 32 bits
            module.lora_A.float()
            module.lora_B.float()


def trained(model: nn.Module) -> dict[str, Tensor]:
    return {name: value.detach() for name, value in model.named_parameters() if value.requires_grad}


def save(tensors: dict[str, Tensor], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    halved = {name: value.half() if value.is_floating_point() else value for name, value in tensors.items()}
    save_file({name: value.cpu().contiguous() for name, value in halved.items()}, path)


def restore(model: nn.Module, path: Path) -> dict[str, Tensor]:
    """Load a checkpoint for inference, with adapters merged. Returns the file's other tensors."""
    saved = load_file(path)
    with torch.no_grad():
        for name, value in trained(model).items():
            value.copy_(saved.pop(name))
    for name, module in list(model.named_modules()):
        if isinstance(module, LoraLayer):
            module.merge()
            model.set_submodule(name, module.get_base_layer())
    model.eval().requires_grad_(False)
    return saved
