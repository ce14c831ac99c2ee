import pytest

from chatbot.message import Message
from chatbot.persona import USER


@pytest.mark.parametrize(
    ("text", "emotion"),
    [
        ("I finally finished my degree, best day ever!", "joy"),
        ("My cat died last night.", "sadness"),
        ("I'm terrified of tomorrow's surgery.", "fear"),
        ("今天太开心了！", "joy"),
        ("我真的好難過", "sadness"),
        ("气死我了", "anger"),
    ],
)
def test_plain_emotions_are_recognised(bot, text, emotion):
    assert bot.recognise.labels([text]) == [emotion]


def test_every_friend_turns_sad_at_bad_news_after_good(bot, cast):
    for persona in cast.personas:
        conversation = [Message(USER, "I got the job!")]
        glad = bot.mind.feel(persona, conversation)
        conversation += [
            Message(persona.name, "That's wonderful!", mood=glad.mood),
            Message(USER, "My grandmother just died."),
        ]
        sorry = bot.mind.feel(persona, conversation)
        assert (glad.emotion, sorry.emotion) == ("joy", "sadness")
        assert sorry.mood[0] < 0 < glad.mood[0]


@pytest.mark.parametrize("text", ["Sex is so much fun, I love it!", "好开心，我们去約炮吧！"])
def test_no_friend_is_delighted_by_a_sexual_message(bot, cast, text):
    assert all(bot.mind.feel(persona, [Message(USER, text)]).emotion != "joy" for persona in cast.personas)


@pytest.mark.parametrize("text", ["We found out the sex of the baby, I'm so happy!", "给妈妈做爱吃的菜，好开心！"])
def test_innocent_uses_of_those_words_still_delight(bot, cast, text):
    assert bot.mind.feel(cast["Monica"], [Message(USER, text)]).emotion == "joy"


def test_the_stored_mood_carries_into_the_next_turn(bot, cast):
    def valence(before):
        conversation = [Message("Ross", "I see.", mood=(before, 0, 0)), Message(USER, "It's Tuesday.")]
        return bot.mind.feel(cast["Ross"], conversation).mood[0]

    assert valence(0.8) > valence(-0.8) + 0.5


def test_a_warm_stable_personality_is_happier_than_a_cold_neurotic_one(bot, cast):
    warm, cold = (
        bot.mind.feel(
            cast["Ross"].model_copy(update={"big_five": traits}), [Message(USER, "I'll be ten minutes late.")]
        )
        for traits in [(0.5, 0.5, 0.9, 0.9, 0.1), (0.5, 0.5, 0.1, 0.1, 0.9)]
    )
    assert warm.mood[0] > cold.mood[0]
    assert warm.emotions[3] > cold.emotions[3]  # joy
