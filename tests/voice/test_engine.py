import subprocess

import pytest
import torch
from transformers import AutoModelForCausalLM

from chatbot import hub, weights
from chatbot.affect.space import Expression
from chatbot.errors import ChatbotError
from chatbot.voice import engine
from chatbot.voice.adapter import Adapted
from chatbot.voice.steering import steered


def next_logits(voice, text):
    return voice.engine.run([voice.engine.read(voice.prompter.words(text))])[0][0]


def divergence(logits, reference):
    return torch.nn.functional.kl_div(logits.log_softmax(-1), reference.softmax(-1), reduction="sum")


def test_the_converted_model_agrees_with_transformers(english, small_model):
    text = "The days of the week are Monday, Tuesday, Wednesday,"
    original = AutoModelForCausalLM.from_pretrained(hub.fetch(small_model), dtype=torch.float32)
    reference = original(torch.tensor([english.prompter.words(text)])).logits[0, -1]
    assert next_logits(english, text).argmax() == reference.argmax()


@pytest.mark.parametrize("clutter", [5, engine.STALE_LIMIT], ids=["masked", "dropped"])
def test_other_branches_in_the_cache_change_nothing(english, clutter):
    text = "Anna has a red car and a small dog. Her car is"
    english.engine.forget()
    fresh = next_logits(english, text)
    english.engine.forget()
    for start in ("Anna has", "Anna has a red car and"):
        next_logits(english, start + " blue" * (clutter // 2 + 1))
    assert divergence(next_logits(english, text), fresh) < 0.02


def test_an_interrupted_conversion_is_never_used_and_starts_again(small_model, tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(hub, "fetch", lambda model, folder=hub.fetch(small_model): folder)  # noqa: B008
    monkeypatch.setenv("CHATBOT_CACHE", str(tmp_path))

    def stopped_half_way(outcome):
        def run(command, **_):
            (next(tmp_path.rglob("*.partial")) / "model.xml").write_text("<net")
            return outcome()

        return run

    def interrupt():
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "run", stopped_half_way(lambda: subprocess.CompletedProcess([], -9)))
        with pytest.raises(ChatbotError, match="did not finish"):
            engine.converted(small_model, None)
        patch.setattr(subprocess, "run", stopped_half_way(interrupt))
        with pytest.raises(KeyboardInterrupt):
            engine.converted(small_model, None)
    assert engine.Engine(small_model).vocabulary_size == 49152
    assert "was interrupted, so it starts again" in capfd.readouterr().err
    assert not list(tmp_path.rglob("*.partial"))


def test_the_emotion_vectors_survive_conversion(small_model, tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "fetch", lambda model, folder=hub.fetch(small_model): folder)  # noqa: B008
    monkeypatch.setenv("CHATBOT_CACHE", str(tmp_path))
    torch.manual_seed(0)
    adapted = Adapted(hub.fetch(small_model))
    torch.nn.init.normal_(adapted.steer.emotions)
    weights.save(weights.trained(adapted), tmp_path / "adapter.safetensors")
    converted = engine.Engine(small_model, tmp_path / "adapter.safetensors")
    prompts = [
        [504, 2644, steered(314, shown)] for shown in (None, Expression("joy", "mid"), Expression("fear", "low"))
    ]
    hidden = torch.cat([converted.run([converted.read(prompt)])[1] for prompt in prompts])
    reference = adapted.float()(torch.tensor(prompts), None, None)[:, -1]
    assert torch.cdist(hidden, reference).argmin(1).tolist() == [0, 1, 2]
