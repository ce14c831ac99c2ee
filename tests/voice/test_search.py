import itertools
import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from chatbot.voice.gate import Gate, unspent
from chatbot.voice.search import most_probable, sampled, search
from chatbot.voice.tree import ROOT, TokenTree

SEEDS = st.integers(0, 10_000)


def markov_chain(seed, size):
    table = torch.randn(size, size, generator=torch.Generator().manual_seed(seed)).log_softmax(-1)
    return table, lambda prefixes: table[[prefix[-1] if prefix else 0 for prefix in prefixes]]


@given(SEEDS)
def test_a_full_beam_finds_the_best_sequence(seed):
    table, step = markov_chain(seed, 5)
    table[:, 4] = -1e4
    found = search(step, most_probable, end=4, width=4, limit=2)
    best = max(table[0, a] + table[a, b] for a, b in itertools.product(range(4), repeat=2))
    assert found[0].log_probability == pytest.approx(best.item(), abs=1e-5)
    assert found[0].fluency == pytest.approx(math.exp(best / 2), abs=1e-5)


@given(SEEDS)
def test_sampled_candidates_open_differently_and_stop_at_the_end_token(seed):
    _, step = markov_chain(seed, 50)
    policy = sampled(torch.Generator().manual_seed(seed), temperature=1, min_p=0.1)
    found = search(step, policy, end=0, width=4, limit=60)
    assert len({hypothesis.tokens[0] for hypothesis in found}) == 4
    assert all(0 not in tokens[:-1] and tokens[0] != 0 for tokens, _ in found)
    assert all(tokens[-1] == 0 or len(tokens) == 60 for tokens, _ in found)


@given(SEEDS)
def test_the_gate_is_equation_10(seed):
    torch.manual_seed(seed)
    gate, logits, hidden = Gate(8).requires_grad_(False), torch.randn(3, 20), torch.randn(3, 8)
    gate.opening.weight.normal_()
    members, general, delta = torch.arange(20) < 5, logits.softmax(-1), gate.openness(hidden).sigmoid()
    emotional = general * members / (general * members).sum(-1, keepdim=True)
    assert torch.allclose(gate(logits, hidden, members).exp(), (1 - delta) * general + delta * emotional, atol=1e-5)
    assert torch.allclose(gate(logits, hidden, torch.zeros(20, dtype=torch.bool)).exp(), general, atol=1e-5)


def test_the_gate_closes_once_an_emotion_word_is_said():
    members = torch.tensor([False, True, True, False])
    assert unspent(members, [(), (0, 3), (0, 2, 3)]).tolist() == [members.tolist(), members.tolist(), [False] * 4]


@given(st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=9), min_size=1, max_size=6))
def test_each_token_in_a_tree_sees_exactly_its_own_sequence(sequences):
    tree = TokenTree()
    for tokens in sequences:
        known = tree.match(tokens)
        tree.extend(known[-1] if known else ROOT, tokens[len(known) :])
    for tokens in sequences:
        last = tree.match(tokens)[-1]
        assert [token for token, seen in zip(tree.tokens, tree.visible(0)[last], strict=True) if seen] == tokens
        assert tree.depths(0)[last] == len(tokens) - 1
