import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbot.errors import ChatbotError
from chatbot.message import Message, conversation_language
from chatbot.text import MESSAGE_LIMIT, checked, clipped, full_width, language_of, sentences


@pytest.mark.parametrize(
    ("message", "language"),
    [
        ("I got the job!", "en"),
        ("hi", "en"),
        ("What does 加油 mean?", "en"),
        ("What does 一见钟情 mean?", "en"),
        ("iPhone Pro Max 太贵了", "zh"),
        ("我拿到offer了", "zh"),
        ("買了iPhone Pro Max，好貴", "zh"),
        ("看 https://example.com/a/long/english/path", "zh"),
        *((wordless, None) for wordless in ("?", "😂", "ok", "OK!", "Okay", "666", "hahaha", "emmm", ":D")),
    ],
)
def test_language_of(message, language):
    assert language_of(message) == language


def test_a_message_without_words_keeps_the_conversations_language():
    assert conversation_language([Message("user", text) for text in ("Hello", "你好", "ok", "?")]) == "zh"
    assert conversation_language([Message("user", "?")]) == "en"


@pytest.mark.parametrize("message", ["", " \n\u3000", "\u200b", "\0", "x" * (MESSAGE_LIMIT + 1)])
def test_empty_and_overlong_messages_are_refused(message):
    with pytest.raises(ChatbotError):
        checked(message)


def test_a_message_at_the_limit_is_kept_whole():
    assert checked("字" * MESSAGE_LIMIT) == "字" * MESSAGE_LIMIT


@given(st.text(st.characters(exclude_categories=())))
def test_any_checked_message_can_be_stored(text):
    assert checked(f"a{text}").encode().startswith(b"a")


@given(st.text())
def test_sentences_lose_only_white_space(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


def test_sentences_end_where_a_reader_would_end_them():
    assert sentences("It's Dr. Geller. Well... really?! 好啊！真的吗？！嗯") == [
        "It's Dr. Geller.",
        "Well... really?!",
        "好啊！",
        "真的吗？！",
        "嗯",
    ]


@given(st.text(), st.integers(2, 50))
def test_clipping_keeps_both_ends(text, limit):
    short = clipped(text, limit)
    assert (short[:1], short[-1:]) == (text[:1], text[-1:])
    assert len(short) <= limit + 3


def test_chinese_punctuation_is_restored_but_not_inside_numbers():
    assert full_width('哦, 7:30见! 他说"1,000块或3.5折"... 好吗?') == "哦，7:30见！他说“1,000块或3.5折”……好吗？"
