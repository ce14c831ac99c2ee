"""The chat model's prompt. The adapter is trained on this format, so a change here means training again.

The header comes first and each turn keeps its cue, so that one turn's prompt starts the next one's
and the engine reads only what is new.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from chatbot.affect.space import Emotion, Expression, Intensity
from chatbot.message import Message
from chatbot.persona import USER, Persona
from chatbot.text import clipped
from chatbot.voice.steering import steered

HISTORY_TOKENS = 400
MESSAGE_CHARACTERS = 400
MESSAGE_TOKENS = 160
FEWEST_EXCHANGES, BLOCK = 4, 4  # old exchanges leave in blocks, since all that follow must be read again

FEELINGS: dict[Emotion, str] = {
    "anger": "angry",
    "disgust": "disgusted",
    "fear": "worried",
    "joy": "happy",
    "neutral": "calm",
    "sadness": "sad",
    "surprise": "surprised",
}
DEGREES: dict[Intensity, str] = {"calm": "", "low": "slightly ", "mid": "", "high": "very "}
INSTRUCTIONS = "Answer in one or two short sentences, and sound as the note in brackets says."


class Passage(NamedTuple):
    role: str
    content: str
    expression: Expression | None = None


Chat = list[Passage]


def cue(felt: Emotion | None, expression: Expression) -> str:
    user = "" if felt in (None, "neutral") else f"I feel {FEELINGS[felt]}. "
    return f"({user}Sound {DEGREES[expression.intensity]}{FEELINGS[expression.emotion]})"


def header(persona: Persona, adapted: bool) -> Chat:
    """A model without our adapter also needs instructions and examples."""
    system = " ".join([f"You are {persona.name}, texting a friend.", persona.manner, *persona.facts])
    if adapted:
        return [Passage("system", system)]
    chat = [Passage("system", f"{system} {persona.description.en} {INSTRUCTIONS}")]
    for example in persona.examples:
        note = cue(None, Expression(example.emotion, "mid"))
        chat += [Passage("user", f"{example.user}\n{note}"), Passage("assistant", example.reply)]
    return chat


def exchanges(speaker: str, messages: Sequence[Message], facts: Sequence[str]) -> list[Chat]:
    """One exchange for each of the speaker's lines, the last of which is still to be written."""
    found: list[Chat] = []
    heard: list[str] = []
    felt = None
    for message in messages:
        text = clipped(message.in_english, MESSAGE_CHARACTERS)
        if message.speaker == speaker:
            remembered = [f"(You remember: {fact})" for fact in facts] if message is messages[-1] else []
            emotion = message.emotion or "neutral"
            shown = Expression(emotion, "calm" if emotion == "neutral" else message.intensity or "mid")
            asked = [Passage("user", "\n".join([*heard[-3:], *remembered, cue(felt, shown)]))] if heard else []
            found.append([*asked, Passage("assistant", text, shown)])
            heard = []
        elif message.speaker == USER:
            heard.append(text)
            felt = message.emotion
        else:
            heard.append(f"{message.speaker}: {text}")
    return found


class Prompter:
    def __init__(self, tokenizer: Any, adapted: bool) -> None:
        self._tokenizer, self._adapted = tokenizer, adapted

    def words(self, text: str) -> list[int]:
        """Tokens of plain text, in which a typed chat-template marker stays text."""
        return self._tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)

    def spoken(self, token: int, expression: Expression | None) -> int:
        """A token of a reply. Our adapter reads it with the reply's emotion vector."""
        return steered(token, expression if self._adapted else None)

    def __call__(
        self, persona: Persona, conversation: Sequence[Message], expression: Expression, facts: Sequence[str] = ()
    ) -> list[int]:
        wanted = Message(persona.name, "", emotion=expression.emotion, intensity=expression.intensity)
        turns = exchanges(persona.name, [*conversation, wanted], facts)
        turns = turns[max(len(turns) - FEWEST_EXCHANGES, 0) // BLOCK * BLOCK :]
        encoded = [[(part, self._fitted(part.content)) for part in turn] for turn in turns]
        while len(encoded) > 1 and sum(len(tokens) for turn in encoded for _, tokens in turn) > HISTORY_TOKENS:
            encoded.pop(0)
        chat = [(part, self.words(part.content)) for part in header(persona, self._adapted)]
        return self._templated([*chat, *(each for turn in encoded for each in turn)])

    def _fitted(self, content: str) -> list[int]:
        tokens = self.words(content)
        half = MESSAGE_TOKENS // 2
        return tokens if len(tokens) <= MESSAGE_TOKENS else tokens[:half] + tokens[-half:]

    def _templated(self, chat: list[tuple[Passage, list[int]]]) -> list[int]:
        """The template is rendered around placeholders, so that no message passes through it."""
        blanks = [{"role": part.role, "content": "\0"} for part, _ in chat[:-1]]
        frame = self._tokenizer.apply_chat_template(blanks, tokenize=False, add_generation_prompt=True)
        prompt = []
        for (part, content), marker in zip(chat, frame.split("\0"), strict=True):
            *opening, last = self._tokenizer.encode(marker, add_special_tokens=False)
            # The marker's last token predicts the reply's first, so it is steered too.
            prompt += opening + [self.spoken(token, part.expression) for token in (last, *content)]
        return prompt
