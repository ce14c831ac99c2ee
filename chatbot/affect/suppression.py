"""Expression suppression (Hu et al. 2013): how much of an emotion a personality lets show.

The paper's formulas are not available, so the comparison matrix and the transfer are reconstructions.
"""

import math
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from chatbot import paths
from chatbot.affect.mood import friend_index
from chatbot.affect.space import BigFive, Mood

# How much more each trait (row) bears on suppression than each other (column), in the order O, C, E, A, N.
COMPARISONS = torch.tensor(
    [
        [1, 3, 1 / 2, 2, 2],
        [1 / 3, 1, 1 / 5, 1 / 2, 1 / 2],
        [2, 5, 1, 3, 3],
        [1 / 2, 2, 1 / 3, 1, 1],
        [1 / 2, 2, 1 / 3, 1, 1],
    ]
)
WEIGHTS = (COMPARISONS / COMPARISONS.sum(0)).mean(1)  # the analytic hierarchy process
MOOD_TILT = 1.0  # gives about as many outbursts as the dialogues have


def suppression(big_five: BigFive) -> float:
    """From 0, where everything shows, to 1. It rises as each trait falls."""
    return min(max(1 - float(WEIGHTS @ torch.tensor(big_five, dtype=torch.float)), 0.0), 1.0)


def suppressed(levels: Tensor, s: float) -> Tensor:
    """Move probability down the last axis, which is calm, low, mid, high."""
    return levels @ torch.tensor([[1.0, 0, 0, 0], [0, 1, 0, 0], [0, s, 1 - s, 0], [0, s * s, s * (1 - s), 1 - s]])


class Regulator:
    def __init__(self, checkpoints: Path = paths.CHECKPOINTS) -> None:
        self._habits = load_file(checkpoints / "mood.safetensors")["habits"].float()  # (personas, 7, 4)

    def __call__(self, name: str, big_five: BigFive, mood: Mood) -> Tensor:
        """For each emotion, the probability of each intensity: (7, 4)."""
        felt = self._habits[friend_index(name)] * torch.exp(MOOD_TILT * math.hypot(*mood) * torch.arange(4))
        return suppressed(felt / felt.sum(1, keepdim=True), suppression(big_five))
