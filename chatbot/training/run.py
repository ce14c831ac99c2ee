"""What a recipe is told: where the corpora are, where its results go, and how much to do."""

from dataclasses import dataclass
from pathlib import Path

import torch

from chatbot import paths
from chatbot.defaults import MODEL
from chatbot.training.corpora import Split


@dataclass(frozen=True)
class Run:
    data: Path
    out: Path  # holds checkpoints/ and vocab/
    model: str = MODEL
    seed: int = 0
    limit: int | None = None  # at most this many steps or test items, for a quick trial
    split: Split = "test"  # what a voice is scored on

    def at_most(self, count: int) -> int:
        return min(count, self.limit or count)

    @property
    def checkpoints(self) -> Path:
        return self.out / "checkpoints"

    @property
    def vocab(self) -> Path:
        return self.out / "vocab"

    @property
    def word_lists(self) -> Path:
        """The CSVocab to read: this run's own, if it has built one."""
        return self.vocab if self.vocab.exists() else paths.VOCAB

    @property
    def judging(self) -> Path:
        return self.out / "judging" / self.split

    @property
    def device(self) -> torch.device:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
