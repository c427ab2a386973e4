import re
from random import Random

import pytest
from harbour import annual_report, quarterly_report
from hypothesis import given, settings
from hypothesis import strategies as st

from tieout.financials import Financials
from tieout.program.execute import execute
from tieout.program.grammar import CONSTANTS, MAX_STEPS
from tieout.program.language import Constant, Figure
from tieout.text.glossary import Glossary
from tieout.text.period_parser import periods_in
from tieout.training.generated import generate
from tieout.training.generated.askable_metrics import Metrics
from tieout.training.generated.askables import Book
from tieout.training.generated.meanings import Ask, program_of
from tieout.training.generated.quarter_spans import Span, Speller, span_of

GLOSSARY = Glossary.load()
ANNUAL, QUARTERLY = annual_report(), quarterly_report()
FY22, FY23, FY24 = (Span(4 * year + 3, 12) for year in (2022, 2023, 2024))


def book_of(report):
    own = span_of(report.period, report.calendar)
    return Book(Financials(report, GLOSSARY), own, Random(0))


def measure(report, key, part=""):
    return Metrics(book_of(report), Random(0)).get(key, part)


def answer(*ask, **more):
    program = program_of(Ask(*ask, **more))
    return program and execute(program)


@pytest.fixture(scope="module")
def examples():
    return list(generate([ANNUAL, QUARTERLY], GLOSSARY, 600, seed=1))


def test_the_seed_settles_the_questions():
    def questions(seed):
        return [each.question for each in generate([ANNUAL], GLOSSARY, 30, seed)]

    assert questions(1) == questions(1) != questions(2)


def test_examples_come_report_by_report(examples):
    assert [each.report for each in examples] == [ANNUAL] * 600 + [QUARTERLY] * 600


def test_programs_fit_the_grammar_and_read_their_own_report(examples):
    for each in examples:
        if each.program:
            operands = list(each.program.operands())
            assert len(each.program.steps) <= MAX_STEPS
            assert all(o.value in CONSTANTS for o in operands if isinstance(o, Constant))
            assert all(o.fact in each.report.facts for o in operands if isinstance(o, Figure))


def test_questions_hold_no_trace_of_their_templates(examples):
    assert not [e.question.text for e in examples if re.search(r"[\[\]{}|~]|  ", e.question.text)]


def test_some_questions_follow_up_and_some_have_no_answer(examples):
    assert 0.08 < sum(bool(e.question.history) for e in examples) / len(examples) < 0.25
    assert 0.08 < sum(e.program is None for e in examples) / len(examples) < 0.22
    assert all(len(e.earlier) == len(e.question.history) for e in examples)


def test_a_bare_other_is_never_asked_about(examples):
    labels = {fact.label for e in examples if e.program for fact in e.program.facts}
    assert not [label for label in labels if label.endswith("Other")]


def test_a_region_of_another_report_has_no_answer(examples):
    asked = [e for e in examples if e.report is ANNUAL and "patagonia" in e.question.text.lower()]
    assert asked
    assert all(each.program is None for each in asked)


def test_a_label_that_two_tables_share_is_asked_with_its_heading():
    book = book_of(ANNUAL)
    lines = [line for line in book.ledger.lines if line.leaf == "Service cost"]
    for line, heading in zip(lines, ("pension", "retiree"), strict=True):
        assert all(heading in name.lower() for name in book.measure(line).names)


def test_growth_is_the_change_over_the_earlier_figure():
    assert answer("growth", measure(ANNUAL, "revenue"), FY24, FY23) == pytest.approx(0.2)


def test_cagr_counts_the_years_between_its_ends():
    assert answer("cagr", measure(ANNUAL, "revenue"), FY24, FY22) == pytest.approx(1.5**0.5 - 1)


def test_growth_from_a_loss_is_not_asked():
    income = measure(ANNUAL, "net_income")
    assert answer("growth", income, FY23, FY22) is None
    assert answer("change", income, FY23, FY22) == 95e6


def test_an_outflow_enters_a_calculation_by_its_size():
    assert answer("value", measure(ANNUAL, "capex"), FY24) == -70e6
    assert answer("value", measure(ANNUAL, "free_cash_flow"), FY24) == 140e6


def test_a_region_is_a_share_of_the_whole():
    region, whole = measure(ANNUAL, "revenue", "Baltic"), measure(ANNUAL, "revenue")
    assert answer("mix", region, FY24, other=whole) == pytest.approx(0.25)


def test_a_quarter_is_derived_from_the_year_to_date():
    revenue = measure(QUARTERLY, "revenue")
    assert answer("derived", revenue, Span(4 * 2024, 3)) == 190e6
    assert answer("derived", revenue, Span(4 * 2024 + 2, 3)) is None


@settings(max_examples=200)
@given(st.integers(4 * 2019, 4 * 2024 + 1), st.sampled_from([3, 6, 9, 12]), st.integers(0, 999))
def test_the_period_parser_reads_a_span_as_it_was_meant(end, months, seed):
    span, calendar = Span(end, months), QUARTERLY.calendar
    if span.kind:
        speller = Speller(QUARTERLY, span_of(QUARTERLY.period, calendar), Random(seed))
        found = periods_in(speller.say(span).when, calendar, QUARTERLY.period, first_question=True)
        assert [span_of(period, calendar) for period in found] == [span]
