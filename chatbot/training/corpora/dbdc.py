"""DBDC3's revised English dialogues: each bot turn with its 30 annotators' O, T and X shares."""

import json
import zipfile
from pathlib import Path

from chatbot.breakdown.detector import LABELS, Turn, last_turn
from chatbot.training.corpora import Split, split_of

Judged = list[tuple[Turn, list[float]]]


def judged_turns(data: Path, split: Split) -> Judged:
    """Its eval set is our test set, and its dev set is divided into our train and dev."""
    folder = f"DBDC3/dbdc3_revised/en/{'eval' if split == 'test' else 'dev'}/"
    found = []
    with zipfile.ZipFile(data / "dbdc3/DBDC3.zip") as archive:
        for name in sorted(archive.namelist()):
            wanted = split == "test" or (split_of(name, parts=10) == "dev") == (split == "dev")
            if name.startswith(folder) and name.endswith(".json") and wanted:
                texts = []
                for turn in json.loads(archive.read(name))["turns"]:
                    texts.append(turn["utterance"])
                    votes = [annotation["breakdown"] for annotation in turn["annotations"]]
                    if turn["speaker"] == "S" and votes:
                        found.append((last_turn(texts), [votes.count(label) / len(votes) for label in LABELS]))
    return found
