"""Multilingual MiniLM: as a sentence embedder, and with an adapter as a classifier."""

import copy
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from chatbot import hub, weights

BACKBONE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WIDTH = 384
RANK = 16
LONGEST = 128  # pieces


@cache
def _pretrained() -> tuple[Any, Any]:
    folder = hub.fetch(BACKBONE)
    body = AutoModel.from_pretrained(
        folder,
        add_pooling_layer=False,
        attn_implementation="eager",
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    return AutoTokenizer.from_pretrained(folder, split_special_tokens=True), body.eval().requires_grad_(False)


def _pooled(body: Any, texts: Sequence[str]) -> Tensor:
    tokenizer, _ = _pretrained()
    batch = tokenizer(list(texts), padding=True, truncation=True, max_length=LONGEST, return_tensors="pt").to(
        body.device
    )
    present = batch.attention_mask[..., None]
    return (body(**batch).last_hidden_state * present).sum(1) / present.sum(1)


def _in_batches(body: Any, texts: Sequence[str]) -> Tensor:
    order = sorted(range(len(texts)), key=lambda index: len(texts[index]))  # like lengths need little padding
    parts = [_pooled(body, [texts[index] for index in order[start : start + 32]]) for start in range(0, len(order), 32)]
    return torch.cat(parts)[torch.tensor(order).argsort()]


@torch.no_grad()
def embed(texts: Sequence[str]) -> Tensor:
    """Unit vectors that lie close for like meanings, in any language: (texts, WIDTH)."""
    return nn.functional.normalize(_in_batches(_pretrained()[1], texts))


class Classifier(nn.Module):
    """Labels a text."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        _, body = _pretrained()
        words = body.embeddings.word_embeddings  # four fifths of the weights, so every classifier shares them
        self.body = copy.deepcopy(body, {id(words): words} if not torch.cuda.is_available() else {})
        weights.add_lora(self.body, RANK)
        self.head = nn.Linear(WIDTH, classes)

    @classmethod
    def load(cls, path: Path, classes: int) -> Self:
        classifier = cls(classes)
        weights.restore(classifier, path)
        return classifier

    def forward(self, texts: Sequence[str]) -> Tensor:
        return self.head(_pooled(self.body, texts))

    @torch.no_grad()
    def probabilities(self, texts: Sequence[str]) -> Tensor:
        return self.head(_in_batches(self.body, texts)).float().softmax(-1).cpu()
