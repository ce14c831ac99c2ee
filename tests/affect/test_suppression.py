import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from chatbot.affect.suppression import COMPARISONS, WEIGHTS, Regulator, suppressed

UNIT = st.floats(0, 1)


def test_the_comparisons_are_consistent_and_extraversion_leads():
    largest_eigenvalue = torch.linalg.eigvals(COMPARISONS).real.max()
    assert (largest_eigenvalue - 5) / 4 / 1.12 < 0.01  # Saaty's consistency ratio, acceptable below 0.1
    assert torch.allclose(COMPARISONS * COMPARISONS.T, torch.ones(5, 5))
    assert WEIGHTS.argmax() == 2


@given(st.tuples(UNIT, UNIT, UNIT, UNIT), UNIT)
def test_suppression_only_moves_probability_down_and_leaves_calm(levels, s):
    before = torch.tensor(levels)
    after = suppressed(before, s)
    assert after[0].item() == pytest.approx(levels[0], abs=1e-6)
    assert after.sum().item() == pytest.approx(sum(levels), abs=1e-5)
    assert (after.cumsum(0) >= before.cumsum(0) - 1e-5).all()


def test_extraverts_and_strong_moods_show_more():
    regulate = Regulator()

    def high_joy(extraversion, valence):
        return regulate("Joey", (0.5, 0.5, extraversion, 0.5, 0.5), (valence, 0, 0))[3, 3]

    assert high_joy(0.1, 0.2) < high_joy(0.9, 0.2) < high_joy(0.9, 0.9)


def test_only_neutral_is_calm():
    assert Regulator()("Gunther", (0.5,) * 5, (0.3, 0.3, 0.3))[:, 0].tolist() == [0, 0, 0, 0, 1, 0, 0]
