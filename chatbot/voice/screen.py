"""What is cut from a candidate, and what makes one unfit to send."""

import re
from collections.abc import Sequence

from chatbot.text import joined, repeats, sentences
from chatbot.voice.brief import Candidate

STOCK_PHRASE = 14  # bytes, so that a Chinese character counts for three letters; "Oh no." may be said again
UNFIT = 10  # this many faults are worth another try
CUT = " …"
_SPEAKER = r"(?:user|you|me|human|assistant|system|chandler|joey|monica|phoebe|rachel|ross|{name})\s*[:：]"
_NEXT_TURN = r"(?:^|(?<=[.!?\n]))\s*" + _SPEAKER
_STAGE_DIRECTION = re.compile(r"(?:^|(?<=[.!?]))\s*\*[^*]*\*|\*|\([^)]*\)|\[[^]]*\]")
_STUTTER = re.compile(r"\b(\w+ \w+ \w+|i love)\b.*\b\1\b|([\u4e00-\u9fff]{4}).*\2", re.IGNORECASE)
# Talk like an assistant's, or a claim to be human.
_OUT_OF_PLACE = re.compile(
    r"language model|as an ai\b|how (can|may) i (help|assist)|hugging face|smollm|```"
    r"|(here['’]s|here is|i['’]ll write) [^.!?]*(script|code|essay|it for you)"
    r"|\bi(['’]m| am) (a )?(real(?=[.,!]| person)|human)",
    re.IGNORECASE,
)


def trimmed(candidate: Candidate, name: str) -> str:
    """The persona's own whole sentences: no label, no one else's turn, no stage direction."""
    text = re.sub(rf"^\s*{re.escape(name)}\s*[:：]", "", candidate.text, flags=re.IGNORECASE)
    text, *others = re.split(_NEXT_TURN.format(name=re.escape(name)), text, flags=re.IGNORECASE)
    whole = sentences(_STAGE_DIRECTION.sub("", text))
    if not candidate.finished and not others and whole and whole[-1][-1] not in ".!?。！？":
        whole = whole[:-1] or [whole[0] + CUT]
    return joined(list(dict.fromkeys(whole)))


def faults(text: str, earlier: Sequence[str]) -> int:
    """Worst is out-of-place talk, then an echo or a repeat, then a sentence cut short. Reused words count one."""
    said = [sentence for other in earlier for sentence in sentences(other)]
    borrowed = sum(len(sentence.encode()) > STOCK_PHRASE and repeats(sentence, said) for sentence in sentences(text))
    borrowed += bool(_STUTTER.search(text))
    return UNFIT * (4 * bool(_OUT_OF_PLACE.search(text)) + 2 * repeats(text, earlier) + text.endswith(CUT)) + borrowed
