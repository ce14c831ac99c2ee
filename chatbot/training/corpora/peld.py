"""PELD's triples, split by scene. Its rows are sliding windows, so a split by row would leak."""

import json
from pathlib import Path
from typing import NamedTuple, cast

from scipy.cluster.hierarchy import DisjointSet

from chatbot.affect.space import Emotion
from chatbot.text import Language
from chatbot.training.corpora import Split, lines, rows, split_of

LONG_UTTERANCE = 5  # words; "Hi." is shared by scenes that have nothing to do with each other


class Triple(NamedTuple):
    speaker: str
    big_five: list[float]
    utterances: list[str]
    emotions: list[Emotion]


def _links(triple: Triple) -> list[object]:
    first, second, third = ("".join(filter(str.isalnum, text.lower())) for text in triple.utterances)
    long = [
        key
        for key, text in zip((first, second, third), triple.utterances, strict=True)
        if len(text.split()) >= LONG_UTTERANCE
    ]
    return [*long, (first, second), (second, third)]


def triples(data: Path, split: Split, language: Language = "en") -> list[Triple]:
    """In Chinese they are CPELD, whose lines are all the first utterances, then the second, then the third."""
    found = [
        Triple(
            row["Speaker_1"],
            json.loads(row["Personality"]),
            [row[f"Utterance_{turn}"] for turn in "123"],
            [cast(Emotion, row[f"Emotion_{turn}"]) for turn in "123"],
        )
        for row in rows(data / "peld/Dyadic_PELD.tsv", delimiter="\t")
    ]
    scenes = DisjointSet(range(len(found)))
    first_with: dict[object, int] = {}
    for index, triple in enumerate(found):
        for link in _links(triple):
            scenes.merge(index, first_with.setdefault(link, index))
    if language == "zh":
        chinese = [line.replace(" ", "") for line in lines(data / "cpeld/utt123_CN_jieba.txt")]
        found = [triple._replace(utterances=chinese[row :: len(found)]) for row, triple in enumerate(found)]
    return [
        found[index]
        for scene in scenes.subsets()
        if split_of(str(min(scene)), parts=8) == split
        for index in sorted(scene)
    ]
