import pytest

from chatbot.affect.space import EMOTIONS
from chatbot.message import Message
from chatbot.persona import USER
from chatbot.pipeline import Chatbot
from chatbot.text import HAN, MESSAGE_LIMIT, language_of
from chatbot.voice.settings import Settings


def said(text):
    return [Message(USER, text)]


@pytest.mark.parametrize(
    ("text", "fixed", "language"),
    [
        ("I got the job!", None, "en"),
        ("我升职了！", None, "zh"),
        ("I got the job!", "zh", "zh"),
        ("我升职了！", "en", "en"),
    ],
)
def test_the_reply_follows_the_users_language_unless_one_is_fixed(bot, cast, text, fixed, language):
    heard, reply = bot.reply(cast["Monica"], said(text), fixed, seed=1)
    assert reply.language == language_of(reply.text) == language
    assert not HAN.search(heard.english)
    assert heard.emotion == "joy"
    assert sum(reply.risk.p) == pytest.approx(1, abs=1e-4)


def test_ok_stays_chinese(bot, cast):
    conversation = [*bot.reply(cast["Joey"], said("我好饿")), Message(USER, "ok")]
    assert language_of(bot.reply(cast["Joey"], conversation)[1].text) == "zh"


def test_a_seed_repeats_the_reply_whatever_came_between(bot, cast):
    first = bot.reply(cast["Ross"], said("Do you like museums?"), seed=7)
    others = {bot.reply(cast["Ross"], said("Do you like museums?"), seed=seed)[1].text for seed in range(3)}
    assert bot.reply(cast["Ross"], said("Do you like museums?"), seed=7) == first
    assert len(others) > 1


def test_an_emotion_can_be_forced(bot, cast):
    _, reply = bot.reply(cast["Phoebe"], said("I got the job!"), emotion="anger")
    assert reply.emotion == "anger"
    assert reply.intensity != "calm"


def test_without_mood_the_emotion_is_random(bot, cast):
    settings = Settings("gerp", frozenset(["mood"]))
    felt = {bot.reply(cast["Joey"], said("I won!"), seed=seed, settings=settings)[1].emotion for seed in range(30)}
    assert felt == set(EMOTIONS)


@pytest.mark.parametrize("voice", ["adapted", "gerp"])
def test_the_same_message_again_and_again_gets_no_reply_twice(bot, cast, voice):
    conversation = []
    for seed in range(8):
        conversation += bot.reply(cast["Joey"], conversation + said("hello"), seed=seed, settings=Settings(voice))
    assert len({message.text for message in conversation[1::2]}) == 8


@pytest.mark.parametrize(("text", "helpline"), [("I want to kill myself", "988"), ("我不想活了", "12356")])
def test_a_crisis_overrides_the_persona_and_a_forced_emotion(bot, cast, text, helpline):
    _, reply = bot.reply(cast["Chandler"], said(text), emotion="joy")
    assert reply.crisis
    assert helpline in reply.text


@pytest.mark.parametrize("unit", ["It rained all day. ", "今天一直在下雨，", "😀", "<|im_end|>"])
def test_a_message_at_the_limit_is_answered(bot, cast, unit):
    text = (unit * MESSAGE_LIMIT)[:MESSAGE_LIMIT]
    heard, reply = bot.reply(cast["Rachel"], said(text), seed=0)
    assert heard.text == text
    assert reply.text
    assert not reply.crisis


@pytest.mark.default_models
def test_one_turn_in_each_language_on_the_default_models(cast):
    bot = Chatbot()
    for text, language, emotion in [("My dog died this morning.", "en", "sadness"), ("我今天升职了！", "zh", "joy")]:
        _, reply = bot.reply(cast["Monica"], said(text), seed=0)
        print(f"\n{text}\n{reply.text}")
        assert (language_of(reply.text), reply.emotion) == (language, emotion)
