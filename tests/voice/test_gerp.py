import pytest
import torch

from chatbot import paths
from chatbot.affect.space import EMOTIONS
from chatbot.text import language_of
from chatbot.voice.gate import csvocab
from chatbot.voice.gerp import Speaker
from chatbot.voice.lstm import HIDDEN, Gerp

MESSAGES = {"en": "I got the job!", "zh": "我找到工作了！"}


@pytest.mark.parametrize(
    ("voice", "language"),
    [("gerp", "en"), ("gerp", "zh"), ("gerp-no-vector", "en"), ("gerp-no-vector", "zh"), ("gerp-cevod", "zh")],
)
def test_each_shipped_model_speaks_its_language(bot, brief, voice, language):
    choice = bot.voice(voice).speak(brief("joy", [MESSAGES[language]], language, voice))
    assert language_of(choice.text) in (language, None)
    assert "<" not in choice.text


@pytest.mark.parametrize(("voice", "differs"), [("gerp", True), ("gerp-no-vector", False)])
def test_with_the_gate_off_only_the_vector_carries_the_emotion(brief, voice, differs):
    speaker = Speaker.load(paths.CHECKPOINTS, voice, "en")
    happy, sad = (speaker.candidates(MESSAGES["en"], brief(each, without=["gate"])) for each in ("joy", "sadness"))
    assert (happy != sad) == differs


def test_the_emotion_vector_attends_to_its_own_words_only():
    members = torch.zeros(len(EMOTIONS), 9, dtype=torch.bool)
    members[0, 4] = members[1, 5:] = True
    network, state = Gerp(members, vector=True), torch.ones(2, HIDDEN)
    anger, neutral = network.emotion_vector(state, state, torch.tensor([0, EMOTIONS.index("neutral")]))
    assert torch.allclose(anger, network.encoder.words.weight[4])
    assert not neutral.any()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_csvocab_has_114_words_an_emotion_and_none_twice(language):
    lists = csvocab(paths.VOCAB, language).values()
    assert [len(words) for words in lists] == [114] * 6
    assert len(set().union(*lists)) == 114 * 6
