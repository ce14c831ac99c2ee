"""One turn: perceive, feel, regulate, speak, choose, check. It knows nothing of pages or databases."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import torch

from chatbot import hub
from chatbot.affect.mind import REPLAYED_MESSAGES, Mind
from chatbot.affect.recogniser import Recogniser
from chatbot.affect.space import Emotion
from chatbot.breakdown.crisis import CrisisCheck, caring_reply
from chatbot.breakdown.detector import Detector
from chatbot.defaults import MODEL
from chatbot.errors import ChatbotError
from chatbot.message import Message, conversation_language
from chatbot.persona import USER, Persona
from chatbot.text import Language, language_of
from chatbot.voice import evaluator, prefix_lm
from chatbot.voice.chinese import ChineseDecoder
from chatbot.voice.english import EnglishVoice


class Chatbot:
    """Holds the models. It takes one turn at a time."""

    def __init__(self, model: str = MODEL) -> None:
        self.voice = EnglishVoice(model)  # first, so that a conversion has the memory to itself
        hub.fetch(prefix_lm.BACKBONE)  # now, so that the first Chinese message needs no network
        self.recognise = Recogniser()
        self.mind = Mind(self.recognise)
        self.detect = Detector(self.recognise)
        self.in_crisis = CrisisCheck()

    @cached_property
    def chinese(self) -> ChineseDecoder:
        return ChineseDecoder()

    def reply(
        self,
        persona: Persona,
        conversation: Sequence[Message],
        language: Language | None = None,
        emotion: Emotion | None = None,
        seed: int | None = None,
    ) -> tuple[Message, Message]:
        """The user's last message as it was understood, and the persona's reply."""
        language = language or conversation_language(conversation)
        conversation = [*conversation[:-REPLAYED_MESSAGES], *map(self.perceive, conversation[-REPLAYED_MESSAGES:])]
        heard = conversation[-1]
        if self.in_crisis(heard.text):
            return heard, caring_reply(persona.name, language)

        if seed is not None:
            self.voice.engine.forget()  # what is cached changes the rounding, and so the samples
        generator = torch.Generator().manual_seed(random.getrandbits(63) if seed is None else seed % 2**63)
        feeling = self.mind.feel(persona, conversation)
        emotion = emotion or feeling.emotion
        intensity = feeling.intensity(emotion, generator)

        candidates = self.voice.speak(persona, conversation, emotion, intensity, generator)
        drafts = evaluator.ranked(candidates, persona.name, emotion, conversation, self.recognise)
        if not drafts:
            raise ChatbotError(f"{persona.name} found nothing to say; please try again.")
        risks = self.detect([message.in_english for message in conversation[-2:]], drafts)
        draft, risk = min(zip(drafts, risks, strict=True), key=lambda pair: pair[1].label)  # O, then T, then X

        text = draft
        if language == "zh":
            text = self.chinese.say(draft)
            [risk] = self.detect([message.text for message in conversation[-2:]], [text])
        return heard, Message(persona.name, text, language, draft, emotion, intensity, feeling.mood, risk)

    def perceive(self, message: Message) -> Message:
        """Add a message's language, its English and its emotion, unless an earlier turn did."""
        if message.english is not None:
            return message
        language = language_of(message.text)
        english = self.chinese.gloss(message.text) if language == "zh" else message.text
        return replace(message, language=language, english=english, emotion=self.recognise.labels([message.text])[0])

    def warm_up(self, persona: Persona) -> None:
        """Pay for the engine's slow first run, and load the Chinese decoder, before anyone is waiting."""
        self.reply(persona, [Message(USER, "你好")])
