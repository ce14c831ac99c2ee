import pytest

from chatbot.message import Message
from chatbot.persona import USER
from chatbot.voice.english import Candidate
from chatbot.voice.evaluator import ranked, trimmed


@pytest.mark.parametrize(
    ("raw", "finished", "text"),
    [
        ("Joey: Sure thing.\nUser: Thanks!", True, "Sure thing."),
        ("Sure thing. Monica：Hi", False, "Sure thing."),
        ("Wow.\nYou look great.", True, "Wow. You look great."),
        ("Let me tell you: pizza.", True, "Let me tell you: pizza."),
        ("I do *not* like it.", True, "I do not like it."),
        ("*grins* Sure. (Sound happy)", True, "Sure."),
        ("Sure thing. And then we", False, "Sure thing."),
    ],
)
def test_a_reply_is_only_the_personas_own_whole_sentences(raw, finished, text):
    assert trimmed(Candidate(raw, 0.5, finished), "Joey") == text


def rank(bot, texts, emotion, conversation=()):
    return ranked([Candidate(text, 0.5, True) for text in texts], "Joey", emotion, conversation, bot.recognise)


def test_the_wanted_emotion_wins_between_equally_fluent_candidates(bot):
    texts = ["That's wonderful, I'm so glad!", "That's awful, I'm so sorry."]
    assert rank(bot, texts, "joy") == texts
    assert rank(bot, texts, "sadness") == texts[::-1]


def test_echoes_repeats_and_assistant_talk_give_way(bot):
    conversation = [Message("Joey", "Hey! That is the best news ever!"), Message(USER, "I love my new job!")]
    texts = [
        "I love my new job!",
        "That is the best news ever! Yay, buddy, go you!",
        "How can I help you today?",
        "Yes, I'm a real person!",
        "",
        "Okay.",
    ]
    assert rank(bot, texts, "joy", conversation) == ["Okay."]


def test_a_needless_apology_loses_and_a_question_gains(bot):
    texts = [
        "Four in the morning. I'm sorry.",
        "Four in the morning. That is early.",
        "Four in the morning. Is it far?",
    ]
    assert rank(bot, texts, "neutral") == texts[::-1]
