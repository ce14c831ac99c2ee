"""PELD's triples, split by scene. Its rows are sliding windows, so a split by row would leak."""

import json
from pathlib import Path
from typing import NamedTuple

from scipy.cluster.hierarchy import DisjointSet

from chatbot.training.corpora import Split, rows, split_of

LONG_UTTERANCE = 5  # words; "Hi." is shared by scenes that have nothing to do with each other


class Triple(NamedTuple):
    speaker: str
    big_five: list[float]
    utterances: list[str]
    emotions: list[str]


def _links(triple: Triple) -> list[object]:
    first, second, third = ("".join(filter(str.isalnum, text.lower())) for text in triple.utterances)
    long = [
        key
        for key, text in zip((first, second, third), triple.utterances, strict=True)
        if len(text.split()) >= LONG_UTTERANCE
    ]
    return [*long, (first, second), (second, third)]


def triples(data: Path, split: Split) -> list[Triple]:
    found = [
        Triple(
            row["Speaker_1"],
            json.loads(row["Personality"]),
            [row[f"Utterance_{turn}"] for turn in "123"],
            [row[f"Emotion_{turn}"] for turn in "123"],
        )
        for row in rows(data / "peld/Dyadic_PELD.tsv", delimiter="\t")
    ]
    scenes = DisjointSet(range(len(found)))
    first_with: dict[object, int] = {}
    for index, triple in enumerate(found):
        for link in _links(triple):
            scenes.merge(index, first_with.setdefault(link, index))
    return [
        found[index]
        for scene in scenes.subsets()
        if split_of(str(min(scene)), parts=8) == split
        for index in sorted(scene)
    ]
