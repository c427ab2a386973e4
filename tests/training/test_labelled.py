import json

import pytest
from harbour import annual_report

from tieout.evaluation.question_scores import load_labels, with_reports
from tieout.program.execute import execute
from tieout.program.language import Figure
from tieout.training.answerer.labelled import labelled_examples

REPORT = annual_report()


@pytest.fixture
def convert(tmp_path):
    def converted(*rows):
        path = tmp_path / "questions.jsonl"
        lines = (json.dumps({"id": str(n), "file": "f"} | row) for n, row in enumerate(rows))
        path.write_text("\n".join(lines))
        return list(labelled_examples(with_reports(load_labels(path), lambda _: REPORT)))

    return converted


def row(question, answer, formula, *evidence, unit="money", **more):
    cited = [dict(zip(("row", "column", "printed"), e.split("|"), strict=True)) for e in evidence]
    fields = {"question": question, "answer": answer, "formula": formula, "unit": unit}
    return fields | {"evidence": cited} | more


def operators(example):
    return [step.operator for step in example.program.steps]


def test_scale_factors_are_dropped(convert):
    (example,) = convert(row("sales", 1.2e9, "1200*1e6", "Net sales|2024|1,200"))
    assert operators(example) == ["lookup"]
    assert execute(example.program) == 1.2e9


def test_the_cited_row_decides_between_equal_digits(convert):
    (example,) = convert(row("R&D", 7e7, "70*1e6", "Research and development|2024|70"))
    assert example.program.facts[0].label == "Research and development"


def test_the_size_of_an_outflow_is_a_bare_figure(convert):
    cited = "Net cash provided by operating activities|2024|210", "Purchases of property|2024|(70)"
    (example,) = convert(row("FCF", 1.4e8, "(210-70)*1e6", *cited))
    figures = [each for each in example.program.operands() if isinstance(each, Figure)]
    assert [(each.fact.number, each.bare) for each in figures] == [(210, False), (-70, True)]


def test_growth_takes_one_form_however_it_was_written(convert):
    cited = "Net sales|2024|1,200", "Net sales|2023|1,000"
    (example,) = convert(row("growth", 0.2, "1200/1000-1", *cited, unit="fraction"))
    assert operators(example) == ["subtract", "divide"]


def test_a_number_in_the_question_is_pointed_at(convert):
    question = "Tax on operating income at 21%"
    (example,) = convert(row(question, 3.78e7, "180*0.21*1e6", "Operating income|2024|180"))
    assert [each.fact.id[0] for each in example.program.operands()] == ["t", "q"]


def test_a_formula_that_the_facts_do_not_bear_out_is_left_out(convert):
    wrong_scale = row("sales", 1.2e6, "1200*1e3", "Net sales|2024|1,200")
    unprinted = row("backlog", 9.87e8, "987*1e6", "Backlog|2024|987")
    assert convert(wrong_scale, unprinted) == []


def test_a_follow_up_without_an_answer_keeps_the_earlier_program(convert):
    first, second = convert(
        row("sales", 1.2e9, "1200*1e6", "Net sales|2024|1,200"),
        row("and 2019?", None, None, history=["sales"]),
    )
    assert second.program is None
    assert second.earlier == (first.program,)
