"""English and Chinese sentences that mean the same."""

from collections.abc import Iterable
from pathlib import Path

from chatbot.persona import USER
from chatbot.text import HAN, sentences
from chatbot.training.corpora import Split, lines, rows, split_of, tidy, written

Bitext = list[tuple[str, str]]


def by_sentence(turns: Iterable[tuple[str, str]]) -> Bitext:
    """Split turns into sentences where both sides have as many, and drop repeats and misfits."""
    found: Bitext = []
    for en, zh in turns:
        english, chinese = sentences(en), sentences(zh)
        found += zip(english, chinese, strict=True) if len(english) == len(chinese) else [(en, zh)]
    return [(en, zh) for en, zh in dict.fromkeys(found) if HAN.search(zh) and 0.9 < (len(en) + 4) / len(zh) < 7]


def xdailydialog(data: Path, split: Split) -> list[tuple[str, str]]:
    english, chinese = (lines(data / f"xdailydialog/dialogues_text_{code}.txt") for code in ("En", "Zh"))
    return [
        (tidy(en), zh.strip())
        for en_turns, zh_turns in zip(english, chinese, strict=True)
        # DailyDialog repeats dialogues with small changes, so they are split by their opening.
        if split_of(tidy(en_turns)[:25].lower(), parts=50) == split
        for en, zh in zip(en_turns.split("__eou__"), zh_turns.split("__eou__"), strict=True)
    ]


def bmeld(data: Path, split: Split) -> list[dict[str, str]]:
    return rows(data / f"bmeld/{split}_sent_emo.csv", "gb18030")


def public(data: Path, split: Split) -> Bitext:
    sitcom = [(tidy(row["Utterance"]), row["Target"].strip()) for row in bmeld(data, split)]
    return by_sentence(xdailydialog(data, split) + sitcom)


def messages(split: Split) -> Bitext:
    """What users type, model-written."""
    typed = [(line.en, line.zh) for line in written.spoken(split) if line.speaker == USER]
    return by_sentence(typed + [(pair.en, pair.zh) for pair in written.pairs("colloquial", split)])


def replies(split: Split) -> Bitext:
    """What personas answer, model-written."""
    return by_sentence((line.en, line.zh) for line in written.spoken(split) if line.speaker != USER)


def punctuated(bitext: Bitext) -> Bitext:
    """The one-clause messages with their closing mark restored, which are then fit to write as well as read."""
    marks = {".": "。", "?": "？", "!": "！"}
    return [
        (en, zh.rstrip("。？！") + marks[en[-1]])
        for en, zh in bitext
        if en[-1] in marks and "," not in en and len(sentences(en)) == 1 and all(map(HAN.match, zh.rstrip("。？！")))
    ]
