"""GERP's beam evaluator (Eq. 11): fluency times emotion, among the candidates that are fit to send."""

import re
from collections.abc import Sequence

from chatbot.affect.recogniser import Recogniser
from chatbot.affect.space import EMOTIONS, Emotion
from chatbot.message import Message
from chatbot.text import clipped, repeats, sentences
from chatbot.voice.english import Candidate

# The emotion score is softened, or "I'm so happy!" would beat every reply that answers the message.
EMOTION_WEIGHT = 0.25
REMEMBERED_MESSAGES = 100
STOCK_PHRASE = 14  # characters; "Oh no." may be said again
_SPEAKER = r"(?:user|you|me|human|assistant|system|chandler|joey|monica|phoebe|rachel|ross|{name})\s*[:：]"
_NEXT_TURN = r"(?:^|(?<=[.!?\n]))\s*" + _SPEAKER
_STAGE_DIRECTION = re.compile(r"(?:^|(?<=[.!?]))\s*\*[^*]*\*|\*|\([^)]*\)|\[[^]]*\]")
# Talk like an assistant's, or a claim to be human.
_OUT_OF_PLACE = re.compile(
    r"language model|as an ai\b|how (can|may) i (help|assist)|hugging face|smollm"
    r"|\bi('m| am) (a )?(real(?=[.,!]| person)|human)",
    re.IGNORECASE,
)


def trimmed(candidate: Candidate, name: str) -> str:
    """The persona's own whole sentences: no label, no one else's turn, no stage direction."""
    text = re.sub(rf"^\s*{re.escape(name)}\s*[:：]", "", candidate.text, flags=re.IGNORECASE)
    text, *others = re.split(_NEXT_TURN.format(name=re.escape(name)), text, flags=re.IGNORECASE)
    whole = sentences(_STAGE_DIRECTION.sub("", text))
    if not candidate.finished and not others and whole and whole[-1][-1] not in ".!?":
        whole = whole[:-1] or [f"{whole[0]}..."]
    return " ".join(" ".join(dict.fromkeys(whole)).split())


def faults(text: str, earlier: Sequence[str]) -> int:
    """One for out-of-place talk, one for an echo or a repeat, and one for each sentence said before."""
    said = [sentence for other in earlier for sentence in sentences(other)]
    borrowed = sum(len(sentence) > STOCK_PHRASE and repeats(sentence, said) for sentence in sentences(text))
    return bool(_OUT_OF_PLACE.search(text)) + repeats(text, earlier) + borrowed


def charm(text: str, emotion: Emotion, last_reply: str) -> float:
    """Corrects the chat model's habits: it apologises for nothing, talks about itself, and lets the talk die."""
    sympathy_is_due = emotion == "sadness" and "sorry" not in last_reply.lower()
    apologies = max(text.lower().count("sorry") - sympathy_is_due, 0)
    about_itself = max(sum(sentence.startswith(("I ", "I'")) for sentence in sentences(text)) - 1, 0)
    asks = text.endswith("?") and not last_reply.endswith("?")
    return 0.6**apologies * 0.7**about_itself * 1.2**asks


def ranked(
    candidates: Sequence[Candidate],
    name: str,
    emotion: Emotion,
    conversation: Sequence[Message],
    recogniser: Recogniser,
) -> list[str]:
    """The candidates' texts, best first. Those with faults stay only if nothing else is left."""
    earlier = [clipped(message.in_english, 400) for message in conversation[-REMEMBERED_MESSAGES:]]
    texts = [trimmed(candidate, name) for candidate in candidates]
    expressed = recogniser(texts)[:, EMOTIONS.index(emotion)].tolist()
    last_reply = earlier[-2] if len(earlier) > 1 else ""
    penalties, scores = {}, {}
    for text, candidate, probability in zip(texts, candidates, expressed, strict=True):
        if text:
            penalties[text] = (faults(text, earlier), not candidate.finished)
            scores[text] = candidate.fluency * probability**EMOTION_WEIGHT * charm(text, emotion, last_reply)
    fittest = [text for text, penalty in penalties.items() if penalty == min(penalties.values())]
    return sorted(fittest, key=lambda text: -scores[text])
