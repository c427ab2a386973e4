from dataclasses import replace

import pytest
from fronts import fact_id
from harbour import annual_report, quarterly_report

from tieout import Answer, Document
from tieout.answering.question import Question
from tieout.assistant.audited_answer import audited_answer
from tieout.assistant.periods_audit import check_periods
from tieout.program.execute import ProgramError
from tieout.program.fact_ids import FactIds
from tieout.program.language import Call, Figure, flatten
from tieout.questions.query import Phrase, Query

YEAR, QUARTER = Document(annual_report()), Document(quarterly_report())
PRINTED = {
    YEAR: {"sales": "1,200", "prior": "1,000", "first": "800", "net": "130", "baltic": "300"},
    QUARTER: {"sales": "210", "half": "400", "net": "28", "half_net": "51"},
}


def audited(question, *programs, document=YEAR, history=(), shape="number", **options):
    ids = {name: fact_id(document, printed) for name, printed in PRINTED[document].items()}
    parsed = [FactIds(document.facts).parse(each.format(**ids)) for each in programs]
    query = Query(Phrase(), shape=shape, currency=options.pop("currency", None))
    declined = Answer(Question(question, history), None, 0.4, reason="Unsure.", query=query)
    options = {"shown": set(ids.values()), "is_multiple": False, "model": "tutor"} | options
    return audited_answer(declined, parsed, financials=document.financials, **options)


@pytest.mark.parametrize(
    ("question", "program", "text"),
    [
        ("Growth?", "subtract(divide({sales}, {prior}), 1)", "20%"),
        ("Growth?", "multiply(divide(subtract({sales}, {prior}), {prior}), 100)", "20%"),
        ("CAGR since 2022?", "subtract(exp(divide({sales}, {first}), divide(1, 2)), 1)", "22.5%"),
        ("Mean of FY23 and FY24?", "divide(add({sales}, {prior}), 2)", "USD 1,100 million"),
        ("Sales in billions?", "divide({sales}, 1000)", "USD 1,200 million"),
        ("Profit less a 25% levy?", "multiply({net}, subtract(1, 0.25))", "USD 97.5 million"),
        ("Sales above $1.1 billion?", "greater({sales}, 1100000000)", "yes"),
    ],
)
def test_facts_named_constants_and_the_questions_numbers_are_allowed(question, program, text):
    answer = audited(question, program)
    assert (answer.text, answer.assistant, answer.reason) == (text, "tutor", None)


@pytest.mark.parametrize(
    "program",
    [
        "1200",
        "const_4",
        "multiply({sales}, 0.37)",
        "add({sales}, 1)",
        "multiply({sales}, 0)",
        "multiply({sales}, multiply(4, 365))",
        "multiply({sales}, divide(1, 7))",
        "multiply(divide({sales}, {sales}), 365)",
        "divide(multiply(subtract({sales}, {prior}), 100), {prior})",
        "multiply(" * 9 + "{sales}" + ", 2)" * 9,
    ],
)
def test_the_assistant_cannot_supply_a_digit(program):
    with pytest.raises(ProgramError):
        audited("Sales?", program)


@pytest.mark.parametrize(
    ("question", "program", "document", "cause"),
    [
        ("Sales in 2019?", "{sales}", YEAR, "is for FY2019"),
        ("Sales?", "{prior}", YEAR, "the report's period"),
        ("Sales in Q4 2024?", "{sales}", YEAR, "not Q4 FY2024"),
        ("Margin?", "divide({net}, {half})", QUARTER, "mixes the 3 months"),
        ("Costs?", "subtract({half}, {net})", QUARTER, "mixes the 6 months"),
        ("Sales?", "add({sales}, divide({net}, {sales}))", YEAR, "combines money with"),
    ],
)
def test_other_periods_and_unlike_things_are_refused(question, program, document, cause):
    with pytest.raises(ProgramError, match=cause):
        audited(question, program, document=document)


def test_a_quarter_may_be_derived_from_the_half_year():
    assert audited("Q1 2024 sales?", "subtract({half}, {sales})", document=QUARTER).value == 190e6


def test_a_follow_up_may_be_about_the_earlier_questions_period():
    assert audited("and before that?", "{first}", history=("Sales in 2023?",)).value == 800e6


def test_an_answer_in_another_currency_than_was_asked_is_refused():
    with pytest.raises(ProgramError, match="EUR was asked"):
        audited("Sales in euros?", "{sales}", currency="EUR")


def test_a_guessed_id_is_refused():
    with pytest.raises(ProgramError, match="no search has shown"):
        audited("Sales?", "{sales}", shown=set())


def test_the_reading_and_the_names_come_from_the_facts():
    ratio = audited("Sales over profit?", "divide({sales}, {net})", is_multiple=True)
    assert (ratio.text, ratio.reading) == ("9.23x", "[Net sales, FY2024] / [Net income, FY2024]")
    assert [
        item.name for item in audited("Trend?", "{prior}", "{sales}", shape="series").items
    ] == [
        "FY2023",
        "FY2024",
    ]
    shares = audited(
        "Shares?", "divide({baltic}, {sales})", "divide({net}, {sales})", shape="several"
    )
    assert shares.text == "Baltic: 25%; Net income: 10.8%"


def test_a_list_answers_only_a_question_that_asks_for_one():
    with pytest.raises(ProgramError, match="one value"):
        audited("Sales?", "{sales}", "{baltic}")
    with pytest.raises(ProgramError, match="for each value"):
        audited("Sales by region?", "{sales}", shape="breakdown")


def test_the_winner_of_a_ranking_is_found_by_tieout():
    best = audited("Best year?", "{prior}", "{sales}", "{first}", shape="ranking")
    assert (best.name, best.value) == ("FY2024", 1200e6)
    assert [item.name for item in best.items] == ["FY2024", "FY2023", "FY2022"]


def test_an_adjusted_figure_is_not_compared_with_an_earlier_reported_one():
    now, before = FactIds(YEAR.facts).parse("subtract(t0r1c1, t0r1c2)").facts
    change = flatten(Call("subtract", (Figure(replace(now, basis="adjusted")), Figure(before))))
    with pytest.raises(ProgramError, match="adjusted with reported"):
        check_periods([change], Question("Change in sales?"), YEAR.report)
