import re

import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from chatbot import hub, paths
from chatbot.affect.space import EMOTIONS
from chatbot.message import UNSURE
from chatbot.voice.chinese import SENTENCE_CHARACTERS, chinese_emotion_tokens, short_sentences
from chatbot.voice.gate import csvocab
from chatbot.voice.prefix_lm import BACKBONE, Example, pack


def test_it_reads_simplified_and_traditional(chinese):
    assert "coffee" in chinese.gloss("我喜欢喝咖啡。").lower()
    assert chinese.gloss("我喜歡喝咖啡。") == chinese.gloss("我喜欢喝咖啡。")


def test_a_doubtful_gloss_is_marked_and_a_plain_one_is_not(chinese):
    assert chinese.gloss("魑魅罢黜醍醐氤氲饕餮之圭臬").endswith(UNSURE)
    assert not chinese.gloss("我今天很累。").endswith(UNSURE)


def test_it_writes_each_sentence_with_chinese_punctuation(chinese, brief):
    said = chinese.say("I have a dog. Do you like coffee?", brief())[0].text
    assert "狗。" in said
    assert "咖啡" in said
    assert said.endswith("？")


def test_the_six_names_are_right_both_ways(chinese, brief, cast):
    for persona in cast.personas:
        assert persona.name_zh in chinese.say(f"{persona.name} is late again.", brief())[0].text
        assert persona.name.lower() in chinese.gloss(f"{persona.name_zh}今天在干嘛").lower()


def test_a_latin_word_appears_only_if_the_user_wrote_it(chinese, brief):
    draft = "How old is Zorblat now?"
    assert not any(re.search("[A-Za-z]", way.text) for way in chinese.say(draft, brief(said=["我有一只猫"])))
    assert "Zorblat" in chinese.say(draft, brief(said=["我的猫叫Zorblat"]))[0].text


def test_an_english_message_lends_no_words_to_a_chinese_reply(chinese, brief):
    ways = chinese.say("So you met Zorblat today?", brief(said=["So I met Zorblat today"]))
    assert not any(re.search("[A-Za-z]", way.text) for way in ways)


def test_the_gate_opens_onto_emotion_words():
    tokenizer = AutoTokenizer.from_pretrained(hub.fetch(BACKBONE))
    members = dict(zip(EMOTIONS, chinese_emotion_tokens(tokenizer, paths.VOCAB), strict=True))
    assert not members.pop("neutral").any()
    for emotion, words in csvocab(paths.VOCAB, "zh").items():
        assert set() < set(tokenizer.convert_ids_to_tokens(members[emotion].nonzero()[:, 0].tolist())) <= set(words)


def test_without_the_beam_there_is_one_translation(chinese, brief):
    assert len(chinese.say("Good night.", brief(without=["beam"]))) == 1 < len(chinese.say("Good night.", brief()))


@given(st.text("好的，。 ", max_size=200))
def test_long_sentences_are_divided_and_lose_nothing(text):
    parts = short_sentences(text)
    assert all(len(part) <= SENTENCE_CHARACTERS for part in parts)
    assert "".join(parts).replace(" ", "") == text.replace(" ", "")


def test_in_training_a_mask_sees_the_source_and_only_earlier_targets():
    ids, positions, visible, queries = pack([Example([1, 2], [7, 8, 9]), Example([3], [6])], mask=0)
    assert [ids[0][row].tolist() for row in visible[0][queries[0]]] == [[1, 2, 0], [1, 2, 7, 0], [1, 2, 7, 8, 0]]
    assert [ids[1][row].tolist() for row in visible[1][queries[1]]] == [[3, 0]]
    assert torch.equal(positions[queries], torch.tensor([2, 3, 4, 1]))
    assert not visible[0, :2, 2:].any()
