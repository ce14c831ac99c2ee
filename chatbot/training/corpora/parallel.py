"""English and Chinese sentences that mean the same."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, cast

from chatbot.affect.space import Emotion, Expression
from chatbot.message import UNSURE
from chatbot.persona import USER
from chatbot.text import HAN, sentences
from chatbot.training.corpora import Split, lines, rows, split_of, tidy, written
from chatbot.training.corpora.subtitles import subtitles


class Parallel(NamedTuple):
    en: str
    zh: str
    expression: Expression | None = None


def by_sentence(turns: Iterable[Parallel]) -> list[Parallel]:
    """Split turns into sentences where both sides have as many, and drop repeats and misfits."""
    found = {}
    for turn in turns:
        english, chinese = sentences(turn.en), sentences(turn.zh)
        for en, zh in zip(english, chinese, strict=True) if len(english) == len(chinese) else [(turn.en, turn.zh)]:
            if HAN.search(zh) and 0.9 < (len(en) + 4) / len(zh) < 7:
                found[en, zh] = Parallel(en, zh, turn.expression)
    return list(found.values())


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


def public(data: Path, split: Split) -> list[Parallel]:
    sitcom = [(tidy(row["Utterance"]), row["Target"].strip()) for row in bmeld(data, split)]
    return by_sentence(Parallel(*turn) for turn in xdailydialog(data, split) + sitcom)


def subtitled(data: Path) -> list[Parallel]:
    """The subtitles, without the lines that BMELD holds out."""
    held_out = {pair.en for pair in public(data, "dev") + public(data, "test")}
    return by_sentence(Parallel(en, zh) for en, zh in subtitles(data) if en not in held_out)


def messages(split: Split) -> list[Parallel]:
    """What users type, model-written."""
    heard = [line for line in written.spoken(split) if line.speaker == USER]
    typed = [Parallel(line.en, line.zh) for line in heard if not line.en.endswith(UNSURE)]
    return by_sentence(typed + [Parallel(pair.en, pair.zh) for pair in written.pairs("colloquial", split)])


def replies(split: Split) -> list[Parallel]:
    """What personas answer, model-written, in the plain Chinese that a small decoder can learn."""
    spoken = written.spoken(split, written.EVERYDAY)
    said = [Parallel(line.en, line.zh, line.expression) for line in spoken if line.speaker != USER]
    for label, en, zh in written.pairs("sentences", split):
        said.append(Parallel(en, zh, Expression(cast(Emotion, label), "calm" if label == "neutral" else "mid")))
    return by_sentence(said)
