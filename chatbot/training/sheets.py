"""Blind, shuffled sheets for judges, each with a key kept apart. A judge's answers are `number answer` lines."""

import json
import random
import re
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from chatbot.affect.space import EMOTIONS
from chatbot.errors import ChatbotError
from chatbot.persona import Cast
from chatbot.text import Language

REPLIES_A_PERSONA = 5
TASKS = {
    "quality": "Judge each reply of a chatbot that plays a sitcom character. Answer with three digits, 1 for yes and"
    " 0 for no: it makes sense as an answer to the message, with nothing confused, illogical or made up about the"
    " user; it is specific to this message and would not fit most others; it is grammatical. Then name the"
    " emotion that it shows: anger, disgust, fear, joy, neutral, sadness or surprise. Example: `7 101 joy`.",
    "persona": "Each item is five replies by one of Chandler, Joey, Monica, Phoebe, Rachel and Ross, with names masked."
    " Answer with the English name. Example: `7 Ross`.",
    "preference": "Which reply would you rather get from this friend? Answer A, B or tie. Example: `7 B`.",
    "words": "Does the word plainly belong in a list of words that express, name or describe this emotion, or what"
    " typically provokes it? Answer 1 or 0. Example: `7 1`.",
    "gloss": "Does the English keep the meaning of the Chinese, so that someone who read only it could answer rightly?"
    " Clumsy wording is fine. Answer 1 or 0. Example: `7 1`.",
}
ANSWERS = {
    "quality": rf"[01]{{3}}\W+(?:{'|'.join(EMOTIONS)})",
    "persona": "chandler|joey|monica|phoebe|rachel|ross",
    "preference": "a|b|tie",
    "words": "[01]",
    "gloss": "[01]",
}

Item = tuple[str, str]  # what the judge sees, and its key


class Turn(NamedTuple):
    persona: str
    message: str
    gloss: str
    reply: str
    emotion: str


def quality(ours: Sequence[Turn], forced: Sequence[Turn], rival: Sequence[Turn]) -> list[Item]:
    keyed = [*((turn, "ours") for turn in ours), *((turn, "rival") for turn in rival)]
    return [(f"{turn.message} // {turn.reply}", key) for turn, key in keyed + [(turn, turn.emotion) for turn in forced]]


def persona(turns: Sequence[Turn]) -> list[Item]:
    friends = Cast(own=False).personas
    names = re.compile("|".join(f"{friend.name}|{friend.name_zh}" for friend in friends), re.IGNORECASE)
    items = []
    for friend in friends:
        own = [names.sub("[name]", turn.reply) for turn in turns if turn.persona == friend.name]
        groups = zip(*[iter(own)] * REPLIES_A_PERSONA, strict=False)
        items += [(" // ".join(group), friend.name) for group in groups]
    return items


def preference(ours: Sequence[Turn], rival: Sequence[Turn]) -> list[Item]:
    items = []
    for mine, theirs, side in zip(ours, rival, cycle("AB"), strict=False):
        first, second = (mine, theirs) if side == "A" else (theirs, mine)
        items.append((f"To {mine.persona}: {mine.message} // A: {first.reply} // B: {second.reply}", side))
    return items


def write(folder: Path, task: str, language: Language, items: Sequence[Item]) -> None:
    items = random.Random(0).sample(items, len(items))
    numbered = [f"{number}\t{' '.join(text.split())}" for number, (text, _) in enumerate(items, 1)]
    sheet, text = folder / f"{task}-{language}.txt", "\n".join([TASKS[task], *numbered, ""])
    (folder / "keys").mkdir(parents=True, exist_ok=True)
    if not sheet.exists() or sheet.read_text(encoding="utf-8") != text:  # its date tells which answers are stale
        sheet.write_text(text, encoding="utf-8")
    (folder / f"keys/{task}-{language}.json").write_text(json.dumps([key for _, key in items]), encoding="utf-8")


def answers_file(folder: Path, task: str, language: Language) -> Path:
    return folder / f"{task}-{language}.answers.txt"


def read(folder: Path, task: str, language: Language) -> list[tuple[str, str]]:
    """Each item's key and its answer, in lower case."""
    file = answers_file(folder, task, language)
    if file.stat().st_mtime < (folder / f"{task}-{language}.txt").stat().st_mtime:
        raise ChatbotError(f"{file} is older than its sheet, so it answers other items; have the new sheet judged.")
    keys = json.loads((folder / f"keys/{task}-{language}.json").read_text(encoding="utf-8"))
    answers = dict(
        re.findall(rf"^\W*(\d+)\W+({ANSWERS[task]})\W*$", file.read_text(encoding="utf-8-sig").lower(), re.MULTILINE)
    )
    try:
        return [(key.lower(), answers[str(number)]) for number, key in enumerate(keys, 1)]
    except KeyError as error:
        raise ChatbotError(f"{file} has no valid answer for item {error.args[0]}.") from error
