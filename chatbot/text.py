"""Language, sentences and length limits for English and Chinese text."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Literal

from opencc import OpenCC

from chatbot.errors import ChatbotError

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = ("en", "zh")
MESSAGE_LIMIT = 8000
COMPARED_CHARACTERS = 200  # matching takes cubic time at worst

HAN = re.compile(r"[\u3400-\u9fff\U00020000-\U0002ffff]")
_LATIN_WORD = re.compile(r"[A-Za-z]+(?:['’][A-Za-z]+)?")
_LINK = re.compile(r"https?://[!-~]+")
# Typed as they are in both languages, so they say nothing about which one the user wants.
_WORDLESS = re.compile(r"o+k+(ay)?|k+|lo+l|lmao|(h[aei]){2,}h?|h+m*|e+m+|o+h*|a+h*|wow|omg|xd|orz|qaq|emo|[a-z]")
_SENTENCE_END = re.compile(
    r"(?<=[。！？])(?![。！？”」）])\s*|(?<=[.!?])(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bMrs\.)(?<!\.\.\.)\s+|\n\s*"
)
_FULL_WIDTH = str.maketrans(",!?:;()", "，！？：；（）")
_TO_SIMPLIFIED = OpenCC("t2s")


def checked(message: str) -> str:
    """A message as it is stored, or a refusal."""
    if len(message) > MESSAGE_LIMIT:
        raise ChatbotError(f"That message has {len(message):,} characters, and the limit is {MESSAGE_LIMIT:,}.")
    # Half of an emoji, which JSON and terminals can deliver, cannot be stored or tokenised.
    message = message.encode(errors="replace").decode().replace("\0", "").strip()
    if not message.strip("\u200b\u200c\u200d\u2060\ufeff \t\n"):
        raise ChatbotError("The message is empty; type something first.")
    return message


def language_of(message: str) -> Language | None:
    """The language of most of a message's words, or None if it has none."""
    message = _LINK.sub("", message)
    latin = [word for word in _LATIN_WORD.findall(message) if not _WORDLESS.fullmatch(word.lower())]
    han = len(HAN.findall(message))
    if not han:
        return "en" if latin else None
    # Chinese borrows English words freely, while English only quotes a Chinese phrase now and then.
    quotes = (
        len(latin) >= 3
        and han <= 2 * len(latin)
        and _LATIN_WORD.match(message)
        and not HAN.match(message.rstrip("?!.。？！")[-1])
    )
    return "en" if len(latin) > han or quotes else "zh"


def other(language: Language) -> Language:
    return "zh" if language == "en" else "en"


def sentences(text: str) -> list[str]:
    return [sentence for part in _SENTENCE_END.split(text) if (sentence := part.strip())]


def joined(parts: Sequence[str]) -> str:
    """Sentences as one line, with no space after a Chinese one."""
    return re.sub(r"(?<=[。！？]) ", "", " ".join(" ".join(parts).split()))


def repeats(text: str, earlier: Sequence[str]) -> bool:
    """Whether a text is nearly one of the earlier ones."""
    matcher = SequenceMatcher(b=clipped(text, COMPARED_CHARACTERS).casefold(), autojunk=False)
    for other in earlier:
        matcher.set_seq1(clipped(other, COMPARED_CHARACTERS).casefold())
        if matcher.real_quick_ratio() > 0.8 and matcher.quick_ratio() > 0.8 and matcher.ratio() > 0.8:
            return True
    return False


def clipped(text: str, limit: int) -> str:
    """The start and end of a long text, where people put the subject and the question."""
    return text if len(text) <= limit else f"{text[: limit // 2]} … {text[-limit // 2 :]}"


def simplified(text: str) -> str:
    return _TO_SIMPLIFIED.convert(text)


def full_width(text: str) -> str:
    """Restore the Chinese punctuation that the tokenizer folds to ASCII."""
    text = re.sub(r"\.{3,}", "……", text)
    text = re.sub(
        r"\d[,:]\d|([,!?:;()])", lambda found: found[1].translate(_FULL_WIDTH) if found[1] else found[0], text
    )
    text = re.sub(r"(?<![A-Za-z\d])\.|\.$", "。", re.sub(r'"([^"]*)"', r"“\1”", text))
    return re.sub(r"(?<![A-Za-z]) +| +(?![A-Za-z])", "", text)
