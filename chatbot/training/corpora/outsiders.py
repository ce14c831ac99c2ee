"""Messages that real people typed, to test the voices on. Nothing is trained on them."""

import json
import random
from pathlib import Path

from chatbot.text import HAN, Language
from chatbot.training.corpora import Split, lines


def _convai(data: Path) -> list[str]:
    """ConvAI2's volunteers. They are shown out of context, so one-word and two-word answers are left out."""
    chats = json.loads((data / "convai2-wild/data_volunteers.json").read_text(encoding="utf-8"))
    typed = [turn["text"].strip() for chat in chats for turn in chat["dialog"] if turn["sender_class"] == "Human"]
    return [text for text in typed if 3 <= len(text.split()) <= 40 and text.isascii()]


def _lccc(data: Path) -> list[str]:
    """The opening posts of LCCC's test dialogues."""
    openings = [json.loads(line)[0].replace(" ", "") for line in lines(data / "lccc-valid-test/LCCC-base_test.jsonl")]
    return [text for text in openings if 5 <= len(HAN.findall(text)) <= 40]


def messages(data: Path, split: Split, language: Language) -> list[str]:
    """In a fixed random order. Half are for reading failures and tuning, and the test half for figures."""
    unique = list({text.lower(): text for text in (_convai if language == "en" else _lccc)(data)}.values())
    return random.Random(0).sample(unique, len(unique))[split == "test" :: 2]
