"""A bilingual glossary. The Chinese decoder reads its entries beside the words that they translate.

So small a decoder knows grammar but few words. With a hint to copy, a sandwich stays a sandwich.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import snowballstemmer

from chatbot import paths
from chatbot.errors import ChatbotError
from chatbot.text import HAN, Language

LONGEST_TERM = 6  # words or characters
NO_HINT = "-"  # for a common word, listed only so that 今天上班 is not read as 天上
_UNIT = {"en": re.compile(r"[A-Za-z]+(?:'[a-z]+)?|\S"), "zh": re.compile(r"\S")}
_PARTICIPLE = re.compile(r"\w*[aeiouy]\w*(ing|[^e]ed)")
_LIGHT = frozenset(["a", "an", "the", "be", "to", "of", "get", "的", "了", "子", "一", "不"])
_stem = lru_cache(20_000)(snowballstemmer.stemmer("english").stemWord)

Key = tuple[str, ...]


class Match(NamedTuple):
    term: str
    end: int
    translation: str  # two senses are written a/b


def _stems(text: str) -> Key:
    """English words without their endings, and Chinese characters."""
    return tuple(_stem(unit) for unit in _UNIT["en"].findall(text.lower()) if unit[0].isalpha())


def _entries(file: Path) -> dict[str, str]:
    entries = {}
    for number, line in enumerate(file.read_text(encoding="utf-8-sig").splitlines(), 1):
        cells = [cell.strip() for cell in line.split("\t") if cell.strip()]
        if len(cells) == 2:
            entries[cells[0].lower()] = cells[1]
        elif cells:
            raise ChatbotError(f"Line {number} of {file} is not a term, a tab and its translation.")
    return entries


class Glossary:
    """From one language into the other."""

    def __init__(self, source: Language, folder: Path = paths.VOCAB) -> None:
        self._source = source
        self._exact = _entries(folder / source / "glossary.tsv")
        # A stem stands for the shortest of its words. "Saying" and "used" have left their verbs, so stand for none.
        bases = [term for term in self._exact if source == "en" and not _PARTICIPLE.fullmatch(term)]
        self._stemmed = {_stems(term): self._exact[term] for term in sorted(bases, key=len, reverse=True)}

    def matches(self, text: str) -> Iterator[Match]:
        """The listed terms in a text, from the left and longest first."""
        units, start = list(_UNIT[self._source].finditer(text)), 0
        while start < len(units):
            size = 1
            for last in reversed(range(start, min(start + LONGEST_TERM, len(units)))):
                term = text[units[start].start() : units[last].end()]
                if translation := self._look_up(term, last + 1 - start):
                    if translation != NO_HINT:
                        yield Match(term, units[last].end(), translation)
                    size = last + 1 - start
                    break
            start += size

    def hinted(self, text: str, preferred: Sequence[Match] = ()) -> str:
        """The text with a translation after each term. `preferred` are the other way round, as the user put them."""
        own_words = {_stems(sense): match.term for match in preferred for sense in match.translation.split("/")}
        for term, end, translation in reversed(list(self.matches(text))):
            hint = own_words.get(_stems(term), translation)
            text = f"{text[:end]}{'' if HAN.match(hint) else ' '}{hint}{text[end:]}"
        return text

    def coverage(self, text: str, translation: str) -> tuple[int, int]:
        """How many of a text's terms have left a trace in its translation, and how many there are."""
        written = set(_stems(translation)) - _LIGHT
        traces = [not written.isdisjoint(_stems(match.translation)) for match in self.matches(text)]
        return sum(traces), len(traces)

    def _look_up(self, term: str, size: int) -> str | None:
        if (exact := self._exact.get(term.lower())) or not self._stemmed:
            return exact
        stems = _stems(term)
        return self._stemmed.get(stems) if len(stems) == size else None


def faithfulness(english: str, chinese: str, glossaries: dict[Language, Glossary]) -> float:
    """The share of both sides' terms that the other side has too. Dropped and invented words both lower it."""
    counts = glossaries["en"].coverage(english, chinese), glossaries["zh"].coverage(chinese, english)
    found, terms = map(sum, zip(*counts, strict=True))
    return (found + 1) / (terms + 1)
