import pytest

from tieout.evaluation.label_scores import ClassScore, score_labels


def test_macro_f1_counts_a_missed_rare_class_as_much_as_a_common_one():
    scores = score_labels(["support", "attack"], ["support"] * 3 + ["attack"], ["support"] * 4)
    assert scores.micro_f1 == 75
    assert scores.macro_f1 == pytest.approx((600 / 7 + 0) / 2)
    assert scores.classes["attack"] == ClassScore(0, 0, 0, support=1)


def test_naming_no_label_is_wrong():
    scores = score_labels(["claim"], ["claim", "claim"], ["claim", None])
    assert (scores.micro_f1, scores.classes["claim"].recall) == (50, 50)
