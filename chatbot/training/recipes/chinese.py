"""The Chinese decoder: one stage of 3,750 steps in both directions, ending on the project's own dialogues."""

import random
from itertools import cycle, islice

import sacrebleu
import torch
from torch import Tensor
from tqdm import tqdm

from chatbot import weights
from chatbot.text import LANGUAGES, Language
from chatbot.training import loop
from chatbot.training.corpora import parallel
from chatbot.training.report import Table
from chatbot.training.run import Run
from chatbot.voice.chinese import ChineseDecoder
from chatbot.voice.prefix_lm import Example, PrefixLM

PUBLIC_STEPS = 1100
MIXED_STEPS = 2650
PUBLIC_SHARE = 0.25  # of the mixed steps
BATCH_TOKENS = 1024
LONGEST = 36  # pieces; the decoder is given one sentence at a time
RATE = 1e-3
TEST_SENTENCES = 80

Batch = tuple[Language, list[Example]]


def examples(model: PrefixLM, bitext: parallel.Bitext, target: Language) -> list[Example]:
    english, chinese = (model.pieces(list(side)) for side in zip(*bitext, strict=True))
    sources, targets = (english, chinese) if target == "zh" else (chinese, english)
    return [
        (model.prefix(source, target), [*written, model.tokenizer.eos_token_id])
        for source, written in zip(sources, targets, strict=True)
        if max(len(source), len(written)) <= LONGEST
    ]


def epoch(by_target: dict[Language, list[Example]], seed: int) -> list[Batch]:
    batches = [
        (target, batch)
        for target, items in by_target.items()
        for batch in loop.batched_by_length(items, lambda item: len(item[0]) + 2 * len(item[1]), BATCH_TOKENS, seed)
    ]
    return random.Random(seed).sample(batches, len(batches))


def plan(public: dict[Language, list[Example]], own: dict[Language, list[Example]], seed: int) -> list[Batch]:
    general = cycle(epoch(public, seed))
    chat = cycle([batch for repeat in range(3) for batch in epoch(own, seed + repeat)])
    mixer = random.Random(seed)
    first = list(islice(general, PUBLIC_STEPS))
    return first + [next(general if mixer.random() < PUBLIC_SHARE else chat) for _ in range(MIXED_STEPS)]


def train(run: Run) -> None:
    torch.manual_seed(run.seed)
    model = PrefixLM()
    general = parallel.public(run.data, "train")
    public = {target: examples(model, general, target) for target in LANGUAGES}
    messages, replies = parallel.messages("train"), parallel.replies("train")
    own: dict[Language, list[Example]] = {
        "en": examples(model, messages + replies, "en"),
        "zh": examples(model, parallel.punctuated(messages) + replies, "zh"),
    }
    vocabularies = {
        target: torch.tensor(sorted({piece for _, pieces in public[target] + own[target] for piece in pieces}))
        for target in LANGUAGES
    }

    def loss(batch: Batch) -> Tensor:
        return model.surprisals(batch[1], vocabularies[batch[0]].to(run.device)).mean()

    loop.fit("chinese", model, plan(public, own, run.seed), loss, run, RATE)
    pieces = {f"vocabulary.{target}": vocabulary for target, vocabulary in vocabularies.items()}
    weights.save(weights.trained(model) | pieces, run.checkpoints / "chinese.safetensors")


def evaluate(run: Run) -> Table:
    """sacreBLEU and chrF on held-out sentences, decoded as in a chat."""
    decoder = ChineseDecoder(run.checkpoints)
    general = parallel.public(run.data, "test")
    tests: dict[str, tuple[parallel.Bitext, Language]] = {
        "Public dialogue, into English": (general, "en"),
        "Public dialogue, into Chinese": (general, "zh"),
        "Model-written messages, into English": (parallel.messages("test"), "en"),
        "Model-written replies, into Chinese": (parallel.replies("test"), "zh"),
    }
    seen = {
        side
        for bitext in (parallel.public(run.data, "train"), parallel.messages("train"), parallel.replies("train"))
        for pair in bitext
        for side in pair
    }
    table = {}
    for name, (bitext, target) in tests.items():
        unseen = [pair for pair in bitext if seen.isdisjoint(pair)]
        chosen = random.Random(0).sample(unseen, min(run.limit or TEST_SENTENCES, len(unseen)))
        english, chinese = (list(side) for side in zip(*chosen, strict=True))
        sources, references = (english, chinese) if target == "zh" else (chinese, english)
        outputs = [decoder.translate(source, target) for source in tqdm(sources, name)]
        bleu = sacrebleu.BLEU(lowercase=True, tokenize="zh" if target == "zh" else "13a")
        table[name] = {
            "items": len(outputs),
            "BLEU": bleu.corpus_score(outputs, [references]).score,
            "chrF": sacrebleu.CHRF(lowercase=True).corpus_score(outputs, [references]).score,
        }
        print(f"{name}: {bleu.get_signature()}")
    return table
