"""Scores that more than one recipe reports."""

from collections.abc import Sequence

from sklearn.metrics import f1_score


def f1_scores(truth: Sequence[object], predicted: Sequence[object]) -> dict[str, float]:
    return {
        "items": len(truth),
        "macro F1": f1_score(truth, predicted, average="macro"),
        "weighted F1": f1_score(truth, predicted, average="weighted"),
    }
