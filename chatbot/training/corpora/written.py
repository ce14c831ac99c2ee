"""The project's own model-written text: persona dialogues, colloquial pairs and crisis messages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from chatbot import paths
from chatbot.affect.space import EMOTIONS, INTENSITIES, Emotion, Expression, Intensity
from chatbot.errors import ChatbotError
from chatbot.persona import USER, Cast, Persona, read_persona
from chatbot.training.corpora import Split, lines, split_of

WRITTEN = Path(__file__).parents[1] / "written"
DIALOGUES = paths.PERSONALITIES / "dialogues"
LOUD, EVERYDAY = ("plain", "invented"), ("everyday", "tricky")
IMITABLE = LOUD + EVERYDAY  # the folders whose replies the voices learn


class Pair(NamedTuple):
    label: str
    en: str
    zh: str


@dataclass
class Line:
    speaker: str  # USER, or a persona's name
    emotion: Emotion
    intensity: Intensity | None
    en: str
    zh: str
    alternatives: list["Line"] = field(default_factory=list)

    @property
    def expression(self) -> Expression:
        return Expression(self.emotion, self.intensity or "calm")


@dataclass
class Dialogue:
    persona: str
    number: int
    loud: bool
    facts: list[Pair] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)

    @property
    def split(self) -> Split:
        return "test" if self.number % 10 == 0 else "dev" if self.number % 20 == 5 else "train"


def _pair(line: str) -> Pair:
    label, en, zh = (part.strip() for part in line.split("|"))
    return Pair(label, en, zh)


def _add(dialogue: Dialogue, pair: Pair) -> None:
    if pair.label == "fact":
        dialogue.facts.append(pair)
        return
    speaker, *labels = pair.label.split()
    emotion = {str(known): known for known in EMOTIONS}[labels[0]]
    intensity = None if speaker == USER else {str(known): known for known in INTENSITIES}[labels[1]]
    if speaker == "or":
        first = dialogue.lines[-1]
        first.alternatives.append(Line(first.speaker, emotion, intensity, pair.en, pair.zh))
    else:
        dialogue.lines.append(Line(speaker, emotion, intensity, pair.en, pair.zh))


def read_dialogues(path: Path) -> list[Dialogue]:
    """Parse one file in the format of personalities/dialogues/README.md."""
    found: list[Dialogue] = []
    for number, line in enumerate(lines(path), 1):
        try:
            if line.startswith("=="):
                found.append(Dialogue(path.stem.title(), int(line[2:]), path.parent.name in LOUD))
            elif line.strip():
                _add(found[-1], _pair(line))
        except (ValueError, LookupError) as error:
            raise ChatbotError(f"Line {number} of {path} is not `labels | English | Chinese`.") from error
    return found


def dialogues(split: Split, folders: Sequence[str] = ("*",)) -> list[Dialogue]:
    files = sorted(file for folder in folders for file in DIALOGUES.glob(f"{folder}/*.txt"))
    return [dialogue for file in files for dialogue in read_dialogues(file) if dialogue.split == split]


def personas() -> dict[str, Persona]:
    """The six, and those invented for training."""
    invented = map(read_persona, sorted(DIALOGUES.glob("*/*.toml")))
    return {persona.name: persona for persona in (*Cast(own=False).personas, *invented)}


def spoken(split: Split, folders: Sequence[str] = ("*",)) -> list[Line]:
    """Every line of the dialogues, alternatives included."""
    main = [line for dialogue in dialogues(split, folders) for line in dialogue.lines]
    return [each for line in main for each in (line, *line.alternatives)]


def pairs(kind: str, split: Split, parts: int = 20) -> list[Pair]:
    """The `label | English | Chinese` lines of the files whose names start with `kind`."""
    found = [_pair(line) for file in sorted(WRITTEN.glob(f"{kind}*.txt")) for line in lines(file) if line.strip()]
    return [pair for pair in found if split_of(pair.en, parts) == split]
