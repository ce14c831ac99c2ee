"""Stored conversations with the personas: what the page and the terminal both do."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor

from chatbot.errors import ChatbotError
from chatbot.message import Message
from chatbot.persona import USER, Cast, Persona
from chatbot.pipeline import Chatbot
from chatbot.store.history import History
from chatbot.text import Language, checked


class Chats:
    """Replies are written by one worker, so each lands in its own chat whatever the user does meanwhile."""

    def __init__(self, cast: Cast, history: History, bot: Chatbot) -> None:
        self.cast, self.history, self._bot = cast, history, bot
        self._worker = ThreadPoolExecutor(max_workers=1)
        self._pending: dict[str, Future[Message]] = {}
        self._lock = threading.Lock()

    def send(self, conversation_id: str | None, greeting: Message, text: str, language: Language | None) -> str:
        """Save a message to the greeting's speaker, start on the reply, and return the conversation's id."""
        message, persona = Message(USER, checked(text)), self.cast[greeting.speaker]
        with self._lock:
            if conversation_id and self.is_typing(conversation_id):
                raise ChatbotError("A reply is still on its way; send this again in a moment.")
            conversation_id = self.history.ask(conversation_id, greeting, message, language)
            self._pending[conversation_id] = self._worker.submit(self._answer, conversation_id, persona, language)
        return conversation_id

    def resume(self, conversation_id: str) -> None:
        """Start on the reply to a message that an interruption left unanswered, if there is one."""
        with self._lock:
            conversation = self.history.conversation(conversation_id)
            if (
                conversation
                and not self.is_typing(conversation_id)
                and self.history.messages(conversation_id)[-1].speaker == USER
            ):
                persona = self.cast[conversation.persona]
                self._pending[conversation_id] = self._worker.submit(
                    self._answer, conversation_id, persona, conversation.language
                )

    def is_typing(self, conversation_id: str) -> bool:
        reply = self._pending.get(conversation_id)
        return reply is not None and not reply.done()

    def wait(self, conversation_id: str) -> Message | None:
        """The reply that is on its way, once it is saved."""
        reply = self._pending.get(conversation_id)
        try:
            return reply.result() if reply else None
        finally:
            with self._lock:
                if not self.is_typing(conversation_id):
                    self._pending.pop(conversation_id, None)

    def _answer(self, conversation_id: str, persona: Persona, language: Language | None) -> Message:
        heard, reply = self._bot.reply(persona, self.history.messages(conversation_id), language)
        self.history.answer(conversation_id, heard, reply)
        return reply
