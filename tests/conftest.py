import random

import pytest
import torch
from hypothesis import settings

from chatbot.affect.space import Expression
from chatbot.chats import Chats
from chatbot.message import Message
from chatbot.persona import USER, Cast
from chatbot.pipeline import Chatbot
from chatbot.store.history import History
from chatbot.voice.brief import Brief
from chatbot.voice.settings import Settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CHATBOT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def small_model():
    return "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="session")
def bot(small_model):
    return Chatbot(small_model)


@pytest.fixture(scope="session")
def english(bot):
    return bot.voice("adapted").english


@pytest.fixture(scope="session")
def chinese(bot):
    return bot.voice("adapted").chinese


@pytest.fixture(scope="session")
def brief(cast):
    def brief(emotion="neutral", said=(), language="en", voice="adapted", without=()):
        conversation = [Message(USER if (len(said) - turn) % 2 else "Joey", text) for turn, text in enumerate(said)]
        expression, settings = (
            Expression(emotion, "calm" if emotion == "neutral" else "mid"),
            Settings(voice, frozenset(without)),
        )
        return Brief(cast["Joey"], conversation, expression, language, torch.Generator().manual_seed(0), settings)

    return brief


@pytest.fixture(scope="session")
def cast():
    return Cast(own=False)


@pytest.fixture
def chats(cast, bot):
    return Chats(cast, History(), bot)


@pytest.fixture(autouse=True)
def seeded():
    random.seed(0)
