import csv
import shutil

import pytest
from fronts import ANNUAL, fact_id, formulas, recalculated, sheet
from hypothesis import example, given, settings
from hypothesis import strategies as st

import tieout
from tieout.answering.answer import Answer
from tieout.answering.question import Question
from tieout.checking.results import Check, Statement
from tieout.export.answer_entries import answer_entries, check_entries
from tieout.export.answer_grids import AnswerGrid, GridCell
from tieout.export.answer_workbook import workbook_bytes
from tieout.export.safe_csv import csv_bytes
from tieout.text.characters import plain

PROGRAMS = [
    "{now}",
    "divide(subtract({now}, {before}), {before})",
    "subtract(exp(divide({now}, {before}), divide(1, 2)), 1)",
    "exp(-2, divide({now}, {now}))",
    "subtract({now}, subtract({before}, -5))",
    "greater({now}, {before})",
    "greater({before}, {now})",
    "table_average({now})",
    "subtract(table_max({now}), table_min({now}))",
]


@pytest.fixture(scope="module")
def document():
    return tieout.open(ANNUAL)


@pytest.fixture(scope="module")
def answers(document):
    ids = {"now": fact_id(document, "94,200"), "before": fact_id(document, "78,650")}
    return [document.calculate(program.format(**ids)) for program in PROGRAMS]


def test_each_answer_is_a_formula_over_sourced_operands_with_its_value_stored(document, answers):
    content = workbook_bytes(answer_entries(answers, document.report))
    assert formulas(content)[:2] == ["Operands!A2", "(Operands!A2-Operands!A3)/Operands!A3"]
    stored = [line["Answer"] for line in sheet(content, "Answers")]
    assert stored == pytest.approx([answer.value for answer in answers])
    first, *others = sheet(content, "Operands")
    assert len(others) == 2
    assert (first["Value"], first["Printed"]) == (94_200_000, "94,200")
    assert (first["Period"], first["Printed in"]) == ("year to 31 Dec 2024", "USD thousands")


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_recalculates_the_same_answers(document, answers, tmp_path):
    grid = AnswerGrid(
        ["Company"], PROGRAMS, [(["Larkspur"], [[GridCell(at)] for at in range(len(answers))])]
    )
    content = workbook_bytes(answer_entries(answers, document.report), grid)
    (line,) = sheet(recalculated(content, tmp_path), "Grid")
    assert list(line.values())[1:] == pytest.approx([a.value for a in answers])


def test_a_check_puts_the_stated_figure_beside_the_live_one(document, answers):
    absent = Answer(Question("renewals"), None, 0.0, reason="Not in the report.")
    statements = (
        Statement(0, 8, "grew 20%", (5, 8), "CFO", 0.2, "fraction", "agrees", answers[1]),
        Statement(9, 17, "kept 93%", (5, 8), "CFO", 0.93, "fraction", "not_found", absent),
    )
    content = workbook_bytes(check_entries(Check("call.txt", statements), document.report))
    found, missing = sheet(content, "Answers")
    assert (found["Stated"], found["Answer"]) == pytest.approx((0.2, answers[1].value))
    assert (missing["Answer"], missing["Note"]) == ("no answer", "Not in the report.")
    assert len(formulas(content)) == 1


@settings(max_examples=20)
@given(st.text(min_size=1).filter(lambda text: plain(text).strip().isprintable()))
@example("=1+1")
@example("{=SUM(1,2)}")
@example("\t@SUM(1)")
@example("-2+3")
@example("<r><t>a & b</r>")
def test_text_stays_text_in_xlsx_and_csv(document, text):
    declined = Answer(Question(text), None, 0.0, reason=text)
    content = workbook_bytes(answer_entries([declined], document.report))
    assert formulas(content) == []
    assert sheet(content, "Answers")[0]["Question"].strip() == plain(text).strip()
    ((field, number),) = csv.reader([csv_bytes([[text, -1.5]]).decode("utf-8-sig")])
    assert not field.startswith(("=", "+", "-", "@", "\t"))
    assert number == "-1.5"
