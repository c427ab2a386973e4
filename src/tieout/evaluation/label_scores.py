"""Precision, recall and F1 of a classifier, in percent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ClassScore:
    precision: float
    recall: float
    f1: float
    support: int


@dataclass(frozen=True, slots=True)
class LabelScores:
    micro_f1: float
    macro_f1: float
    classes: dict[str, ClassScore]


def class_score(hits: int, predicted: int, expected: int) -> ClassScore:
    return ClassScore(
        precision=100 * hits / max(1, predicted),
        recall=100 * hits / max(1, expected),
        f1=200 * hits / max(1, predicted + expected),
        support=expected,
    )


def score_labels(
    labels: Sequence[str], expected: Sequence[str], predicted: Sequence[str | None]
) -> LabelScores:
    """A prediction of None is wrong, so micro-F1 is always the share that is right."""
    hits = [gold for gold, guess in zip(expected, predicted, strict=True) if gold == guess]
    classes = {
        label: class_score(hits.count(label), predicted.count(label), expected.count(label))
        for label in labels
    }
    macro = sum(score.f1 for score in classes.values()) / len(classes)
    return LabelScores(100 * len(hits) / max(1, len(expected)), macro, classes)


def class_table(classes: Mapping[str, ClassScore]) -> str:
    rows = [
        f"{label:12} {score.precision:9.2f} {score.recall:7.2f} {score.f1:7.2f} {score.support:6}"
        for label, score in classes.items()
    ]
    return "\n".join([f"{'':12} precision  recall      F1   rows", *rows])
