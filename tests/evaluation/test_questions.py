import json
from dataclasses import replace

import pytest

from tieout.answering.question import Question
from tieout.errors import InputError
from tieout.evaluation.question_scores import Cited, Label, load_labels, with_reports

LABEL = Label("1", "a.html", Question("capex?"), 1000.0, "money")


@pytest.mark.parametrize(
    ("changes", "value", "is_right"),
    [
        ({}, 1000.9, True),
        ({}, 1002.0, False),
        ({}, -1000.0, False),
        ({"either_sign": True}, -1000.0, True),
        ({"answer": 0.3835, "unit": "fraction"}, 0.384, True),
        ({"answer": 0.3835, "unit": "fraction"}, 0.38, False),
        ({"answer": "yes"}, True, True),
        ({"answer": 1.0}, True, False),
        ({"answer": None}, None, True),
        ({"answer": None}, 0.0, False),
    ],
)
def test_an_answer_is_right_within_the_tolerance_of_its_unit(changes, value, is_right):
    assert replace(LABEL, **changes).accepts(value) is is_right


def test_labels_keep_their_history_and_evidence(tmp_path):
    row = {"id": "1", "file": "a.html", "question": "and 2023?", "history": ["capex"], "answer": 7}
    path = tmp_path / "labels.jsonl"
    path.write_text(json.dumps(row | {"evidence": [{"printed": "7", "row": None}]}) + "\n\n")
    [label] = load_labels(path)
    assert (label.question, label.evidence) == (Question("and 2023?", ("capex",)), (Cited("7"),))


def test_a_file_in_another_schema_is_refused(tmp_path):
    path = tmp_path / "labels.jsonl"
    path.write_text('{"question": "capex?"}')
    with pytest.raises(InputError, match="id, file, question and answer"):
        load_labels(path)


def test_each_report_is_read_once():
    files = []
    labels = [LABEL, replace(LABEL, file="b.html"), LABEL]
    assert len(list(with_reports(labels, files.append))) == 3
    assert files == ["a.html", "b.html"]
