"""What a recipe is told: where the corpora are, where its results go, and how much to do."""

from dataclasses import dataclass
from pathlib import Path

import torch

from chatbot.defaults import MODEL


@dataclass(frozen=True)
class Run:
    data: Path
    out: Path  # holds checkpoints/ and vocab/
    model: str = MODEL
    seed: int = 0
    limit: int | None = None  # at most this many steps or test items, for a quick trial

    @property
    def checkpoints(self) -> Path:
        return self.out / "checkpoints"

    @property
    def vocab(self) -> Path:
        return self.out / "vocab"

    @property
    def device(self) -> torch.device:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
