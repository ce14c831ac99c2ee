"""The emotion recogniser: sitcom, social and chat text in both languages, then the chat text again."""

import random

from chatbot.affect.recogniser import Recogniser, readable
from chatbot.affect.space import EMOTIONS
from chatbot.training.classify import Example, one_hot, train_classifier
from chatbot.training.corpora import emotions
from chatbot.training.metrics import f1_scores
from chatbot.training.report import Table
from chatbot.training.run import Run

SOCIAL_SAMPLE = 6000  # from each of the large English corpora, which would outweigh the Chinese


def examples(labelled: emotions.Labelled) -> list[Example]:
    return [(readable(text), one_hot(EMOTIONS.index(emotion), len(EMOTIONS))) for text, emotion in labelled]


def training_text(run: Run, sampler: random.Random) -> tuple[emotions.Labelled, ...]:
    sitcom = emotions.meld(run.data, "train") + emotions.bmeld(run.data, "train")
    social = emotions.weibo(run.data, "train")
    for corpus in (emotions.goemotions, emotions.situations):
        social += sampler.sample(corpus(run.data, "train"), SOCIAL_SAMPLE)
    chat = emotions.chat("train", "en") + emotions.chat("train", "zh")
    return sitcom, social, chat


def train(run: Run) -> None:
    sampler = random.Random(run.seed)
    sitcom, social, chat = training_text(run, sampler)
    last = sampler.sample(chat, len(chat) // 2) + sampler.sample(sitcom, len(sitcom) // 3)
    train_classifier("recogniser", [examples(sitcom + social + chat), examples(last)], run)


def evaluate(run: Run) -> Table:
    recogniser = Recogniser(run.checkpoints)
    tests = {
        "MELD test": emotions.meld(run.data, "test"),
        "BMELD test, Chinese": emotions.bmeld(run.data, "test"),
        "EmpatheticDialogues situations": emotions.situations(run.data, "test"),
        "SMP2020 Weibo": emotions.weibo(run.data, "test"),
        "Model-written chat, English": emotions.chat("test", "en"),
        "Model-written chat, Chinese": emotions.chat("test", "zh"),
    }
    table = {}
    seen = {text for corpus in training_text(run, random.Random(run.seed)) for text, _ in corpus}
    for name, labelled in tests.items():
        if "MELD" not in name:  # the official test sets stay whole, to compare with published figures
            labelled = [item for item in labelled if item[0] not in seen]
        texts, truth = zip(*labelled[: run.limit], strict=True)
        table[name] = f1_scores(truth, recogniser.labels(texts))
    return table
