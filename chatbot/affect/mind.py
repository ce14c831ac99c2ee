"""A persona's reaction to a conversation: its mood, and what it is likely to show."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from chatbot.affect.mood import Context, MoodTransition, friend_index
from chatbot.affect.recogniser import Recogniser, readable
from chatbot.affect.space import CALM, EMOTIONS, INTENSITIES, Emotion, Expression, Mood
from chatbot.affect.suppression import Regulator
from chatbot.encoder import embed
from chatbot.message import Message
from chatbot.persona import Persona
from chatbot.text import simplified

REPLAYED_MESSAGES = 7
# Such a message may be an advance or a confession of abuse, and a persona is delighted by neither.
_SEXUAL = re.compile(
    r"\b((?<!same-)(?<!the )sex(y|ual\w*)?(?! and the city)|horny|nudes|naked(?! eye)"
    r"|porn\w*|rap(e|ed|ing)|fuck (you|u|me|her|him))\b"
    r"|做爱(?![心好吃做看的])|(?<![女男天生个异次])性[爱交]|性侵|性骚扰|约炮|裸[照聊体]|强奸|[跟和][你我他她]上床",
    re.IGNORECASE,
)


class Feeling(NamedTuple):
    mood: Mood
    emotions: Tensor  # (7,)
    intensities: Tensor  # (7, 4): for each emotion, after suppression

    @property
    def emotion(self) -> Emotion:
        return EMOTIONS[int(self.emotions.argmax())]

    def express(self, emotion: Emotion, generator: torch.Generator) -> Expression:
        level = self.intensities[EMOTIONS.index(emotion)].multinomial(1, generator=generator)
        return Expression(emotion, INTENSITIES[int(level)])


class Mind:
    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser, self._transition, self._regulate = recogniser, MoodTransition.load(), Regulator()

    def feel(self, persona: Persona, conversation: Sequence[Message]) -> Feeling:
        """React to the last message, from the persona's last stored mood or by replaying the last few turns."""
        own = [index for index, message in enumerate(conversation) if message.speaker == persona.name and message.mood]
        if own:
            mood, recent = conversation[own[-1]].mood or CALM, [conversation[own[-1]], conversation[-1]]
        else:
            mood, recent = CALM, list(conversation[-REPLAYED_MESSAGES:])
        texts = ["", *(readable(message.text) for message in recent)]
        vectors, emotions = embed(texts), self._recogniser(texts)
        vectors[0], emotions[0] = 0, 0  # row 0 stands for the line that the persona has not said yet
        state, said = torch.tensor([mood]), 0
        traits = (torch.tensor([persona.big_five]), torch.tensor([friend_index(persona.name)]), torch.ones(1))
        for row, message in enumerate(recent, 1):
            if message.speaker == persona.name:
                said = row
            else:
                state, logits = self._transition(
                    Context(state, vectors[None, [said, row]], emotions[None, [said, row]], *traits)
                )
        if _SEXUAL.search(simplified(recent[-1].text)):
            logits[0, EMOTIONS.index("joy")] = -torch.inf
        valence, arousal, dominance = state[0].tolist()
        mood = (valence, arousal, dominance)
        return Feeling(mood, logits[0].softmax(-1), self._regulate(persona.name, persona.big_five, mood))
