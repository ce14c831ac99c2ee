"""Other people's Chinese emotion words, to compare ours with."""

from pathlib import Path

from chatbot.training.corpora import lines

# CEVOD's fine classes that plainly are one of ours. Its praise and blame are judgements, not feelings.
CEVOD = {"anger": "NA", "disgust": "ND", "fear": "NI NC", "joy": "PA", "sadness": "NB NJ", "surprise": "PC"}


def cevod(data: Path) -> dict[str, list[str]]:
    entries = [[cell.strip() for cell in line.split(",")] for line in lines(data / "dutir/情感词汇.csv")]
    return {emotion: [row[0] for row in entries if row[4] in classes.split()] for emotion, classes in CEVOD.items()}


def released(data: Path) -> dict[str, list[str]]:
    """The CSVocab that the paper's authors released."""
    return {emotion: lines(data / f"cpeld/emotion.word.{emotion}.txt") for emotion in CEVOD}
