"""What every voice is asked for, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch

from chatbot.affect.space import Expression
from chatbot.message import Message
from chatbot.persona import Persona
from chatbot.text import Language
from chatbot.voice.settings import DEFAULT, Settings


@dataclass(frozen=True)
class Brief:
    persona: Persona
    conversation: Sequence[Message]
    expression: Expression
    language: Language
    generator: torch.Generator
    settings: Settings = DEFAULT
    attempt: int = 0  # after the first, a voice should stray further from its favourite words


class Candidate(NamedTuple):
    text: str
    fluency: float
    finished: bool = True
    faithfulness: float = 1.0  # of a translation, to its source

    @property
    def merit(self) -> float:
        return self.fluency * self.faithfulness
