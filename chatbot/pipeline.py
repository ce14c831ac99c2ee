"""One turn: perceive, feel, regulate, speak, choose, check. It knows nothing of pages or databases."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import torch

from chatbot import paths
from chatbot.affect.mind import REPLAYED_MESSAGES, Mind
from chatbot.affect.recogniser import Recogniser
from chatbot.affect.space import EMOTIONS, Emotion
from chatbot.breakdown.crisis import CrisisCheck, caring_reply
from chatbot.breakdown.detector import Detector
from chatbot.defaults import MODEL
from chatbot.errors import ChatbotError
from chatbot.message import Message, conversation_language
from chatbot.persona import USER, Persona
from chatbot.text import Language, language_of
from chatbot.voice.brief import Brief
from chatbot.voice.drafting import DraftingVoice
from chatbot.voice.english import EnglishVoice
from chatbot.voice.evaluator import Choice
from chatbot.voice.gerp import GerpVoice
from chatbot.voice.screen import UNFIT
from chatbot.voice.settings import DEFAULT, Settings, VoiceName

ATTEMPTS = 4

Voice = DraftingVoice | GerpVoice


class Chatbot:
    """Holds the models. It takes one turn at a time."""

    def __init__(self, model: str = MODEL, settings: Settings = DEFAULT) -> None:
        self._model, self.settings = model, settings
        self._voices: dict[VoiceName, Voice] = {}
        self.voice(settings.voice)  # first, so that a conversion has the memory to itself
        self.mind = Mind(self.recognise)
        self.in_crisis = CrisisCheck()

    @cached_property
    def recognise(self) -> Recogniser:
        return Recogniser()

    @cached_property
    def detect(self) -> Detector:
        return Detector(self.recognise)

    def voice(self, name: VoiceName) -> Voice:
        """A voice is loaded when it is first asked for."""
        if name not in self._voices:
            if name in ("adapted", "prompted"):
                english = EnglishVoice(self._model, paths.CHECKPOINTS if name == "adapted" else None)
                self._voices[name] = DraftingVoice(english, self.recognise, self.detect)
            else:
                self._voices[name] = GerpVoice(name, self.detect)
        return self._voices[name]

    def reply(
        self,
        persona: Persona,
        conversation: Sequence[Message],
        language: Language | None = None,
        emotion: Emotion | None = None,
        seed: int | None = None,
        settings: Settings | None = None,
    ) -> tuple[Message, Message]:
        """The user's last message as it was understood, and the persona's reply."""
        settings, language = settings or self.settings, language or conversation_language(conversation)
        voice = self.voice(settings.voice)
        recent = [self.perceive(message, voice) for message in conversation[-REPLAYED_MESSAGES:]]
        conversation, heard = [*conversation[:-REPLAYED_MESSAGES], *recent], recent[-1]
        if self.in_crisis(heard.text):
            return heard, caring_reply(persona.name, language)

        if seed is not None:
            voice.forget()  # what is cached changes the rounding, and so the samples
        generator = torch.Generator().manual_seed(random.getrandbits(63) if seed is None else seed % 2**63)
        feeling = self.mind.feel(persona, conversation)
        if not emotion and not settings.uses("mood"):
            emotion = EMOTIONS[torch.randint(len(EMOTIONS), (), generator=generator)]
        shown = feeling.express(emotion or feeling.emotion, generator)

        said = self._speak(voice, Brief(persona, conversation, shown, language, generator, settings))
        return heard, Message(persona.name, said.text, language, said.english, *shown, feeling.mood, said.risk)

    def perceive(self, message: Message, voice: Voice) -> Message:
        """Add a message's language, its English and its emotion, unless an earlier turn did."""
        if message.english is not None:
            return message
        language = language_of(message.text)
        english = voice.gloss(message.text) if language == "zh" else message.text
        emotion = message.emotion or self.recognise.labels([message.text])[0]
        return replace(message, language=language, english=english, emotion=emotion)

    def warm_up(self, persona: Persona) -> None:
        """Pay for the engine's slow first run, and load the Chinese decoder, before anyone is waiting."""
        self.reply(persona, [Message(USER, "你好")])

    def _speak(self, voice: Voice, brief: Brief) -> Choice:
        """Try again while every candidate is a repeat, an echo, cut short or out of place."""
        choices = []
        for attempt in range(ATTEMPTS):
            if choice := voice.speak(replace(brief, attempt=attempt)):
                choices.append(choice)
                if choice.faults < UNFIT:
                    break
        if not choices:
            raise ChatbotError(f"{brief.persona.name} found nothing to say; please try again.")
        return min(choices, key=lambda choice: choice.faults)
