"""`chat`: a conversation in the terminal, saved in the same history as the page's."""

import contextlib

from chatbot import captions
from chatbot.chats import Chats
from chatbot.errors import ChatbotError
from chatbot.message import Message
from chatbot.persona import Persona
from chatbot.text import Language

with contextlib.suppress(ImportError):  # Windows has none
    import readline  # noqa: F401  # without it, a terminal cuts lines at 4,095 bytes

COMMANDS = "/persona NAME switches friend, /new starts a new chat, and /quit leaves."


def show(message: Message | None) -> None:
    if message:
        notes = "  ".join(filter(None, [captions.expression(message), captions.warning(message)]))
        print(f"{message.speaker}: {message.text}" + (f"\n    {notes}" if notes else ""))


def chat(chats: Chats, persona: Persona, language: Language | None) -> None:
    print(COMMANDS)
    conversation_id = None
    show(persona.greet(language or "en"))
    while True:
        try:
            line = input("> ")
            match line.split(maxsplit=1):
                case ["/quit"]:
                    return
                case ["/new"]:
                    conversation_id = None
                    show(persona.greet(language or "en"))
                case ["/persona", name]:
                    persona = chats.cast[name]
                    print(f"You are now talking to {persona.name}.")
                case ["/persona" | "/help"]:
                    print(COMMANDS)
                case _:
                    conversation_id = chats.send(conversation_id, persona.greet(language or "en"), line, language)
                    show(chats.wait(conversation_id))
        except ChatbotError as error:
            print(error)
        except EOFError:
            return
