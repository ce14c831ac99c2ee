import pytest

from chatbot import paths
from chatbot.errors import ChatbotError
from chatbot.persona import Cast

JOEY = (paths.PERSONALITIES / "joey.toml").read_text(encoding="utf-8")


def write_own(home, content):
    (home / "personalities").mkdir(parents=True)
    (home / "personalities" / "own.toml").write_bytes(content)


def test_the_six_are_found_by_either_name_in_any_case(cast):
    assert [persona.name for persona in cast.personas] == ["Chandler", "Joey", "Monica", "Phoebe", "Rachel", "Ross"]
    assert cast[" rachel"] is cast["瑞秋"]
    assert cast["Rachel"].big_five == (0.635, 0.354, 0.521, 0.552, 0.469)


def test_an_unknown_persona_is_told_the_choices(cast):
    with pytest.raises(ChatbotError, match=r"'Gunther'.*Chandler, Joey"):
        cast["Gunther"]


def test_an_own_persona_saved_by_notepad_joins_the_cast(home):
    write_own(
        home, JOEY.replace('"Joey"', '"Gunther"').replace('"joy"', '"Joy"').replace("\n", "\r\n").encode("utf-8-sig")
    )
    assert Cast()["gunther"].facts == Cast()["Joey"].facts


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (JOEY.replace("0.574", "57.4").encode(), "big_five.0"),
        (JOEY.replace("manner", "maner").encode(), "manner"),
        (JOEY.replace('"Joey"', "Joey").encode(), "line 1"),
        (JOEY.replace('"Joey"', '"User"').encode(), "reserved"),
        (JOEY.encode("gb18030"), "UTF-8"),
    ],
    ids=["range", "key", "syntax", "name", "encoding"],
)
def test_a_broken_file_is_named_with_its_fault(home, content, cause):
    write_own(home, content)
    with pytest.raises(ChatbotError, match=rf"own\.toml is broken: .*{cause}"):
        Cast()
