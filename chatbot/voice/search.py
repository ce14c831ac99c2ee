"""One search for every decoder: beam search where one answer is right, sampling where many are."""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

Tokens = tuple[int, ...]


class Hypothesis(NamedTuple):
    tokens: Tokens
    log_probability: float

    @property
    def fluency(self) -> float:
        """The length-normalised sequence probability: GERP's S_gen."""
        return math.exp(self.log_probability / max(len(self.tokens), 1))


# The next token's log-probabilities after each prefix: (prefixes, vocabulary).
Step = Callable[[list[Tokens]], Tensor]
# From the live hypotheses and their step, the (row, token) pairs to go on with.
Policy = Callable[[list[Hypothesis], Tensor, int], list[tuple[int, int]]]


def most_probable(live: list[Hypothesis], log_probabilities: Tensor, count: int) -> list[tuple[int, int]]:
    totals = log_probabilities + torch.tensor([[hypothesis.log_probability] for hypothesis in live])
    return [divmod(index, totals.shape[1]) for index in totals.flatten().topk(count).indices.tolist()]


def sampled(generator: torch.Generator, temperature: float, min_p: float) -> Policy:
    """Candidates open with different tokens, then each samples among its likely ones."""

    def policy(live: list[Hypothesis], log_probabilities: Tensor, count: int) -> list[tuple[int, int]]:
        top = log_probabilities.topk(40)
        weights = (top.values / temperature).softmax(-1)
        if not live[0].tokens:
            picks = torch.multinomial(weights[0] + 1e-9, count, generator=generator)
            return [(0, token) for token in top.indices[0, picks].tolist()]
        weights = weights * (top.values >= top.values[:, :1] + math.log(min_p))
        picks = torch.multinomial(weights, 1, generator=generator)
        return list(enumerate(top.indices.gather(1, picks).flatten().tolist()))

    return policy


def search(step: Step, policy: Policy, end: int, width: int, limit: int) -> list[Hypothesis]:
    """`width` hypotheses, each closed by the token `end` or `limit` tokens long. None is empty."""
    live, done = [Hypothesis((), 0.0)], list[Hypothesis]()
    for length in range(limit):
        log_probabilities = step([hypothesis.tokens for hypothesis in live])
        if not length:
            log_probabilities[:, end] = -1e4
        grown = [
            Hypothesis((*live[row].tokens, token), live[row].log_probability + log_probabilities[row, token].item())
            for row, token in policy(live, log_probabilities, width - len(done))
        ]
        live = []
        for hypothesis in grown:
            (done if hypothesis.tokens[-1] == end else live).append(hypothesis)
        if not live:
            break
    return done + live
