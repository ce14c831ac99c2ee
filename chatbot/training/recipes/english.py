"""The English voice: one more stage on our dialogues, for the adapter, the emotion vectors and the gate."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from tqdm import tqdm
from transformers import AutoTokenizer

from chatbot import hub, precision
from chatbot.affect.space import EMOTIONS, Expression
from chatbot.errors import ChatbotError
from chatbot.message import Message
from chatbot.persona import USER, Persona
from chatbot.training import loop, stages
from chatbot.training.corpora import written
from chatbot.training.report import Table
from chatbot.training.run import Run
from chatbot.voice.adapter import Adapted, adapter_file
from chatbot.voice.english import EnglishVoice, english_emotion_tokens
from chatbot.voice.prompt import Prompter
from chatbot.voice.tree import ROOT, TokenTree

# Loud replies teach the emotions, everyday ones teach restraint, and tricky ones mend what is left.
TRICKY = ("tricky",)
FIRST_STAGES = (written.LOUD, ("everyday",), TRICKY)
STEPS = 300
BATCH_TOKENS = 560
RATE = 9e-4
MISREAD = 0.12  # how often the user's emotion is given wrongly, as the recogniser will give it
TEST_DIALOGUES = 18


class Example(NamedTuple):
    prompt: list[int]
    reply: list[int]
    expression: Expression


@dataclass
class Batch:
    """Examples merged into one tree, so that their header and their shared turns are computed once."""

    tree: TokenTree = field(default_factory=TokenTree)
    targets: list[tuple[int, int, int]] = field(default_factory=list)  # slot, next token, emotion

    def add(self, example: Example, prompter: Prompter) -> None:
        tokens = example.prompt + [prompter.spoken(token, example.expression) for token in example.reply[:-1]]
        known = self.tree.match(tokens)
        self.tree.extend(known[-1] if known else ROOT, tokens[len(known) :])
        slots, emotion = self.tree.match(tokens)[-len(example.reply) :], EMOTIONS.index(example.expression.emotion)
        self.targets += [(slot, token, emotion) for slot, token in zip(slots, example.reply, strict=True)]


def examples(
    dialogue: written.Dialogue, persona: Persona, prompter: Prompter, end: int, noise: random.Random | None = None
) -> Iterator[Example]:
    # A chat on the page opens with the greeting, and one through `reply` does not.
    greeted = dialogue.number % 3 == 0
    conversation = [persona.greet("en")] if greeted else []
    facts = [fact.en for fact in dialogue.facts]
    for line in dialogue.lines:
        emotion = line.emotion
        if line.speaker == persona.name:
            for reply in (line, *line.alternatives):
                prompt = prompter(persona, conversation, reply.expression, facts)
                yield Example(prompt, [*prompter.words(reply.en), end], reply.expression)
        elif line.speaker == USER and noise and noise.random() < MISREAD:
            emotion = noise.choice(EMOTIONS)
        conversation.append(Message(line.speaker, line.en, emotion=emotion, intensity=line.intensity))


def plan(tokenizer: Any, folders: Sequence[str], seed: int) -> list[Batch]:
    shuffler, prompter = random.Random(seed), Prompter(tokenizer, adapted=True)
    dialogues = written.dialogues("train", folders)
    shuffler.shuffle(dialogues)
    batches = []
    for persona in written.personas().values():
        batches.append(Batch())
        for dialogue in (each for each in dialogues if each.persona == persona.name):
            if len(batches[-1].tree) > BATCH_TOKENS:
                batches.append(Batch())
            for example in examples(dialogue, persona, prompter, tokenizer.eos_token_id, shuffler):
                batches[-1].add(example, prompter)
    return [batch for batch in batches if batch.targets]


def train(run: Run) -> None:
    torch.manual_seed(run.seed)
    folder, file = hub.fetch(run.model), adapter_file(run.checkpoints, run.model)
    tokenizer, adapted = AutoTokenizer.from_pretrained(folder), Adapted(folder)
    head = adapted.model.lm_head
    members = english_emotion_tokens(tokenizer, run.word_lists, head.out_features)
    adapted.steer.start_from(head.weight, members)
    done, saved = stages.begin(adapted, file)
    members = members.to(run.device)

    def loss(batch: Batch) -> Tensor:
        ids, positions = torch.tensor([[batch.tree.tokens], [batch.tree.depths(0)]], device=run.device)
        visible = torch.tensor(batch.tree.visible(0), device=run.device)[None, None]
        slots, targets, emotions = torch.tensor(batch.targets, device=run.device).T
        hidden = adapted(ids, visible, positions)[0, slots]
        return cross_entropy(head(hidden).float(), targets) + adapted.gate.loss(hidden, members[emotions, targets])

    if not precision.has_fast_bfloat16(run.device):
        adapted.float()
    folders = FIRST_STAGES[done] if done < len(FIRST_STAGES) else written.EVERYDAY
    planned = stages.share(plan(tokenizer, folders, run.seed), STEPS, done, run.seed)
    loop.fit(f"{file.stem}-stage{done + 1}", adapted, planned, loss, run, RATE)
    if folders == TRICKY:
        stages.go_back_half_way(adapted, saved)
    stages.end(adapted, file, done, {})


def perplexity(voice: EnglishVoice, dialogues: list[written.Dialogue]) -> dict[str, float]:
    personas, prompter, losses = written.personas(), voice.prompter, []
    for dialogue in tqdm(dialogues, "english"):
        for prompt, reply, shown in examples(
            dialogue, personas[dialogue.persona], prompter, voice.tokenizer.eos_token_id
        ):
            slots = [voice.engine.read(prompt)]
            for token in reply[:-1]:
                slots.append(voice.engine.add(slots[-1], prompter.spoken(token, shown)))
            logits, _ = voice.engine.run(slots)
            losses += cross_entropy(logits, torch.tensor(reply), reduction="none").tolist()
    return {"tokens": len(losses), "perplexity": math.exp(sum(losses) / len(losses))}


def evaluate(run: Run) -> Table:
    """Perplexity of held-out replies, on the 8-bit engine that ships."""
    if not adapter_file(run.checkpoints, run.model).exists():
        raise ChatbotError(f"There is no adapter for {run.model} in {run.checkpoints}; run `train english` first.")
    held_out = written.dialogues(run.split, written.EVERYDAY)
    chosen = random.Random(0).sample(held_out, min(run.at_most(TEST_DIALOGUES), len(held_out)))
    chosen.sort(key=lambda dialogue: dialogue.persona)
    folders = {"prompted": None, "with the adapter": run.checkpoints}
    return {name: perplexity(EnglishVoice(run.model, folder), chosen) for name, folder in folders.items()}
