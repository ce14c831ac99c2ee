import pytest
import torch
from torch import nn

from chatbot import weights
from chatbot.breakdown.crisis import CrisisCheck
from chatbot.cli.main import main
from chatbot.training import loop
from chatbot.training.run import Run


def train(out, stop_at=None):
    torch.manual_seed(0)
    model, seen = nn.Sequential(nn.Linear(4, 8), nn.Dropout(0.5), nn.Linear(8, 1), nn.LayerNorm(1)), []
    weights.add_lora(model, 2, "0|2")

    def loss(step):
        if step == stop_at:
            raise KeyboardInterrupt
        seen.append(step)
        return model[:3](torch.randn(5, 4).to(Run(out, out).device)).float().square().mean()

    loop.fit("toy", model, range(12), loss, Run(out, out), rate=0.01)
    return weights.trained(model), seen


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SAVE_SECONDS", 0)
    whole, _ = train(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path, stop_at=7)
    resumed, seen = train(tmp_path)
    assert seen == [7, 8, 9, 10, 11]
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)
    assert not list(tmp_path.rglob("*.resume"))


def test_batches_hold_every_item_once_within_the_budget():
    batches = loop.batched_by_length(range(1, 60), lambda item: item, budget=100, seed=0)
    assert sorted(item for batch in batches for item in batch) == list(range(1, 60))
    assert all(len(batch) * max(batch) <= 100 for batch in batches)


def test_train_writes_a_checkpoint_that_evaluate_scores(tmp_path, capsys):
    options = ["crisis", "--data", str(tmp_path), "--out", str(tmp_path), "--limit", "2"]
    assert main(["train", *options]) == main(["evaluate", *options]) == 0
    assert "| zh: everyday chat | 2 |" in capsys.readouterr().out
    assert CrisisCheck(tmp_path / "checkpoints")("I want to kill myself")
