"""Reads and writes conversations. Each call is one short transaction, so none is open during generation."""

import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from pydantic import TypeAdapter
from sqlalchemy import URL, Connection, create_engine, event, func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from chatbot import paths
from chatbot.errors import ChatbotError
from chatbot.message import Message
from chatbot.store.tables import Conversation, StoredMessage
from chatbot.text import Language

TITLE_CHARACTERS = 40
_MESSAGES = TypeAdapter(list[Message])


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # sqlite3 would leave migrations outside their transaction; _begin opens it
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA foreign_keys = ON")


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN IMMEDIATE")  # a read that later turns into a write would not wait for the lock


class History:
    def __init__(self) -> None:
        paths.home().mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path = paths.home() / "history.db"
        self.engine = create_engine(URL.create("sqlite", database=str(self.path)), connect_args={"timeout": 30})
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)
        with self._transaction() as session:
            config = Config(attributes={"connection": session.connection()})
            config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise ChatbotError(
                    f"The history in {self.path} is from a newer version; upgrade to open it."
                ) from error

    @contextmanager
    def _transaction(self) -> Iterator[Session]:
        try:
            with Session(self.engine, expire_on_commit=False) as session, session.begin():
                yield session
        except DBAPIError as error:
            raise ChatbotError(
                f"The history in {self.path} cannot be used ({error.orig}), and was left as it is."
            ) from error

    def conversations(self) -> list[Conversation]:
        """The most recent first."""
        with self._transaction() as session:
            return list(session.scalars(select(Conversation).order_by(Conversation.updated_at.desc())))

    def conversation(self, conversation_id: str) -> Conversation | None:
        with self._transaction() as session:
            return session.get(Conversation, conversation_id)

    def messages(self, conversation_id: str) -> list[Message]:
        query = select(StoredMessage.__table__).filter_by(conversation_id=conversation_id).order_by(StoredMessage.id)
        with self._transaction() as session:
            return _MESSAGES.validate_python([dict(row) for row in session.execute(query).mappings()])

    def ask(self, conversation_id: str | None, greeting: Message, message: Message, language: Language | None) -> str:
        """Save a message to the greeting's speaker. With no id, a new conversation opens with that greeting."""
        with self._transaction() as session:
            conversation = session.get(Conversation, conversation_id) if conversation_id else None
            opening = [] if conversation else [greeting]
            if conversation is None:
                conversation = Conversation(
                    id=uuid.uuid4().hex, title=" ".join(message.text.split())[:TITLE_CHARACTERS]
                )
            conversation.persona, conversation.language = greeting.speaker, language
            for each in (*opening, message):
                _append(session, conversation, each)
            return conversation.id

    def answer(self, conversation_id: str, heard: Message, reply: Message) -> None:
        """Save a reply, and what was understood of the message that it answers."""
        with self._transaction() as session:
            asked = session.get_one(StoredMessage, _last_id(session, conversation_id))
            if (asked.speaker, asked.text) != (heard.speaker, heard.text):
                return  # another process, such as the terminal beside the page, answered first
            asked.language, asked.english, asked.emotion = heard.language, heard.english, heard.emotion
            _append(session, session.get_one(Conversation, conversation_id), reply)


def _last_id(session: Session, conversation_id: str) -> int | None:
    return session.scalar(select(func.max(StoredMessage.id)).filter_by(conversation_id=conversation_id))


def _append(session: Session, conversation: Conversation, message: Message) -> None:
    conversation.updated_at = now = datetime.now(UTC).replace(tzinfo=None)
    session.add(conversation)
    parent_id = _last_id(session, conversation.id)
    session.add(StoredMessage(conversation_id=conversation.id, parent_id=parent_id, created_at=now, **asdict(message)))
