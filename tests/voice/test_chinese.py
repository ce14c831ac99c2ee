import torch
from hypothesis import given
from hypothesis import strategies as st

from chatbot.voice.chinese import SENTENCE_CHARACTERS, short_sentences
from chatbot.voice.prefix_lm import pack


def test_it_reads_simplified_and_traditional(bot):
    assert "coffee" in bot.chinese.gloss("我喜欢喝咖啡。").lower()
    assert bot.chinese.gloss("我喜歡喝咖啡。") == bot.chinese.gloss("我喜欢喝咖啡。")


def test_it_writes_each_sentence_with_chinese_punctuation(bot):
    chinese = bot.chinese.say("I have a dog. Do you like coffee?")
    assert "狗。" in chinese
    assert "咖啡" in chinese
    assert chinese.endswith("？")


@given(st.text("好的，。 ", max_size=200))
def test_long_sentences_are_divided_and_lose_nothing(text):
    parts = short_sentences(text)
    assert all(len(part) <= SENTENCE_CHARACTERS for part in parts)
    assert "".join(parts).replace(" ", "") == text.replace(" ", "")


def test_in_training_a_mask_sees_the_source_and_only_earlier_targets():
    ids, positions, visible, queries = pack([([1, 2], [7, 8, 9]), ([3], [6])], mask=0)
    assert [ids[0][row].tolist() for row in visible[0][queries[0]]] == [[1, 2, 0], [1, 2, 7, 0], [1, 2, 7, 8, 0]]
    assert [ids[1][row].tolist() for row in visible[1][queries[1]]] == [[3, 0]]
    assert torch.equal(positions[queries], torch.tensor([2, 3, 4, 1]))
    assert not visible[0, :2, 2:].any()
