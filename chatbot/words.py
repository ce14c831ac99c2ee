"""Whole words, for the models that have no tokenizer of their own."""

import logging
import re
from functools import cache

import jieba

from chatbot import paths
from chatbot.text import Language, full_width


@cache
def _segmenter() -> jieba.Tokenizer:
    jieba.setLogLevel(logging.WARNING)
    segmenter = jieba.Tokenizer()
    paths.cache().mkdir(parents=True, exist_ok=True)
    segmenter.tmp_dir = paths.cache()  # by default it trusts a file in the shared temporary folder
    return segmenter


def words(text: str, language: Language) -> list[str]:
    """Words in lower case, and punctuation marks."""
    if language == "en":
        return re.findall(r"[a-z0-9]+(?:'[a-z]+)?|[.,!?]", text.lower().replace("’", "'"))
    return [word for word in _segmenter().cut(text.lower()) if word.strip()]


def spelled(sentence: list[str], language: Language) -> str:
    if language == "zh":
        return full_width("".join(sentence))
    text = re.sub(r" (?=[.,!?])", "", " ".join(sentence))
    return re.sub(r"(?:^|(?<=[.!?] ))[a-z]|\bi\b", lambda letter: letter[0].upper(), text)
