import pages
import pytest

from tieout.answering.question_terms import Convention
from tieout.errors import InputError
from tieout.evaluation.benchmark_pages import load_conversations
from tieout.evaluation.gold import gold_program
from tieout.evaluation.official import equivalent, literal_program, official_result, tokens
from tieout.evaluation.predict import Prediction
from tieout.evaluation.program_scores import judge, summarise

TABLE = (
    ("", "2011", "2010"),
    ("margin", "34% ( 34 % )", "30% ( 30 % )"),
    ("rent", "$ -12 ( 12 )", "8"),
)


def conversation(tmp_path, program, answer=None):
    record = pages.page(0) | {"table": TABLE}
    record["qa"] = {"question": "how much?", "program": program, "exe_ans": answer}
    return load_conversations(pages.write(tmp_path / "a.json", [record]), Convention.FINQA)[0]


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("divide(1, const_3)", 0.33333),
        ("subtract(34%, 30%)", 0.04),
        ("table_sum(rent, none)", -4),
        ("table_max(margin, none)", 0.34),
        ("greater(2, 1)", "yes"),
        ("7.5", 7.5),
        ("add($5, 1)", None),
        ("table_sum(wages, none)", None),
    ],
)
def test_programs_run_by_the_official_rules(text, result):
    assert official_result(text, TABLE) == result


@pytest.mark.parametrize(
    ("predicted", "gold", "expected"),
    [
        ("add(2, 1), add(3, #0)", "add(1, 2), add(#0, 3)", True),
        ("divide(5, 9), divide(7, 9), subtract(#0, #1)", "subtract(5, 7), divide(#0, 9)", True),
        ("subtract(2, 1)", "subtract(1, 2)", False),
        ("multiply(2, 2)", "add(2, 2)", False),
        ("divide(5, 100)", "divide(5, const_100)", False),
        ("greater(1, 2)", "greater(2, 1)", False),
        ("table_max(rent, none)", "table_min(rent, none)", False),
    ],
)
def test_equivalence_is_mathematical(predicted, gold, expected):
    assert equivalent(literal_program(predicted, TABLE), literal_program(gold, TABLE)) is expected


@pytest.mark.parametrize(
    ("program", "listed"),
    [
        ("subtract(34%, 30%)", ["subtract(", "34%", "30%", ")", "EOF"]),
        ("subtract(34, 30)", ["subtract(", "34", "30", ")", "EOF"]),
        ("divide(12, -12)", ["divide(", "12", "-12", ")", "EOF"]),
        ("table_average(rent, none)", ["table_average(", "rent", "none", ")", "EOF"]),
        ("8", ["8", "EOF"]),
    ],
)
def test_a_gold_program_points_at_facts_and_is_written_back_unchanged(tmp_path, program, listed):
    page = conversation(tmp_path, program)
    placed = gold_program(page, page.turns[0])
    assert placed.facts
    assert tokens(placed, page.table) == listed


def test_a_miss_is_put_down_to_operands_or_operations(tmp_path):
    page = conversation(tmp_path, "subtract(8, -12)", 20.0)
    guesses = [("subtract(", "8", "-12"), ("subtract(", "8", "34"), ("add(", "8", "-12")]
    summary = summarise(
        [judge(Prediction(page, page.turns[0], None, [*guess, ")", "EOF"])) for guess in guesses]
    )
    assert (summary["execution"], summary["program"], summary["jaccard"]) == (33.33, 33.33, 77.78)
    assert summary["wrong"] == {"operands": 1, "operations": 1}
    assert list(summary["by_source"]) == ["table"]


def test_a_file_in_another_schema_is_named(tmp_path):
    with pytest.raises(InputError, match="not in the ConvFinQA schema"):
        load_conversations(pages.write(tmp_path / "a.json", pages.finqa(1)), Convention.CONVFINQA)
