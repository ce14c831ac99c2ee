"""The bilingual subtitles. Their Chinese has no punctuation, often drops words, and spells the names its own way."""

import re
import tarfile
from collections.abc import Iterator
from pathlib import Path

from chatbot.text import HAN, sentences, simplified
from chatbot.training.corpora import tidy

FOLDER, ARCHIVE = "friends-srt", "laoyj_srt.tar.gz"
# One speaker's whole sentence. Those with a name are left out, rather than every spelling mended.
_CUE = re.compile(r"-->.*\n([A-Z][A-Za-z ,']*[a-z][.?!])\s*\n(.+)\n\s*\n")
_NAME = re.compile(r"(?<=.)\b(?!I\b|God\b)[A-Z]|^(Chandler|Joe|Mon\b|Monica|Phoebe|Pheebs|Rach|Ross)")
_MARKS = {".": "。", "?": "？", "!": "！"}


def _episodes(data: Path) -> Iterator[str]:
    with tarfile.open(data / FOLDER / ARCHIVE) as archive:
        for member in archive:
            if file := archive.extractfile(member):
                yield file.read().decode("gb18030").replace("\r", "")


def subtitles(data: Path) -> list[tuple[str, str]]:
    found = {}
    for episode in _episodes(data):
        for line, translation in _CUE.findall(episode):
            english, clauses = tidy(line.replace(",", ", ")), re.findall(r"\w+", simplified(translation))
            if len(sentences(english)) == 1 and not _NAME.search(english) and all(map(HAN.match, "".join(clauses))):
                found[english] = "，".join(clauses) + _MARKS[english[-1]]
    return list(found.items())
