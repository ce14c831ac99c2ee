"""Recognises the emotion of a message, in English or Chinese."""

from collections.abc import Sequence
from pathlib import Path

from torch import Tensor

from chatbot import paths
from chatbot.affect.space import EMOTIONS, Emotion
from chatbot.encoder import Classifier
from chatbot.text import clipped, simplified


def readable(message: str) -> str:
    return simplified(clipped(message, 240))


class Recogniser:
    def __init__(self, checkpoints: Path = paths.CHECKPOINTS) -> None:
        self._classifier = Classifier.load(checkpoints / "recogniser.safetensors", len(EMOTIONS))

    def __call__(self, messages: Sequence[str]) -> Tensor:
        """Probabilities in the order of EMOTIONS: (messages, 7)."""
        return self._classifier.probabilities([readable(message) for message in messages])

    def labels(self, messages: Sequence[str]) -> list[Emotion]:
        return [EMOTIONS[index] for index in self(messages).argmax(-1).tolist()]
