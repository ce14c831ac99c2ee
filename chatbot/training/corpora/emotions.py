"""Texts labelled with one of the seven emotions."""

import json
import re
from pathlib import Path

from chatbot.affect.space import EMOTIONS
from chatbot.text import Language
from chatbot.training.corpora import Split, lines, parallel, rows, split_of, tidy, written

Labelled = list[tuple[str, str]]  # text, emotion

# Only the labels that plainly are one of ours: Ekman's grouping would make every question a surprise.
GOEMOTIONS = {
    "anger": "anger annoyance",
    "disgust": "disgust",
    "fear": "fear nervousness",
    "joy": "joy excitement amusement love pride relief",
    "neutral": "neutral",
    "sadness": "sadness grief disappointment",
    "surprise": "surprise",
}
SITUATIONS = {
    "anger": "angry furious annoyed",
    "disgust": "disgusted",
    "fear": "afraid terrified anxious",
    "joy": "joyful excited proud grateful",
    "sadness": "sad devastated lonely disappointed",
    "surprise": "surprised",
}
WEIBO = {
    "angry": "anger",
    "happy": "joy",
    "sad": "sadness",
    "neutral": "neutral",
    "fear": "fear",
    "surprise": "surprise",
}


def meld(data: Path, split: Split) -> Labelled:
    return [(tidy(row["Utterance"]), row["Emotion"]) for row in rows(data / f"meld/{split}_sent_emo.csv")]


def bmeld(data: Path, split: Split) -> Labelled:
    return [(row["Target"].strip(), row["Emotion"]) for row in parallel.bmeld(data, split)]


def goemotions(data: Path, split: Split) -> Labelled:
    names = lines(data / "goemotions/labels.txt")
    ours = {str(names.index(name)): emotion for emotion, group in GOEMOTIONS.items() for name in group.split()}
    comments = [line.split("\t") for line in lines(data / f"goemotions/{split}.tsv")]
    return [(text, ours[label]) for text, label, _ in comments if label in ours]


def situations(data: Path, split: Split) -> Labelled:
    return [
        (row["Text"].replace("_comma_", ",").strip(), emotion)
        for emotion, group in SITUATIONS.items()
        for name in group.split()
        for row in rows(data / f"empatheticdialogues/by_emotion/{name}.csv")
        if row["Type"] == "situation" and split_of(row["Dialog_ID"]) == split
    ]


def weibo(data: Path, split: Split) -> Labelled:
    """SMP2020's training file is not among our sources, so its two other files are pooled and split again."""
    files = (data / f"smp2020-ewect/usual_{name}_labeled.txt" for name in ("eval", "test"))
    posts = [post for file in files for post in json.loads(file.read_text(encoding="utf-8"))]
    cleaned = [(re.sub(r"//@.*|http\S+|@\S+", "", post["content"]).strip(), WEIBO[post["label"]]) for post in posts]
    return [(text, emotion) for text, emotion in cleaned if text and split_of(text) == split]


def isear(data: Path) -> Labelled:
    """It has no split, and is only trained on. Some of its texts hold the separator."""
    reports = [line.split("|") for line in lines(data / "isear/isear.csv")]
    column = reports[0].index("Field1")
    return [(" ".join(row[40:-2]).replace(" á ", " "), row[column]) for row in reports if row[column] in EMOTIONS]


def clue(data: Path) -> Labelled:
    """Its two files are only trained on."""
    posts = [json.loads(line) for name in ("valid", "test") for line in lines(data / f"clue-emotion/{name}.txt")]
    return [(post["content"], post["label"].replace("happiness", "joy")) for post in posts if post["label"] != "like"]


def chat(split: Split, language: Language) -> Labelled:
    """The project's model-written messages and replies."""
    pairs = written.pairs("colloquial", split) + written.pairs("replies", split)
    spoken = [(getattr(line, language), line.emotion) for line in written.spoken(split)]
    return spoken + [(getattr(pair, language), pair.label) for pair in pairs]
