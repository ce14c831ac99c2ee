"""The English voice: a short stage on the persona dialogues, for the adapter and its gate."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from tqdm import tqdm
from transformers import AutoTokenizer

from chatbot import hub, precision, weights
from chatbot.affect.space import EMOTIONS
from chatbot.errors import ChatbotError
from chatbot.message import Message
from chatbot.persona import Cast, Persona
from chatbot.training import loop
from chatbot.training.corpora import written
from chatbot.training.report import Table
from chatbot.training.run import Run
from chatbot.voice.adapter import Adapted, adapter_file
from chatbot.voice.english import EnglishVoice, english_emotion_tokens
from chatbot.voice.prompt import Prompter
from chatbot.voice.tree import ROOT, TokenTree

STEPS = 130  # about a third of the dialogues
BATCH_TOKENS = 400
RATE = 1.5e-3
STRENGTH = 0.55  # in full, so short a training copies the sound of a joke and loses its sense
TEST_DIALOGUES = 18


class Example(NamedTuple):
    prompt: list[int]
    reply: list[int]
    emotion: int


@dataclass
class Batch:
    """Examples merged into one tree, so that their header and their shared turns are computed once."""

    tree: TokenTree = field(default_factory=TokenTree)
    targets: list[tuple[int, int, int]] = field(default_factory=list)  # slot, next token, emotion

    def add(self, example: Example) -> None:
        tokens = example.prompt + example.reply[:-1]
        known = self.tree.match(tokens)
        self.tree.extend(known[-1] if known else ROOT, tokens[len(known) :])
        slots = self.tree.match(tokens)[-len(example.reply) :]
        self.targets += [(slot, token, example.emotion) for slot, token in zip(slots, example.reply, strict=True)]


def examples(dialogue: written.Dialogue, persona: Persona, prompter: Prompter, end: int) -> Iterator[Example]:
    # A chat on the page opens with the greeting, and one through `reply` does not.
    greeted = dialogue.number % 3 == 0
    conversation = [persona.greet("en")] if greeted else []
    facts = [fact.en for fact in dialogue.facts]
    for line in dialogue.lines:
        if line.speaker == persona.name:
            for reply in (line, *line.alternatives):
                prompt = prompter(persona, conversation, reply.emotion, reply.intensity or "calm", facts)
                yield Example(prompt, [*prompter.words(reply.en), end], EMOTIONS.index(reply.emotion))
        conversation.append(Message(line.speaker, line.en, emotion=line.emotion, intensity=line.intensity))


def plan(tokenizer: Any, seed: int) -> list[Batch]:
    shuffler, prompter = random.Random(seed), Prompter(tokenizer, adapted=True)
    dialogues = written.dialogues("train")
    shuffler.shuffle(dialogues)
    batches = []
    for persona in Cast(own=False).personas:
        batches.append(Batch())
        for dialogue in (each for each in dialogues if each.persona == persona.name):
            if len(batches[-1].tree) > BATCH_TOKENS:
                batches.append(Batch())
            for example in examples(dialogue, persona, prompter, tokenizer.eos_token_id):
                batches[-1].add(example)
    return shuffler.sample(batches, STEPS)


def train(run: Run) -> None:
    torch.manual_seed(run.seed)
    folder = hub.fetch(run.model)
    tokenizer, adapted = AutoTokenizer.from_pretrained(folder), Adapted(folder)
    model = adapted.model
    members = english_emotion_tokens(tokenizer, run.vocab, model.config.vocab_size).to(run.device)

    def loss(batch: Batch) -> Tensor:
        ids, positions = torch.tensor([[batch.tree.tokens], [batch.tree.depths(0)]], device=run.device)
        visible = torch.tensor(batch.tree.visible(0), device=run.device)[None, None]
        slots, targets, emotions = torch.tensor(batch.targets, device=run.device).T
        hidden = model.model(ids, visible, positions, use_cache=False).last_hidden_state[0, slots]
        likelihood = cross_entropy(model.lm_head(hidden).float(), targets)
        # Trained on the mixture's likelihood the gate would just close, so it learns where emotion words come.
        openness = adapted.gate.openness(hidden.detach()).squeeze(1)
        return likelihood + binary_cross_entropy_with_logits(openness, members[emotions, targets].float())

    if not precision.has_fast_bfloat16(run.device):
        model.float()
    file = adapter_file(run.checkpoints, run.model)
    loop.fit(file.stem, adapted, plan(tokenizer, run.seed), loss, run, RATE)
    learned = weights.trained(adapted)
    weights.save({name: value * STRENGTH if "lora_B" in name else value for name, value in learned.items()}, file)


def perplexity(voice: EnglishVoice, dialogues: list[written.Dialogue]) -> dict[str, float]:
    cast, losses = Cast(own=False), []
    for dialogue in tqdm(dialogues, "english"):
        for prompt, reply, _ in examples(
            dialogue, cast[dialogue.persona], voice.prompter, voice.tokenizer.eos_token_id
        ):
            slots = [voice.engine.read(prompt)]
            for token in reply[:-1]:
                slots.append(voice.engine.add(slots[-1], token))
            logits, _ = voice.engine.run(slots)
            losses += cross_entropy(logits, torch.tensor(reply), reduction="none").tolist()
    return {"tokens": len(losses), "perplexity": math.exp(sum(losses) / len(losses))}


def evaluate(run: Run) -> Table:
    """Perplexity of held-out replies, on the 4-bit engine that ships."""
    if not adapter_file(run.checkpoints, run.model).exists():
        raise ChatbotError(f"There is no adapter for {run.model} in {run.checkpoints}; run `train english` first.")
    held_out = written.dialogues("test")
    chosen = random.Random(0).sample(held_out, min(run.limit or TEST_DIALOGUES, len(held_out)))
    chosen.sort(key=lambda dialogue: dialogue.persona)
    folders = {"prompted": run.out / "no-adapter", "with the adapter": run.checkpoints}
    return {name: perplexity(EnglishVoice(run.model, folder), chosen) for name, folder in folders.items()}
