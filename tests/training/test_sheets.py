import os

import pytest

from chatbot.errors import ChatbotError
from chatbot.training import sheets
from chatbot.training.recipes import judged
from chatbot.training.run import Run


def judge(task, item):
    """Knows our replies by the word "good", and their speaker by the last word."""
    return {
        "quality": "111 Joy" if "good" in item else "001 neutral",
        "persona": item.split()[-1].replace("_", ""),
        "preference": "A" if "A: good" in item else "B",
        "words": int("good" in item),
    }[task]


@pytest.fixture
def folder(tmp_path):
    ours = [sheets.Turn("Joey", f"message\n{index}", "gloss", "good, ask Ross. Jo_ey", "joy") for index in range(10)]
    rival = [turn._replace(reply="bad") for turn in ours]
    tasks = {
        "quality": sheets.quality(ours, ours[:3], rival),
        "persona": sheets.persona(ours),
        "preference": sheets.preference(ours, rival),
        "words": [("joy: good", "joy"), ("joy: door", "joy"), ("fear: door", "fear")],
    }
    for task, items in tasks.items():
        sheets.write(tmp_path / "judging/test", task, "en", items)
    for sheet in list((tmp_path / "judging/test").glob("*.txt")):
        items = [line.split("\t") for line in sheet.read_text(encoding="utf-8").splitlines()[1:]]
        answers = [f"{number}. {judge(sheet.stem[:-3], item)} " for number, item in items]
        sheet.with_suffix(".answers.txt").write_text("\r\n\r\n".join(["My answers", *answers]), encoding="utf-8-sig")
    return tmp_path / "judging/test"


def test_answers_find_their_way_back_through_the_shuffle(folder):
    table = judged.evaluate(Run(folder, folder.parents[1]))
    rows = [
        "quality, en: ours, sense",
        "quality, en: rival, sense",
        "persona, en: all",
        "preference, en: all",
        "words, en: joy",
    ]
    assert [table[row]["share"] for row in rows] == [1, 0, 1, 1, 0.5]
    assert table["quality, en: forced, emotion"]["macro F1"] == 1


def test_a_sheet_hides_names_and_takes_both_sides(folder):
    assert "Ross" not in (folder / "persona-en.txt").read_text(encoding="utf-8").split("\n", 1)[1]
    assert {key for key, _ in sheets.read(folder, "preference", "en")} == {"a", "b"}


def test_answers_to_an_earlier_sheet_are_refused(folder):
    os.utime(folder / "preference-en.answers.txt", (0, 0))
    with pytest.raises(ChatbotError, match="older than its sheet"):
        sheets.read(folder, "preference", "en")


def test_a_missing_or_malformed_answer_is_named(folder):
    (folder / "preference-en.answers.txt").write_text("1 A\n2 maybe\n3 B", encoding="utf-8")
    with pytest.raises(ChatbotError, match="item 2"):
        sheets.read(folder, "preference", "en")
