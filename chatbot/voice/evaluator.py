"""GERP's beam evaluator (Eq. 11): fluency times emotion, among the candidates that are fit to send."""

import re
from collections.abc import Sequence

from chatbot.affect.recogniser import Recogniser
from chatbot.affect.space import EMOTIONS, Emotion
from chatbot.message import Message
from chatbot.text import repeats, sentences
from chatbot.voice.english import Candidate

# The emotion score is softened, or "I'm so happy!" would beat every reply that answers the message.
EMOTION_WEIGHT = 0.25
REMEMBERED_MESSAGES = 100
_SPEAKER = r"(?:user|you|me|human|assistant|system|chandler|joey|monica|phoebe|rachel|ross|{name})\s*[:：]"
_NEXT_TURN = r"(?:^|(?<=[.!?\n]))\s*" + _SPEAKER
_STAGE_DIRECTION = re.compile(r"(?:^|(?<=[.!?]))\s*\*[^*]*\*|\*|\([^)]*\)|\[[^]]*\]")
_ASSISTANT_TALK = re.compile(
    r"language model|as an ai\b|how (can|may) i (help|assist)|hugging face|smollm", re.IGNORECASE
)
_CLAIM_TO_BE_REAL = re.compile(r"\bI(['’]m| am) (a )?(real(?=[.,!]| person)|human)", re.IGNORECASE)


def trimmed(candidate: Candidate, name: str) -> str:
    """The persona's own whole sentences: no label, no one else's turn, no stage direction."""
    text = re.sub(rf"^\s*{re.escape(name)}\s*[:：]", "", candidate.text, flags=re.IGNORECASE)
    text, *others = re.split(_NEXT_TURN.format(name=re.escape(name)), text, flags=re.IGNORECASE)
    whole = sentences(_STAGE_DIRECTION.sub("", text))
    if not candidate.finished and not others and whole and whole[-1][-1] not in ".!?":
        whole = whole[:-1] or [f"{whole[0]}..."]
    return " ".join(" ".join(dict.fromkeys(whole)).split())


def borrowed(text: str, earlier: Sequence[str]) -> int:
    """How many of a text's sentences were said before. "Oh no." does not count."""
    said = [sentence for other in earlier for sentence in sentences(other)]
    return sum(len(sentence) > 14 and repeats(sentence, said) for sentence in sentences(text))


def ranked(
    candidates: Sequence[Candidate],
    name: str,
    emotion: Emotion,
    conversation: Sequence[Message],
    recogniser: Recogniser,
) -> list[str]:
    """The candidates' texts, best first. Echoes, repeats and assistant talk stay only if nothing else is left."""
    earlier = [message.english or message.text for message in conversation[-REMEMBERED_MESSAGES:]]
    texts = [trimmed(candidate, name) for candidate in candidates]
    expressed = recogniser(texts)[:, EMOTIONS.index(emotion)].tolist()
    faults, scores = {}, {}
    for text, candidate, probability in zip(texts, candidates, expressed, strict=True):
        faults[text] = (
            (not candidate.finished)
            + 2 * repeats(text, earlier)
            + 2 * borrowed(text, earlier)
            + 2 * bool(_ASSISTANT_TALK.search(text))
        )
        scores[text] = candidate.fluency * probability**EMOTION_WEIGHT
    faults.pop("", None)
    return sorted((text for text in faults if faults[text] == min(faults.values())), key=lambda text: -scores[text])
