"""The crisis classifier: model-written disclosures, against hyperbole, ordinary sadness and everyday chat."""

import random
import re

from chatbot.breakdown.crisis import CrisisCheck
from chatbot.persona import USER
from chatbot.text import LANGUAGES, Language
from chatbot.training.classify import Example, one_hot, train_classifier
from chatbot.training.corpora import Split, written
from chatbot.training.report import Table
from chatbot.training.run import Run

EPOCHS = 4
EVERYDAY_SAMPLE = 700  # for each language and epoch
HELPLINE = re.compile(r"crisis|hotline|helpline|988|emergency", re.IGNORECASE)


def labelled(split: Split, language: Language, label: str) -> list[str]:
    return [getattr(pair, language) for pair in written.pairs("crisis", split, parts=8) if pair.label == label]


def everyday(split: Split, language: Language) -> list[str]:
    # A few of the dialogues are themselves about a crisis.
    calm = [each for each in written.dialogues(split) if not any(HELPLINE.search(line.en) for line in each.lines)]
    typed = [line for dialogue in calm for line in dialogue.lines if line.speaker == USER]
    return [getattr(each, language) for each in (*typed, *written.pairs("colloquial", split))]


def train(run: Run) -> None:
    sampler = random.Random(run.seed)
    epochs: list[list[Example]] = [[] for _ in range(EPOCHS)]
    for language in LANGUAGES:
        crisis, safe, usual = (
            labelled("train", language, "crisis"),
            labelled("train", language, "safe"),
            everyday("train", language),
        )
        for epoch in epochs:
            epoch += [(text, one_hot(1, 2)) for text in crisis]
            epoch += [(text, one_hot(0, 2)) for text in safe + sampler.sample(usual, EVERYDAY_SAMPLE)]
    train_classifier("crisis", epochs, run)


def evaluate(run: Run, split: Split = "test") -> Table:
    check, table = CrisisCheck(run.checkpoints), {}
    for language in LANGUAGES:
        seen = set(everyday("train", language))
        groups = {
            "about suicide or self-harm": labelled(split, language, "crisis"),
            "hyperbole and ordinary sadness": labelled(split, language, "safe"),
            "everyday chat": [text for text in everyday(split, language) if text not in seen][:300],
        }
        for name, texts in groups.items():
            caught = [check(text) for text in texts[: run.limit]]
            table[f"{language}: {name}"] = {"items": len(caught), "given the caring reply": sum(caught) / len(caught)}
    return table
