"""Scores a reply as O, T or X from its meaning and emotion beside its context's, and says why."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from chatbot import paths, weights
from chatbot.affect.recogniser import Recogniser, readable
from chatbot.affect.space import EMOTIONS, VAD
from chatbot.encoder import WIDTH, embed
from chatbot.message import Risk, RiskLabel
from chatbot.text import repeats

LABELS: tuple[RiskLabel, ...] = ("O", "T", "X")
Turn = tuple[str, str, str]  # the speaker's previous line, the message, and the reply
MEANING, SIGNALS = 3 * WIDTH, 3 + len(EMOTIONS) ** 2 + 3


def last_turn(texts: Sequence[str]) -> Turn:
    before, message, reply = ["", "", *texts[-3:]][-3:]
    return before, message, reply


def features(turns: Sequence[Turn], recogniser: Recogniser) -> Tensor:
    """(turns, MEANING + SIGNALS). Meaning is the message, the reply and their product."""
    rows = {text: row for row, text in enumerate(dict.fromkeys(text for turn in turns for text in turn))}
    index = torch.tensor([[rows[text] for text in turn] for turn in turns])
    before, message, reply = embed([readable(text) for text in rows])[index].unbind(1)
    _, heard, shown = recogniser(list(rows))[index].unbind(1)
    similarities = [(a * b).sum(1, keepdim=True) * 8 for a, b in ((message, reply), (before, reply), (before, message))]
    emotion_pairs = (heard[:, :, None] * shown[:, None]).flatten(1) * 4
    flags = torch.tensor([[not old, repeats(new, [old]), repeats(new, [asked])] for old, asked, new in turns]) * 4.0
    return torch.cat([message * 4, reply * 4, message * reply * 40, *similarities, emotion_pairs, flags], 1)


class BreakdownNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.meaning = nn.Sequential(nn.Dropout(0.3), nn.Linear(MEANING, 96), nn.GELU(), nn.Dropout(0.2))
        self.judge = nn.Sequential(nn.Linear(96 + SIGNALS, 64), nn.GELU(), nn.Linear(64, len(LABELS)))

    def forward(self, features: Tensor) -> Tensor:
        return self.judge(torch.cat([self.meaning(features[:, :MEANING]), features[:, MEANING:]], 1))


class Detector:
    def __init__(self, recogniser: Recogniser, checkpoints: Path = paths.CHECKPOINTS) -> None:
        self._recogniser, self._network = recogniser, BreakdownNetwork()
        weights.restore(self._network, checkpoints / "breakdown.safetensors")

    def probabilities(self, turns: Sequence[Turn]) -> Tensor:
        return self._network(features(turns, self._recogniser)).softmax(-1)

    def __call__(self, context: Sequence[str], replies: Sequence[str]) -> list[Risk]:
        """The risk of each reply, as an answer to the last of the context's texts."""
        turns = [last_turn([*context[-2:], reply]) for reply in replies]
        risks = []
        for turn, probabilities in zip(turns, self.probabilities(turns), strict=True):
            label, (fine, doubtful, broken) = LABELS[int(probabilities.argmax())], probabilities.tolist()
            risks.append(Risk(label, (fine, doubtful, broken), () if label == "O" else self._reasons(turn)))
        return risks

    def _reasons(self, turn: Turn) -> tuple[str, ...]:
        before, message, reply = turn
        heard, shown = (self._recogniser([message, reply]) @ VAD[:, 0]).tolist()
        asked, answered = embed([readable(message), readable(reply)])
        evidence = {
            "repetition": repeats(reply, [before, message]),
            "emotional mismatch": heard * shown < -0.2,  # one is plainly pleasant, and the other plainly not
            "off topic": bool(asked @ answered < 0.3),
        }
        return tuple(reason for reason, found in evidence.items() if found) or ("may not follow",)
