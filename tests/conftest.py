import random

import pytest
from hypothesis import settings

from chatbot.chats import Chats
from chatbot.persona import Cast
from chatbot.pipeline import Chatbot
from chatbot.store.history import History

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
def cast():
    return Cast(own=False)


@pytest.fixture
def chats(cast, bot):
    return Chats(cast, History(), bot)


@pytest.fixture(autouse=True)
def seeded():
    random.seed(0)
