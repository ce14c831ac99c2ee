"""Readers for the corpora, each with its quirks repaired and its split fixed."""

import csv
import re
import zlib
from pathlib import Path
from typing import Literal

Split = Literal["train", "dev", "test"]


def rows(path: Path, encoding: str = "utf-8", delimiter: str = ",") -> list[dict[str, str]]:
    with path.open(encoding=encoding, newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").strip().split("\n")


def split_of(key: str, parts: int = 20) -> Split:
    """A fixed split for corpora that have none: one part each for test and dev."""
    held_out: dict[int, Split] = {0: "test", 1: "dev"}
    return held_out.get(zlib.crc32(key.encode()) % parts, "train")


def tidy(english: str) -> str:
    """Undo tokenisation ("I ’ Ve been .") and stray cp1252 characters."""
    text = english.translate(str.maketrans("\x91\x92‘’\x93\x94“”\x96\x97\xa0", "''''\"\"\"\"—— ")).replace(
        "\x85", "..."
    )
    text = re.sub(r" ?' ?(s|t|m|d|ve|ll|re|clock)\b", lambda found: "'" + found[1].lower(), text, flags=re.IGNORECASE)
    text = re.sub(r" +([.,!?;:%])", r"\1", text)
    text = re.sub(r"(?<=[a-z]{2}[.?!])(?=[A-Z])", " ", text)
    return " ".join(text.replace("$ ", "$").split())
