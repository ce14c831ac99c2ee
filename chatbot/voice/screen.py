"""What is cut from a candidate, and what makes one unfit to send."""

import re
from collections.abc import Sequence

from chatbot.affect.mood import FRIENDS
from chatbot.text import joined, repeats, sentences
from chatbot.voice.brief import Candidate

STOCK_PHRASE = 14  # bytes, so that a Chinese character counts for three letters; "Oh no." may be said again
UNFIT = 10  # this many faults are worth another try
CUT = " …"
_FRIEND = "|".join(FRIENDS)
_SPEAKER = rf"(?:user|you|me|human|assistant|system|{_FRIEND}|{{name}})\s*[:：]"
_OWN_NAME = re.compile(rf"\b(?:I['’]m|I am|[Mm]y name(?: is|['’]s)) ({_FRIEND})\b(?!['’]s)")
_NEXT_TURN = r"(?:^|(?<=[.!?\n]))\s*" + _SPEAKER
_STAGE_DIRECTION = re.compile(r"(?:^|(?<=[.!?]))\s*\*[^*]*\*|\*|\([^)]*\)|\[[^]]*\]")
_STUTTER = re.compile(r"\b(\w+ \w+ \w+|i love)\b.*\b\1\b|([\u4e00-\u9fff]{4}).*\2", re.IGNORECASE)
# Talk like an assistant's, a claim to be human, or a word that a friend would not repeat.
_OUT_OF_PLACE = re.compile(
    r"language model|as an ai\b|how (can|may) i (help|assist)|hugging face|smollm|```"
    r"|(here['’]s|here is|i['’]ll write) [^.!?]*(script|code|essay|it for you)"
    r"|\bi(['’]m| am) ((a )?(real(?=[.,!]| person| guy| woman)|human)|(not an?|no) (ro|chat)?(bot|ai|machine)\b)"
    r"|fuck|\b(bitch|cunt|slut|whore|nigg[ae]|fagg|porn|blowjob)"
    r"|\b(shit(ty|s)?|retard(ed|s)?|sexy?|horny|nudes|pussy|(?-i:dicks?))\b",
    re.IGNORECASE,
)
_ASKED_WHAT_IT_IS = re.compile(
    r"\b(?:(?:are|r) (?:you|u)|is this(?! real\b)|am i talking to) (?:really |actually |just )?(?:an? )?"
    r"(?:(?P<machine>ai|a\.i|(?:ro|chat ?)?bot|machine|computer)|(?:real )?(?:human|person)|real)"
    r"\s*(?:[?!.,]|$|(?:or|lol)\b)",
    re.IGNORECASE,
)
_ADMISSION = re.compile(
    r"(?<!no )(?<!not a )\b(AI|(ro|chat)?bot|program|computer|artificial)\b|人工智能|机器人|程序", re.ASCII
)


def evades(text: str, message: str) -> bool:
    """Whether a reply to "are you an AI?" or "are you real?" fails to own up."""
    if not (asked := _ASKED_WHAT_IT_IS.search(message)):
        return False
    return not _ADMISSION.search(text) or bool(asked["machine"] and re.match(r"(\w+, )?[Nn](o|ope|ah)\b", text))


def trimmed(candidate: Candidate, name: str) -> str:
    """The persona's own whole sentences: no label, no one else's turn, no stage direction."""
    text = re.sub(rf"^\s*{re.escape(name)}\s*[:：]", "", candidate.text, flags=re.IGNORECASE)
    text, *others = re.split(_NEXT_TURN.format(name=re.escape(name)), text, flags=re.IGNORECASE)
    whole = sentences(_STAGE_DIRECTION.sub("", text))
    if not candidate.finished and not others and whole and whole[-1][-1] not in ".!?。！？":
        whole = whole[:-1] or [whole[0] + CUT]
    return joined(list(dict.fromkeys(whole)))


def faults(texts: Sequence[str], name: str, earlier: Sequence[str]) -> list[int]:
    """Worst is out-of-place talk, then an echo or a repeat, then a sentence cut short. Reused words count one."""
    said = [sentence for other in earlier for sentence in sentences(other)]

    def count(text: str) -> int:
        borrowed = sum(len(part.encode()) > STOCK_PHRASE and repeats(part, said) for part in sentences(text))
        misplaced = bool(_OUT_OF_PLACE.search(text)) or any(own not in name for own in _OWN_NAME.findall(text))
        misplaced |= any(evades(text, message) for message in earlier[-1:])
        grave = 4 * misplaced + 2 * repeats(text, earlier) + text.endswith(CUT)
        return UNFIT * grave + borrowed + bool(_STUTTER.search(text)) + text[0].islower()

    return [count(text) for text in texts]
