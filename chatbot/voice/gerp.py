"""The paper's own voice, kept as the baseline for studies. It reads only the last message, and knows no persona."""

import re
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from chatbot import paths, weights
from chatbot.affect.space import EMOTIONS
from chatbot.breakdown.detector import Detector
from chatbot.errors import ChatbotError
from chatbot.text import LANGUAGES, Language, clipped, simplified
from chatbot.voice.brief import Brief, Candidate
from chatbot.voice.evaluator import Choice, Evaluator
from chatbot.voice.lstm import END, PAD, UNKNOWN, Gerp, State
from chatbot.voice.search import Tokens, most_probable, sampled, search
from chatbot.voice.settings import VoiceName
from chatbot.words import spelled, words

BEAMS = 10
LONGEST = 24  # words
MESSAGE_CHARACTERS = 200


def gerp_file(checkpoints: Path, voice: VoiceName, language: Language) -> Path:
    return checkpoints / f"{voice}-{language}.safetensors"


class Speaker:
    """One language's network and its words."""

    def __init__(self, network: Gerp, vocabulary: list[str], language: Language) -> None:
        self.network, self.vocabulary, self.language = network, vocabulary, language
        self._ids = {word: index for index, word in enumerate(vocabulary)}

    @classmethod
    def load(cls, checkpoints: Path, voice: VoiceName, language: Language) -> "Speaker":
        file = gerp_file(checkpoints, voice, language)
        network = Gerp(load_file(file)["members"], vector=voice != "gerp-no-vector")
        return cls(network, weights.restore(network, file)["words"].numpy().tobytes().decode().split("\n"), language)

    def save(self, file: Path) -> None:
        listed = torch.tensor(list("\n".join(self.vocabulary).encode()), dtype=torch.uint8)
        weights.save(weights.trained(self.network) | {"members": self.network.members, "words": listed}, file)

    def ids(self, text: str) -> list[int]:
        readable = simplified(clipped(text, MESSAGE_CHARACTERS))
        return [*(self._ids.get(word, UNKNOWN) for word in words(readable, self.language)), END]

    def emotions(self, texts: Sequence[str]) -> Tensor:
        return self.network.evaluator([self.ids(text) for text in texts]).softmax(-1)

    def candidates(self, message: str, brief: Brief) -> list[Candidate]:
        network, row = self.network, EMOTIONS.index(brief.expression.emotion)
        context = network.encoder([self.ids(message)[-LONGEST:]])
        members = network.members[row] & brief.settings.uses("gate")
        before: dict[Tokens, State] = {}

        def step(prefixes: list[Tokens]) -> Tensor:
            states = [before[each[:-1]] if each else (context[0], torch.zeros_like(context[0])) for each in prefixes]
            hidden, cell = map(torch.stack, zip(*states, strict=True))
            last, rows = torch.tensor([(each[-1] if each else END, row) for each in prefixes]).T
            hidden, cell = network.step(last, (hidden, cell), context.expand_as(hidden), rows)
            before.update(zip(prefixes, zip(hidden, cell, strict=True), strict=True))
            logits = network.head(hidden)
            logits[:, [PAD, UNKNOWN]] = -1e4
            return network.gate(logits, hidden, members)

        policy = sampled(brief.generator, 0.8, 0.05) if brief.attempt else most_probable
        found = search(step, policy, END, brief.settings.width(BEAMS), LONGEST)
        return [Candidate(self._text(beam.tokens), beam.fluency, beam.tokens[-1] == END) for beam in found]

    def _text(self, tokens: Tokens) -> str:
        text = spelled([self.vocabulary[token] for token in tokens if token != END], self.language)
        return re.sub(r'["“”]', "", text) if re.search(r"\w", text) else ""  # CPELD has stray quotation marks


class GerpVoice:
    def __init__(self, voice: VoiceName, detect: Detector) -> None:
        self._voice, self._detect = voice, detect
        trained = [code for code in LANGUAGES if gerp_file(paths.CHECKPOINTS, voice, code).exists()]
        self._speakers = {code: Speaker.load(paths.CHECKPOINTS, voice, code) for code in trained}

    def gloss(self, chinese: str) -> str | None:
        """It reads Chinese itself."""
        return None

    def forget(self) -> None:
        """It keeps nothing between turns."""

    def speak(self, brief: Brief) -> Choice | None:
        if brief.language not in self._speakers:
            raise ChatbotError(f"The voice {self._voice} has no model for the language {brief.language}.")
        speaker, said = self._speakers[brief.language], [message.text for message in brief.conversation]
        return Evaluator(speaker.emotions, 1.0, self._detect)(speaker.candidates(said[-1], brief), brief, said)
