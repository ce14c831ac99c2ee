"""The schema. A change here needs a migration in migrations/versions."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, MetaData, String, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from chatbot.affect.space import Emotion, Intensity
from chatbot.text import Language


class Base(DeclarativeBase):
    # SQLite migrations can alter only the constraints that have names.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(column_0_label)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )


class Conversation(Base):
    __tablename__ = "conversations"

    id: Mapped[str] = mapped_column(String(32), primary_key=True)
    title: Mapped[str] = mapped_column(Text)
    persona: Mapped[str] = mapped_column(Text)  # who answers next
    language: Mapped[Language | None] = mapped_column(String(8))  # set if the user fixed one
    updated_at: Mapped[datetime] = mapped_column(index=True)  # UTC


class StoredMessage(Base):
    __tablename__ = "messages"

    id: Mapped[int] = mapped_column(primary_key=True)
    conversation_id: Mapped[str] = mapped_column(ForeignKey("conversations.id"), index=True)
    parent_id: Mapped[int | None] = mapped_column(ForeignKey("messages.id"))  # the message that it follows
    created_at: Mapped[datetime]  # UTC
    speaker: Mapped[str] = mapped_column(Text)
    text: Mapped[str] = mapped_column(Text)
    language: Mapped[Language | None] = mapped_column(String(8))
    english: Mapped[str | None] = mapped_column(Text)
    emotion: Mapped[Emotion | None] = mapped_column(String(16))
    intensity: Mapped[Intensity | None] = mapped_column(String(16))
    mood: Mapped[list[float] | None] = mapped_column(JSON(none_as_null=True))
    risk: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    crisis: Mapped[bool]
