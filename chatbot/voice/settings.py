"""Which voice speaks, and which of GERP's parts it does without."""

from dataclasses import dataclass
from typing import Literal, get_args

# The chat model with our adapter and without it, then the paper's LSTM and its two retrained ablations.
VoiceName = Literal["adapted", "prompted", "gerp", "gerp-no-vector", "gerp-cevod"]
# Without `mood`, the reply's emotion is drawn at random.
Part = Literal["gate", "beam", "evaluator", "mood"]
VOICES: tuple[VoiceName, ...] = get_args(VoiceName)
PARTS: tuple[Part, ...] = get_args(Part)


@dataclass(frozen=True)
class Settings:
    voice: VoiceName = "adapted"
    without: frozenset[Part] = frozenset()

    def uses(self, part: Part) -> bool:
        return part not in self.without

    def width(self, beams: int) -> int:
        return beams if self.uses("beam") else 1


DEFAULT = Settings()
