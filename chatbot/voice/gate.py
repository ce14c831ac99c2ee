"""GERP's emotion gate (Eq. 7 to 10), and the CSVocab words that it opens onto."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from chatbot.affect.space import EMOTIONS
from chatbot.text import Language


def csvocab(folder: Path, language: Language) -> dict[str, list[str]]:
    files = {emotion: folder / language / f"{emotion}.txt" for emotion in EMOTIONS if emotion != "neutral"}
    return {emotion: file.read_text(encoding="utf-8").split() for emotion, file in files.items()}


def emotion_tokens(words: dict[str, list[str]], spellings: Callable[[str], list[int]], size: int) -> Tensor:
    """Which tokens begin one of each emotion's words: (7, size), boolean. Neutral has none."""
    members = torch.zeros(len(EMOTIONS), size, dtype=torch.bool)
    for row, emotion in enumerate(EMOTIONS):
        members[row, [token for word in words.get(emotion, []) for token in spellings(word)]] = True
    return members


def unspent(members: Tensor, prefixes: Sequence[tuple[int, ...]]) -> Tensor:
    """Each prefix's members: none once it holds one, or the gate would draw "I love it" out again and again."""
    return members & torch.tensor([[not members[list(prefix)].any()] for prefix in prefixes])


class Gate(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.opening = nn.Linear(width, 1)
        nn.init.zeros_(self.opening.weight)
        nn.init.constant_(self.opening.bias, -4.0)

    def openness(self, hidden: Tensor) -> Tensor:
        """The logit of δ: (rows, 1)."""
        return self.opening(nn.functional.normalize(hidden.float()) * 8).float()

    def loss(self, hidden: Tensor, is_member: Tensor) -> Tensor:
        """Trained on the mixture's likelihood the gate would just close, so it learns where emotion words come."""
        return nn.functional.binary_cross_entropy_with_logits(self.openness(hidden.detach())[:, 0], is_member.float())

    def forward(self, logits: Tensor, hidden: Tensor, members: Tensor) -> Tensor:
        """log((1 − δ) P + δ P restricted to the emotion's tokens). `members` broadcasts to `logits`."""
        openness = self.openness(hidden).masked_fill(~members.any(-1, keepdim=True), -1e4)
        general = logits.float().log_softmax(-1)
        emotional = general.masked_fill(~members, -1e4).log_softmax(-1)
        return torch.logaddexp(
            nn.functional.logsigmoid(-openness) + general, nn.functional.logsigmoid(openness) + emotional
        )
