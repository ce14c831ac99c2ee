"""Messages and personas as HTML, in which their text stays text."""

import re

from chatbot import captions
from chatbot.message import Message
from chatbot.persona import USER, Persona


def escaped(text: str) -> str:
    """Entities for all ASCII punctuation, since the chat reads Markdown as well as HTML."""
    return "<br>".join(
        re.sub(r"[!-/:-@\[-`{-~]", lambda mark: f"&#{ord(mark[0])};", line) for line in text.splitlines()
    )


def _bubble(role: str, **parts: str) -> dict[str, str]:
    content = "".join(f'<div class="{name}">{escaped(text)}</div>' for name, text in parts.items() if text)
    return {"role": role, "content": content}


def bubble(message: Message, chinese_names: dict[str, str]) -> dict[str, str]:
    if message.speaker == USER:
        return _bubble("user", said=message.text)
    name = chinese_names.get(message.speaker, message.speaker) if message.language == "zh" else message.speaker
    return _bubble(
        "assistant",
        speaker=name,
        said=message.text,
        expression=captions.expression(message),
        risk=captions.warning(message),
    )


def typing(name: str) -> dict[str, str]:
    return _bubble("assistant", speaker=name, typing="• • •")


def card(persona: Persona) -> str:
    return f'<p class="card">{escaped(persona.description.en)}<br>{escaped(persona.description.zh)}</p>'
