"""Long training in stages. A stage starts from the last one's checkpoint, so any machine can run the next."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from chatbot import weights

T = TypeVar("T")


def begin(model: nn.Module, file: Path) -> tuple[int, dict[str, Tensor]]:
    """Load the last stage's weights, if there are any. Returns how many stages are done, and the file's tensors."""
    saved = load_file(file) if file.exists() else {"stages": torch.tensor(0)}
    model.load_state_dict(saved, strict=False)
    return int(saved["stages"]), saved


def go_back_half_way(model: nn.Module, saved: dict[str, Tensor]) -> None:
    """Average the weights with those that the stage began from, so that a narrow stage undoes less of the last."""
    for name, value in weights.trained(model).items():
        value.lerp_(saved[name].to(value), 0.5)


def end(model: nn.Module, file: Path, done: int, extras: dict[str, Tensor]) -> None:
    weights.save(weights.trained(model) | extras | {"stages": torch.tensor(done + 1)}, file)


def share(items: Sequence[T], size: int, done: int, seed: int) -> list[T]:
    """The next `size` of the shuffled items, going round again once all have been seen."""
    order = random.Random(seed).sample(items, len(items))
    size = min(size, len(order))
    return [order[index % len(order)] for index in range(done * size, (done + 1) * size)]
