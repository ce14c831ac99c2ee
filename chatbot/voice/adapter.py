"""What teaches a chat model the personas' voices: a LoRA adapter, the emotion vectors and the gate."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForCausalLM

from chatbot import weights
from chatbot.voice.gate import Gate
from chatbot.voice.steering import TOKENS, EmotionVectors

RANK = 8


def adapter_file(checkpoints: Path, model: str) -> Path:
    return checkpoints / f"{model.rsplit('/')[-1]}.safetensors"


class ChatModel(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        # The weights stay 16-bit throughout: in 32 bits, converting the 1.7B model peaks at 10 GB.
        self.model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.bfloat16)

    def forward(self, ids: Tensor, mask: Tensor, positions: Tensor, cache: Any = None) -> Tensor:
        return self.model.model(ids, mask, positions, cache, use_cache=False).last_hidden_state


class Adapted(ChatModel):
    """Everything that learns is in the upper half, so that training goes back through only that."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        depth, width = self.model.config.num_hidden_layers, self.model.config.hidden_size
        self._middle = depth // 2
        upper_half = "|".join(map(str, range(self._middle, depth)))
        weights.add_lora(self.model, RANK, rf".*layers\.({upper_half})\..*_proj")
        self.steer, self.gate = EmotionVectors(width), Gate(width)

    def forward(self, ids: Tensor, mask: Tensor, positions: Tensor, cache: Any = None) -> Tensor:
        """`ids` may carry an expression, as `steering.steered` writes it."""
        below = self.model.model.layers[self._middle - 1]
        with below.register_forward_hook(lambda _layer, _inputs, hidden: self.steer(hidden, ids // TOKENS)):
            return super().forward(ids % TOKENS, mask, positions, cache)
