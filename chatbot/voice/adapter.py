"""The LoRA adapter that teaches a chat model the personas' voices, and the gate trained with it."""

from pathlib import Path

import torch
from torch import nn
from transformers import AutoModelForCausalLM

from chatbot import weights
from chatbot.voice.gate import Gate

RANK = 8


def adapter_file(checkpoints: Path, model: str) -> Path:
    return checkpoints / f"{model.rsplit('/')[-1]}.safetensors"


class Adapted(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        # The weights stay 16-bit throughout: in 32 bits, converting the 1.7B model peaks at 10 GB.
        self.model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.bfloat16)
        depth = self.model.config.num_hidden_layers
        upper_half = "|".join(map(str, range(depth // 2, depth)))  # so that training goes back through only half
        weights.add_lora(self.model, RANK, rf".*layers\.({upper_half})\..*_proj")
        self.gate = Gate(self.model.config.hidden_size)
