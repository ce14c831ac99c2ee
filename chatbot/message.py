"""A message in a conversation, with everything that later turns need from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from chatbot.affect.space import Emotion, Intensity, Mood
from chatbot.text import Language, language_of

RiskLabel = Literal["O", "T", "X"]
UNSURE = " (?)"  # ends a gloss that may be wrong, so that the persona asks what was meant


@dataclass(frozen=True)
class Risk:
    label: RiskLabel  # O is fine, T a possible breakdown, X a breakdown
    p: tuple[float, float, float]
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True)
class Message:
    speaker: str  # persona.USER, or a persona's name
    text: str
    language: Language | None = None
    english: str | None = None  # what the chat model reads: the text itself, or a Chinese one's gloss or draft
    emotion: Emotion | None = None
    intensity: Intensity | None = None
    mood: Mood | None = None
    risk: Risk | None = None
    crisis: bool = False  # the caring reply, which is out of character

    @property
    def in_english(self) -> str:
        return self.english or self.text


def conversation_language(conversation: Sequence[Message]) -> Language:
    """The language of the last message that has words."""
    languages = (message.language or language_of(message.text) for message in reversed(conversation))
    return next(filter(None, languages), "en")
