"""GERP's emotion vector for the two transformers. It joins the hidden state at every step of a reply."""

import torch
from torch import Tensor, nn

from chatbot.affect.space import EMOTIONS, INTENSITIES, Expression

UNSTEERED = 0
TOKENS = 2**19  # more than any vocabulary has
STARTING_SIZE = 0.1  # of the hidden state's


def code(expression: Expression | None) -> int:
    if expression is None:
        return UNSTEERED
    return 1 + EMOTIONS.index(expression.emotion) * len(INTENSITIES) + INTENSITIES.index(expression.intensity)


def steered(token: int, expression: Expression | None) -> int:
    """A token and its expression as one id, so that a cache of ids tells the expressions apart."""
    return token + TOKENS * code(expression)


def emotion_rows(codes: Tensor) -> Tensor:
    """Each code's place in EMOTIONS. Unsteered text counts as neutral."""
    return torch.where(codes == UNSTEERED, EMOTIONS.index("neutral"), (codes - 1) // len(INTENSITIES))


class EmotionVectors(nn.Module):
    """An expression's vector is the sum of its emotion's and its intensity's, so rare ones learn from the rest."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.emotions = nn.Parameter(torch.zeros(len(EMOTIONS), 1, width))
        self.intensities = nn.Parameter(torch.zeros(len(INTENSITIES), width))

    @torch.no_grad()
    def start_from(self, embeddings: Tensor, members: Tensor) -> None:
        """Point each vector at what sets its emotion's words apart. `members` is (7, tokens), boolean."""
        means = torch.stack([embeddings[row].float().mean(0) for row in members])
        directions = nn.functional.normalize((means - means.nanmean(0)).nan_to_num())
        self.emotions.copy_(directions[:, None] * STARTING_SIZE * embeddings.shape[1] ** 0.5)

    def forward(self, hidden: Tensor, codes: Tensor) -> Tensor:
        """hidden (..., width), codes (...). Vectors are in units of the hidden state's size, which varies by model."""
        table = nn.functional.pad((self.emotions + self.intensities).flatten(0, 1), (0, 0, 1, 0))
        size = hidden.detach().float().square().mean(-1, keepdim=True).sqrt()
        return hidden + (nn.functional.embedding(codes, table) * size).to(hidden.dtype)
