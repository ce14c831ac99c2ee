"""Trains an encoder classifier on label distributions."""

from collections.abc import Sequence

import torch
from torch import Tensor

from chatbot import weights
from chatbot.encoder import Classifier
from chatbot.text import HAN
from chatbot.training import loop
from chatbot.training.run import Run

Example = tuple[str, Sequence[float]]
BATCH_CHARACTERS = 3000
RATE = 1.5e-3


def one_hot(index: int, classes: int) -> list[float]:
    return [float(index == each) for each in range(classes)]


def _length(example: Example) -> int:
    text, _ = example
    return 8 + len(text) + 2 * len(HAN.findall(text))  # a Chinese character costs three letters' worth of pieces


def train_classifier(name: str, epochs: Sequence[Sequence[Example]], run: Run) -> None:
    torch.manual_seed(run.seed)
    model = Classifier(len(epochs[0][0][1]))
    batches = [
        batch
        for index, examples in enumerate(epochs)
        for batch in loop.batched_by_length(examples, _length, BATCH_CHARACTERS, run.seed + index)
    ]

    def loss(batch: list[Example]) -> Tensor:
        texts, targets = zip(*batch, strict=True)
        return torch.nn.functional.cross_entropy(model(texts).float(), torch.tensor(targets, device=run.device))

    loop.fit(name, model, batches, loss, run, RATE)
    weights.save(weights.trained(model), run.checkpoints / f"{name}.safetensors")
