from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from chatbot.errors import ChatbotError
from chatbot.message import Message, Risk
from chatbot.persona import USER
from chatbot.store.history import History
from chatbot.store.tables import Base

GREETING = Message("Ross", "Hi.", "en", "Hi.")


def test_the_migrations_make_the_schema():
    with History().engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_conversation_reopens_whole_from_an_awkward_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CHATBOT_HOME", str(tmp_path / "我的 100% chats"))
    asked = Message(USER, "'); DROP TABLE messages; --\n你好 😀")
    heard = replace(asked, language="zh", english="Hello", emotion="joy")
    reply = Message(
        "Ross", "嗨。", "zh", "Hi.", "joy", "low", (0.1, -0.2, 0.3), Risk("T", (0.3, 0.5, 0.2), ("off topic",))
    )
    chat = History().ask(None, GREETING, asked, "zh")
    History().answer(chat, heard, reply)
    assert History().messages(chat) == [GREETING, heard, reply]
    assert [(each.id, each.persona, each.language) for each in History().conversations()] == [(chat, "Ross", "zh")]


def test_writers_at_once_lose_nothing():
    def write(number):
        history = History() if number == 0 else shared
        return history.ask(None, GREETING, Message(USER, str(number)), None)

    shared = History()
    with ThreadPoolExecutor(8) as pool:
        chats = list(pool.map(write, range(40)))
    assert [shared.messages(chat)[1].text for chat in chats] == [str(number) for number in range(40)]


def test_a_damaged_database_is_reported_and_left_alone(home):
    home.mkdir()
    (home / "history.db").write_bytes(b"not a database" * 100)
    with pytest.raises(ChatbotError, match="left as it is"):
        History()
    assert (home / "history.db").read_bytes() == b"not a database" * 100


def test_a_newer_database_is_refused():
    with History().engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(ChatbotError, match="newer version"):
        History()
