import json
import shutil
from pathlib import Path

import pytest

pytest.importorskip("lightgbm")

import tieout
from tieout.checking.checker import Checker
from tieout.checking.judge import Judge
from tieout.readers.transcript import parse_transcript
from tieout.training.checker.train_checker import CheckerRecipe, train_checker

REPORT = Path(__file__).parents[2] / "examples" / "larkspur-10k.html"
CALL = "Total revenue was $412.6 million. We serve 300 towns."
RECIPE = CheckerRecipe(passages=60, rounds=40, min_leaf=5, feature_share=0.5)


@pytest.fixture
def data(tmp_path):
    (tmp_path / "calls").mkdir()
    (tmp_path / "calls" / "call.txt").write_text(CALL)
    shutil.copy(REPORT, tmp_path / "report.html")
    pair = {"call": "calls/call.txt", "report": "report.html"}
    (tmp_path / "calls" / "pairs.jsonl").write_text(json.dumps(pair))
    source = {"prose": False, "kind": "level", "value": 412.6e6}
    label = {"call": "calls/call.txt", "start": 18, "end": 32, "sources": [source]}
    (tmp_path / "labels.jsonl").write_text(json.dumps(label))
    return tmp_path


def test_a_trained_checker_tells_a_true_figure_from_a_slip(data):
    folder = train_checker(data / "labels.jsonl", data, [], data / "model", RECIPE, print)
    checker = Checker(tieout.open(REPORT).financials, Judge.load(folder))
    text = parse_transcript("Net income was $41.6 million. Gross profit was $118.5 million.", "n")
    assert [each.verdict for each in checker.check(text).statements] == ["agrees", "disagrees"]


def test_labels_of_other_calls_are_refused(data):
    (data / "labels.jsonl").write_text('{"call": "calls/other.txt", "end": 5}')
    with pytest.raises(tieout.InputError, match="Check --data"):
        train_checker(data / "labels.jsonl", data, [], data / "model", RECIPE, print)
