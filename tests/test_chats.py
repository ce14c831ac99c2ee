import threading

import pytest

from chatbot.errors import ChatbotError
from chatbot.store.history import History


def test_the_message_is_saved_before_generation_and_a_second_must_wait(chats, cast, bot, monkeypatch):
    release, real_reply = threading.Event(), bot.reply
    monkeypatch.setattr(bot, "reply", lambda *args: release.wait(60) and real_reply(*args))
    greeting = cast["Joey"].greet("en")
    chat = chats.send(None, greeting, "Pizza?", None)
    assert [message.text for message in History().messages(chat)] == [greeting.text, "Pizza?"]
    with pytest.raises(ChatbotError, match="still on its way"):
        chats.send(chat, greeting, "Hello?", None)
    release.set()
    assert chats.wait(chat) == History().messages(chat)[2]


def test_a_message_whose_reply_failed_is_answered_once_later(chats, cast, bot, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(bot, "reply", lambda *args: 1 / 0)
        chat = chats.send(None, cast["Joey"].greet("en"), "Pizza?", None)
        with pytest.raises(ZeroDivisionError):
            chats.wait(chat)
    for _ in range(2):
        chats.resume(chat)
        chats.wait(chat)
    assert [message.speaker for message in chats.history.messages(chat)] == ["Joey", "user", "Joey"]


def test_a_refused_message_starts_no_conversation(chats, cast):
    with pytest.raises(ChatbotError, match="empty"):
        chats.send(None, cast["Joey"].greet("en"), "  ", None)
    assert chats.history.conversations() == []
