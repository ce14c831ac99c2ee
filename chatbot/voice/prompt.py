"""The chat model's prompt. The adapter is trained on this format, so a change here means training again.

The header comes first and each turn keeps its cue, so that one turn's prompt starts the next one's
and the engine reads only what is new.
"""

from collections.abc import Sequence
from typing import Any

from chatbot.affect.space import Emotion, Intensity
from chatbot.message import Message
from chatbot.persona import USER, Persona
from chatbot.text import clipped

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

Chat = list[tuple[str, str]]  # role, content


def cue(felt: Emotion | None, emotion: Emotion, intensity: Intensity) -> str:
    user = "" if felt in (None, "neutral") else f"I feel {FEELINGS[felt]}. "
    return f"({user}Sound {DEGREES[intensity]}{FEELINGS[emotion]})"


def header(persona: Persona, adapted: bool) -> Chat:
    """A model without our adapter also needs instructions and examples."""
    system = " ".join([f"You are {persona.name}, texting a friend.", persona.manner, *persona.facts])
    if adapted:
        return [("system", system)]
    chat = [("system", f"{system} {persona.description.en} {INSTRUCTIONS}")]
    for example in persona.examples:
        chat += [("user", f"{example.user}\n{cue(None, example.emotion, 'mid')}"), ("assistant", example.reply)]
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
            note = cue(felt, message.emotion or "neutral", message.intensity or "mid")
            asked = [("user", "\n".join([*heard[-3:], *remembered, note]))] if heard else []
            found.append([*asked, ("assistant", text)])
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

    def __call__(
        self,
        persona: Persona,
        conversation: Sequence[Message],
        emotion: Emotion,
        intensity: Intensity,
        facts: Sequence[str] = (),
    ) -> list[int]:
        wanted = Message(persona.name, "", emotion=emotion, intensity=intensity)
        turns = exchanges(persona.name, [*conversation, wanted], facts)
        turns = turns[max(len(turns) - FEWEST_EXCHANGES, 0) // BLOCK * BLOCK :]
        encoded = [[(role, self._fitted(content)) for role, content in turn] for turn in turns]
        while len(encoded) > 1 and sum(len(tokens) for turn in encoded for _, tokens in turn) > HISTORY_TOKENS:
            encoded.pop(0)
        chat = [(role, self.words(content)) for role, content in header(persona, self._adapted)]
        return self._templated([*chat, *(part for turn in encoded for part in turn)][:-1])

    def _fitted(self, content: str) -> list[int]:
        tokens = self.words(content)
        half = MESSAGE_TOKENS // 2
        return tokens if len(tokens) <= MESSAGE_TOKENS else tokens[:half] + tokens[-half:]

    def _templated(self, chat: list[tuple[str, list[int]]]) -> list[int]:
        """The template is rendered around placeholders, so that no message passes through it."""
        blanks = [{"role": role, "content": "\0"} for role, _ in chat]
        frame = self._tokenizer.apply_chat_template(blanks, tokenize=False, add_generation_prompt=True)
        first, *markers = (self._tokenizer.encode(part, add_special_tokens=False) for part in frame.split("\0"))
        return first + [token for (_, content), marker in zip(chat, markers, strict=True) for token in content + marker]
