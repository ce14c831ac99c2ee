"""The English voice: a chat model, steered by its prompt and the gate, writes several candidates."""

from pathlib import Path
from typing import Any

from safetensors.torch import load_file
from torch import Tensor
from transformers import AutoTokenizer

from chatbot import hub, paths
from chatbot.affect.space import EMOTIONS
from chatbot.voice.adapter import adapter_file
from chatbot.voice.brief import Brief, Candidate
from chatbot.voice.engine import Engine
from chatbot.voice.gate import Gate, csvocab, emotion_tokens, unspent
from chatbot.voice.prompt import Prompter
from chatbot.voice.search import Tokens, sampled, search

CANDIDATES = 4
LONGEST = 36  # tokens
TEMPERATURE, MIN_P = 0.4, 0.15


def english_emotion_tokens(tokenizer: Any, vocab: Path, size: int) -> Tensor:
    def spellings(word: str) -> list[int]:
        forms = (f" {word}", f" {word.title()}", word.title())
        firsts = [tokenizer.encode(form, add_special_tokens=False)[0] for form in forms]
        # A short first piece begins many other words too.
        return [token for token in firsts if len(tokenizer.decode(token).strip()) >= min(len(word), 5)]

    return emotion_tokens(csvocab(vocab, "en"), spellings, size)


def read_gate(adapter: Path) -> Gate:
    saved = {
        name.removeprefix("gate."): value for name, value in load_file(adapter).items() if name.startswith("gate.")
    }
    gate = Gate(saved["opening.weight"].shape[1])
    gate.load_state_dict(saved)
    return gate.requires_grad_(False)


class EnglishVoice:
    """A model with no adapter in `checkpoints` has no gate either, and is steered by its prompt alone."""

    def __init__(self, model: str, checkpoints: Path | None = paths.CHECKPOINTS) -> None:
        adapter = file if checkpoints and (file := adapter_file(checkpoints, model)).exists() else None
        self.engine = Engine(model, adapter)
        self.tokenizer = AutoTokenizer.from_pretrained(hub.fetch(model))
        self.prompter = Prompter(self.tokenizer, adapted=adapter is not None)
        self._gate = read_gate(adapter) if adapter else None
        self._members = english_emotion_tokens(self.tokenizer, paths.VOCAB, self.engine.vocabulary_size)

    def speak(self, brief: Brief) -> list[Candidate]:
        engine, expression, settings = self.engine, brief.expression, brief.settings
        slots: dict[Tokens, int] = {(): engine.read(self.prompter(brief.persona, brief.conversation, expression))}
        members = self._members[EMOTIONS.index(expression.emotion)] & settings.uses("gate")

        def step(prefixes: list[Tokens]) -> Tensor:
            for prefix in filter(None, prefixes):
                slots[prefix] = engine.add(slots[prefix[:-1]], self.prompter.spoken(prefix[-1], expression))
            logits, hidden = engine.run([slots[prefix] for prefix in prefixes])
            return self._gate(logits, hidden, unspent(members, prefixes)) if self._gate else logits.log_softmax(-1)

        end = self.tokenizer.eos_token_id
        policy = sampled(brief.generator, TEMPERATURE * (1 + brief.attempt), MIN_P / (1 + brief.attempt) ** 2)
        return [
            Candidate(
                self.tokenizer.decode(found.tokens, skip_special_tokens=True), found.fluency, found.tokens[-1] == end
            )
            for found in search(step, policy, end, settings.width(CANDIDATES), LONGEST)
        ]
