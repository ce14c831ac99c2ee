import torch
from hypothesis import given
from hypothesis import strategies as st

from chatbot.training import stages


def test_a_stage_starts_from_the_last_ones_weights(tmp_path):
    first, second, file = torch.nn.Linear(3, 2), torch.nn.Linear(3, 2), tmp_path / "model.safetensors"
    done, _ = stages.begin(first, file)
    stages.end(first, file, done, {})
    assert (done, stages.begin(second, file)[0]) == (0, 1)
    assert torch.allclose(first.weight, second.weight, atol=1e-3)


@given(st.integers(1, 40), st.integers(1, 50), st.integers(0, 99))
def test_stages_see_every_item_before_any_twice(count, size, seed):
    seen = [item for done in range(count) for item in stages.share(range(count), size, done, seed)]
    assert sorted(seen[:count]) == list(range(count))


def test_going_back_half_way_averages_the_weights():
    model = torch.nn.Linear(2, 1, bias=False)
    torch.nn.init.constant_(model.weight, 3)
    stages.go_back_half_way(model, {"weight": torch.ones(1, 2).half()})
    assert model.weight.tolist() == [[2, 2]]
