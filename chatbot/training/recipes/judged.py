"""Scores the judges' answers to the sheets that `evaluate replies` and `evaluate vocab` wrote."""

from collections.abc import Sequence

from scipy.stats import binomtest

from chatbot.errors import ChatbotError
from chatbot.text import LANGUAGES
from chatbot.training import sheets
from chatbot.training.metrics import f1_scores
from chatbot.training.report import Table
from chatbot.training.run import Run

QUALITIES = ("sense", "specific", "grammatical")


def share(outcomes: Sequence[bool]) -> dict[str, float]:
    """With its 95% Wilson interval."""
    if not outcomes:
        return {"items": 0}
    low, high = binomtest(sum(outcomes), len(outcomes)).proportion_ci(method="wilson")
    return {"items": len(outcomes), "share": sum(outcomes) / len(outcomes), "from": low, "to": high}


def quality(answered: list[tuple[str, str]]) -> Table:
    forced = [(key, answer) for key, answer in answered if key not in ("ours", "rival")]
    groups = {name: [answer for key, answer in answered if key == name] for name in ("ours", "rival")}
    table = {
        f"{name}, {aspect}": share([answer[place] == "1" for answer in answers])
        for name, answers in (groups | {"forced": [answer for _, answer in forced]}).items()
        for place, aspect in enumerate(QUALITIES)
    }
    named = ["".join(filter(str.isalpha, answer)) for _, answer in forced]
    return table | {"forced, emotion": f1_scores([key for key, _ in forced], named)}


def scored(task: str, answered: list[tuple[str, str]]) -> Table:
    if task == "quality":
        return quality(answered)
    if task in ("persona", "preference"):
        return {"all": share([key == answer for key, answer in answered if answer != "tie"])}
    groups = sorted({key for key, _ in answered})
    return {group: share([answer == "1" for key, answer in answered if key == group]) for group in groups}


def evaluate(run: Run) -> Table:
    table = {
        f"{task}, {language}: {row}": figures
        for task in sheets.TASKS
        for language in LANGUAGES
        if sheets.answers_file(run.judging, task, language).exists()
        for row, figures in scored(task, sheets.read(run.judging, task, language)).items()
    }
    if not table:
        raise ChatbotError(f"There are no answers in {run.judging}; those to NAME.txt go in NAME.answers.txt.")
    return table
