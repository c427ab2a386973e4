import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tieout
from tieout.modelfolder import SHIPPED

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def report():
    return tieout.open(EXAMPLES / "larkspur-10k.html")


def test_a_follow_up_takes_the_last_answer_or_the_earlier_questions(report):
    first = report.ask("Services revenue in FY24")
    assert (first.value, first.currency, first.text) == (94_200e3, "USD", "USD 94,200 thousand")
    by_answer = report.ask("and in FY23?", after=first)
    assert by_answer.value == 78_650e3
    assert report.ask("and in FY23?", after=["Services revenue in FY24"]) == by_answer


def test_a_number_in_prose_can_be_the_answer(report):
    answer = report.ask("How many employees does the company have?")
    assert (answer.value, answer.operands[0].location.table) == (1840, None)


@pytest.mark.parametrize(
    "question",
    ["Revenue in Brazil", "Net income in 2015", "Q3 2024 revenue", "What is the weather?"],
)
def test_what_the_report_lacks_is_declined_with_a_reason(report, question):
    answer = report.ask(question)
    assert (answer.value, answer.operands) == (None, ())
    assert answer.reason


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("Net income in 2024 in euros", "does not convert"),
        ("revenue in £", "does not convert"),
        ("服务 revenue", "not English"),
        ("Net income not in 2024", "leaves out"),
        ("Revenue CAGR 2024 to 2024", "with itself"),
    ],
)
def test_no_part_of_a_question_is_silently_ignored(report, question, cause):
    assert cause in report.ask(question).reason


@pytest.mark.parametrize("question", ["How many products were sold?", "Revenue per unit"])
def test_a_total_in_money_is_not_a_count_or_a_rate(report, question):
    assert report.ask(question).value is None


def test_not_from_leaves_a_part_out(report):
    assert report.ask("Revenue not from services").value == 318_400e3
    assert report.ask("Change in revenue, in dollars").value == 42_200e3


@pytest.mark.parametrize("remark", ["thanks", "???"])
def test_a_remark_does_not_repeat_the_last_answer(report, remark):
    assert report.ask(remark, after=["Net income in 2024?"]).value is None


@pytest.mark.parametrize("damaged", ["encoder.onnx", "tokenizer.json", "chooser.onnx"])
def test_a_damaged_model_is_named(tmp_path, damaged):
    folder = shutil.copytree(SHIPPED / "answerer", tmp_path / "model")
    (folder / damaged).write_bytes((folder / damaged).read_bytes()[:999])
    with pytest.raises(tieout.InputError, match="damaged file"):
        tieout.open(EXAMPLES / "larkspur-income.csv", model=folder).ask("revenue")


@pytest.mark.parametrize("question", ["", "  ", "revenue " * 200])
def test_an_empty_or_endless_question_is_refused(report, question):
    with pytest.raises(tieout.InputError, match="question"):
        report.ask(question)


def test_a_program_over_fact_ids_is_calculated(report):
    new, old = report.ask("Services revenue growth in FY24?").operands
    assert report.calculate(f"subtract({new.id}, {old.id})").text == "USD 15,550 thousand"
    assert report.calculate(f"table_max({old.id}, none)").value == new.value
    with pytest.raises(tieout.InputError, match="not the id of a fact"):
        report.calculate("add(t999r1c1, 1)")


def test_a_folder_that_is_no_model_is_named(tmp_path):
    with pytest.raises(tieout.InputError, match=r"no config\.json"):
        tieout.open(EXAMPLES / "larkspur-income.csv", model=tmp_path).ask("revenue")
    (tmp_path / "config.json").write_text(json.dumps({"kind": "answerer", "format_version": 99}))
    with pytest.raises(tieout.InputError, match="Upgrade tieout"):
        tieout.open(EXAMPLES / "larkspur-income.csv", model=tmp_path).ask("revenue")


_WORDS = "revenue services growth margin FY24 2023 Q4 vs of % / ( ) ? 0 12.5% $3bn and [SEP] é 9999"


@settings(max_examples=60)
@given(st.lists(st.sampled_from(_WORDS.split()), min_size=1, max_size=9).map(" ".join))
def test_any_question_gets_a_traced_answer_or_a_reason(report, question):
    answer = report.ask(question)
    if answer.value is None:
        assert answer.reason
    else:
        assert answer.operands
        assert set(answer.operands) <= set(report.facts)
        expected = {"yes": True, "no": False}.get(answer.value, answer.value)
        assert eval(answer.formula) == pytest.approx(expected)
