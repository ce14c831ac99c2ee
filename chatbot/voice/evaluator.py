"""GERP's beam evaluator (Eq. 11): fluency times emotion, here also times faithfulness and safety from breakdown."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from torch import Tensor

from chatbot.affect.space import EMOTIONS
from chatbot.breakdown.detector import Detector
from chatbot.message import Risk
from chatbot.text import clipped
from chatbot.voice.brief import Brief, Candidate
from chatbot.voice.screen import faults, trimmed

REMEMBERED_MESSAGES = 120
DOUBT = 0.1  # an emotion that goes unrecognised may still be there
RISK_WEIGHT = 0.15  # the detector notices a reply that is far off, but among near ones it favours echoes


class Choice(NamedTuple):
    text: str
    risk: Risk
    faults: int
    fluency: float
    english: str | None = None  # the text itself, or the draft behind a Chinese one


class Evaluator:
    """`emotions` gives texts' probabilities. Below 1, `weight` keeps "I'm so happy!" from beating every real answer."""

    def __init__(self, emotions: Callable[[Sequence[str]], Tensor], weight: float, detect: Detector) -> None:
        self._emotions, self._weight, self._detect = emotions, weight, detect

    def __call__(self, candidates: Sequence[Candidate], brief: Brief, said: Sequence[str]) -> Choice | None:
        """The best candidate, or None if all are empty. `said` is the conversation's texts."""
        return next(iter(self.ranked(candidates, brief, said)), None)

    def ranked(self, candidates: Sequence[Candidate], brief: Brief, said: Sequence[str]) -> list[Choice]:
        """Those with fewest faults, best first."""
        candidates = [each._replace(text=trimmed(each, brief.persona.name)) for each in candidates]
        candidates = sorted((each for each in candidates if each.text), key=lambda each: -each.fluency)
        if not candidates:
            return []
        if not brief.settings.uses("evaluator"):
            text, fluency, *_ = candidates[0]
            return [Choice(text, self._detect(said, [text])[0], 0, fluency)]

        earlier = [clipped(text, 400) for text in said[-REMEMBERED_MESSAGES:]]
        counts = faults([each.text for each in candidates], brief.persona.name, earlier)
        penalties = [(count, not each.finished) for count, each in zip(counts, candidates, strict=True)]
        fit = [each for each, penalty in zip(candidates, penalties, strict=True) if penalty == min(penalties)]
        texts = [each.text for each in fit]
        expressed = self._emotions(texts)[:, EMOTIONS.index(brief.expression.emotion)].tolist()
        risks = self._detect(said, texts)
        scores = [
            each.merit * (probability + DOUBT) ** self._weight * risk.p[0] ** RISK_WEIGHT
            for each, probability, risk in zip(fit, expressed, risks, strict=True)
        ]
        order = sorted(range(len(fit)), key=lambda index: -scores[index])
        return [Choice(texts[index], risks[index], min(penalties)[0], fit[index].fluency) for index in order]
