import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbot.errors import ChatbotError
from chatbot.voice.glossary import Glossary, faithfulness

ENTRIES = {
    "en": "ice\t冰\nice cream\t冰淇淋\nsandwich\t三明治\ndate\t约会/日期\nsaying\t说法\npotato\t土豆",
    "zh": "鸽子\tpigeon\n放鸽子\tstand up\n三明治\tsandwich\n披萨\tpizza\n洋芋\tpotato\n今天\t-\n天上\tsky",
}


@pytest.fixture(scope="module")
def glossaries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vocab")
    for language, entries in ENTRIES.items():
        (folder / language).mkdir()
        (folder / language / "glossary.tsv").write_text(entries, encoding="utf-8")
    return {language: Glossary(language, folder) for language in ENTRIES}


@pytest.mark.parametrize(
    ("language", "text", "hinted"),
    [
        ("en", "Sandwiches and ice cream!", "Sandwiches三明治 and ice cream冰淇淋!"),
        ("en", "Ice, cream and a date.", "Ice冰, cream and a date约会/日期."),
        ("en", "He says so.", "He says so."),
        ("zh", "今天上班", "今天上班"),
        ("zh", "别放鸽子了", "别放鸽子 stand up了"),
    ],
)
def test_the_longest_term_gets_its_hint(glossaries, language, text, hinted):
    assert glossaries[language].hinted(text) == hinted


def test_the_users_own_word_replaces_the_listed_one(glossaries):
    assert glossaries["en"].hinted("Potatoes?", list(glossaries["zh"].matches("我爱吃洋芋"))) == "Potatoes洋芋?"


def test_swapping_a_noun_is_worse_than_dropping_it(glossaries):
    kept, dropped, swapped = (
        faithfulness("A sandwich.", text, glossaries) for text in ("三明治。", "一个。", "披萨。")
    )
    assert 1 == kept > dropped > swapped


@given(st.lists(st.sampled_from(["ice", "cream", "Dates", " ", ".", "é", "\n", "😀"])).map("".join))
def test_hints_only_add_to_a_text(glossaries, text):
    assert re.sub("[\u4e00-\u9fff/]", "", glossaries["en"].hinted(text)) == text


@pytest.mark.parametrize(
    ("language", "text", "hint"), [("zh", "又在摸鱼", "slack"), ("en", "Two sandwiches", "三明治")]
)
def test_the_shipped_glossaries_load(language, text, hint):
    assert hint in Glossary(language).hinted(text)


def test_an_edited_file_may_have_blank_lines_and_capitals_and_a_bad_line_is_named(tmp_path):
    file = tmp_path / "en/glossary.tsv"
    file.parent.mkdir()
    file.write_text("\r\nHot Pot \t\t火锅\r\n\r\n", encoding="utf-8-sig")
    assert Glossary("en", tmp_path).hinted("hot pot") == "hot pot火锅"
    file.write_text("tea\t茶\nhot pot,火锅", encoding="utf-8")
    with pytest.raises(ChatbotError, match="Line 2"):
        Glossary("en", tmp_path)
