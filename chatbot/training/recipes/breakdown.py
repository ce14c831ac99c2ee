"""The breakdown detector: DBDC3's label distributions, and the persona dialogues with their replies swapped.

DBDC's bots are bad, and a detector that has seen only them flags most good replies.
"""

import random

import numpy as np
import torch
from scipy.spatial.distance import jensenshannon
from sklearn.metrics import f1_score
from torch import Tensor

from chatbot import weights
from chatbot.affect.recogniser import Recogniser
from chatbot.breakdown.detector import BreakdownNetwork, Detector, Turn, features, last_turn
from chatbot.persona import USER
from chatbot.text import LANGUAGES, Language
from chatbot.training import loop
from chatbot.training.corpora import Split, dbdc, written
from chatbot.training.report import Table
from chatbot.training.run import Run

EPOCHS, BATCH, RATE, DECAY = 10, 64, 2e-3, 0.2
GOOD, BAD = [0.92, 0.06, 0.02], [0.1, 0.2, 0.7]
BAD_SHARE = 0.4  # bad replies for each good one


def good_turns(split: Split, language: Language) -> list[Turn]:
    turns = []
    for dialogue in written.dialogues(split):
        texts = [getattr(line, language) for line in dialogue.lines]
        turns += [last_turn(texts[:end]) for end, line in enumerate(dialogue.lines, 1) if line.speaker != USER]
    return turns


def spoiled(turns: list[Turn], shuffler: random.Random) -> list[Turn]:
    """Each reply is replaced by another conversation's, or now and then by an earlier line."""
    return [
        (
            before,
            message,
            shuffler.choice([before or message, message]) if shuffler.random() < 0.15 else shuffler.choice(turns)[2],
        )
        for before, message, _ in turns
    ]


def train(run: Run) -> None:
    shuffler, recogniser = random.Random(run.seed), Recogniser(run.checkpoints)
    steady = dbdc.judged_turns(run.data, "train")[: run.limit]
    fresh = []  # drawn anew for each epoch
    for language in LANGUAGES:
        good = good_turns("train", language)[: run.limit]
        steady += [(turn, GOOD) for turn in good]
        fresh += [(turn, BAD) for _ in range(round(EPOCHS * BAD_SHARE)) for turn in spoiled(good, shuffler)]
    turns, shares = zip(*steady, *fresh, strict=True)
    inputs, targets = features(turns, recogniser).to(run.device), torch.tensor(shares, device=run.device)
    torch.manual_seed(run.seed)
    model, batches = BreakdownNetwork(), list[Tensor]()
    for drawn in (len(steady) + torch.randperm(len(fresh))).chunk(EPOCHS):
        rows = torch.cat([torch.arange(len(steady)), drawn])
        batches += rows[torch.randperm(len(rows))].split(BATCH)

    def loss(rows: Tensor) -> Tensor:
        return torch.nn.functional.cross_entropy(model(inputs[rows]).float(), targets[rows])

    loop.fit("breakdown", model, batches, loss, run, RATE, DECAY)
    weights.save(weights.trained(model), run.checkpoints / "breakdown.safetensors")


def dbdc_scores(truth: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    """As DBDC scores: the plurality label with ties going to O, then T; JS divergence in base 2."""
    gold, guess = truth.argmax(1), predicted.argmax(1)
    return {
        "items": len(gold),
        "accuracy": (gold == guess).mean(),
        "F1(X)": f1_score(gold == 2, guess == 2, zero_division=0),
        "JS": (jensenshannon(truth, predicted, base=2, axis=1) ** 2).mean(),
        "MSE": ((truth - predicted) ** 2).mean(),
    }


def evaluate(run: Run, split: Split = "test") -> Table:
    detector = Detector(Recogniser(run.checkpoints), run.checkpoints)
    turns, shares = zip(*dbdc.judged_turns(run.data, split)[: run.limit], strict=True)
    truth, mean = np.array(shares), np.mean([each for _, each in dbdc.judged_turns(run.data, "train")], axis=0)
    table = {
        "DBDC3 English: ours": dbdc_scores(truth, detector.probabilities(turns).numpy()),
        "DBDC3 English: the mean distribution": dbdc_scores(truth, np.tile(mean, (len(truth), 1))),
    }
    for language in LANGUAGES:
        good = good_turns(split, language)[: run.limit]
        flagged = detector.probabilities(good + spoiled(good, random.Random(0))).argmax(1) > 0
        of_good, of_bad = flagged.view(2, -1).float().mean(1).tolist()
        table[f"Persona dialogues, {language}"] = {
            "items": len(good),
            "good flagged": of_good,
            "swapped flagged": of_bad,
        }
    return table
