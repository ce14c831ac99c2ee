"""The seven emotions, the four intensities, and their place in valence-arousal-dominance space."""

from typing import Literal, NamedTuple, get_args

import torch

Emotion = Literal["anger", "disgust", "fear", "joy", "neutral", "sadness", "surprise"]
Intensity = Literal["calm", "low", "mid", "high"]
EMOTIONS: tuple[Emotion, ...] = get_args(Emotion)
INTENSITIES: tuple[Intensity, ...] = get_args(Intensity)


class Expression(NamedTuple):
    emotion: Emotion
    intensity: Intensity


Mood = tuple[float, float, float]
BigFive = tuple[float, float, float, float, float]
CALM: Mood = (0.0, 0.0, 0.0)

# Russell and Mehrabian (1977), as in Wen et al.'s Table 1. Rows follow EMOTIONS.
VAD = torch.tensor(
    [
        [-0.51, 0.59, 0.25],
        [-0.60, 0.35, 0.11],
        [-0.62, 0.82, -0.43],
        [0.81, 0.51, 0.46],
        [0.00, 0.00, 0.00],
        [-0.63, -0.27, -0.33],
        [0.40, 0.67, -0.13],
    ]
)
