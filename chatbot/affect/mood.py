"""Personality-affected mood transition (Wen et al.): the next mood, and from it the reply's emotion."""

from pathlib import Path
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn

from chatbot import paths, weights
from chatbot.affect.space import EMOTIONS, VAD
from chatbot.encoder import WIDTH

FRIENDS = ("Chandler", "Joey", "Monica", "Phoebe", "Rachel", "Ross")
HIDDEN = 96
PERSISTENCE = 0.4  # how much of a mood outlasts one turn
PRIOR_STRENGTH = 2.5

# Mehrabian's Eq. 1. Columns are O, C, E, A and emotional stability, which is 1 − N.
MEHRABIAN = torch.tensor([[0.0, 0.0, 0.21, 0.59, 0.19], [0.15, 0.0, 0.0, 0.30, -0.57], [0.25, 0.17, 0.60, -0.32, 0.0]])


def temperament(big_five: Tensor) -> Tensor:
    """Eq. 1, measured from an average personality: (batch, 5) -> (batch, 3)."""
    return ((big_five - 0.5) * big_five.new_tensor([1, 1, 1, 1, -1])) @ MEHRABIAN.to(big_five).T


def friend_index(name: str) -> int:
    return FRIENDS.index(name) if name in FRIENDS else len(FRIENDS)


class Context(NamedTuple):
    mood: Tensor  # (batch, 3), before the message
    texts: Tensor  # (batch, 2, WIDTH): the persona's last line, and the message
    emotions: Tensor  # (batch, 2, 7): their emotions' probabilities
    big_five: Tensor  # (batch, 5)
    friend: Tensor  # (batch,), from friend_index
    chat: Tensor  # (batch,): 1 in a chat, 0 in a sitcom scene


class MoodTransition(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        emotions = len(EMOTIONS)
        self.meaning = nn.Sequential(
            nn.Flatten(), nn.Dropout(0.3), nn.Linear(2 * WIDTH, HIDDEN), nn.GELU(), nn.Dropout(0.2)
        )
        self.adaptation = nn.Linear(3, 3)
        self.variation = nn.Linear(HIDDEN + 6 + 1, 3)
        # Actors hold one emotion through a scene, while a friend in a chat answers the user's: a head for each.
        self.heads = nn.Linear(3 + HIDDEN + 2 * emotions, 2 * emotions)
        self.offsets = nn.Embedding(len(FRIENDS) + 1, 2 * emotions, padding_idx=len(FRIENDS))
        for parameter in (*self.adaptation.parameters(), self.offsets.weight):
            nn.init.zeros_(parameter)

    @classmethod
    def load(cls, checkpoints: Path = paths.CHECKPOINTS) -> Self:
        model = cls()
        weights.restore(model, checkpoints / "mood.safetensors")
        return model

    def forward(self, context: Context) -> tuple[Tensor, Tensor]:
        """The next mood (batch, 3), and the logits of the reply's emotion (batch, 7)."""
        vad, prior = VAD.to(context.mood), temperament(context.big_five)
        meaning = self.meaning(context.texts * WIDTH**0.5 / 4)
        affect = (context.emotions @ vad).flatten(1)
        variation = self.variation(torch.cat([meaning, affect, context.chat[:, None]], 1)).tanh()  # Eq. 4 and 5, signed
        # A shift towards the temperament grows, and one away from it shrinks.
        shift = variation + variation.abs() * (prior + self.adaptation(prior)).tanh() / 2
        mood = (PERSISTENCE * context.mood + shift + prior / 4).clamp(-1, 1)
        both = self.heads(torch.cat([mood, meaning, 3 * context.emotions.flatten(1)], 1)) + self.offsets(
            context.friend
        )  # Eq. 6
        in_chat, in_scene = both.chunk(2, dim=1)
        logits = torch.where(context.chat[:, None].bool(), in_chat, in_scene)
        # Six close personalities cannot teach what an extreme one does, so Eq. 1 says it.
        return mood, logits + PRIOR_STRENGTH * prior @ vad.T
