import pytest
from figures import program
from marlow import ANNUAL, YEARS, report, table

from tieout.answering.audit import Audit
from tieout.answering.matching.line_index import NEAR, OWN
from tieout.answering.model import Answerer, Model
from tieout.answering.objections import objection
from tieout.answering.question import Proposal
from tieout.questions.query import Phrase, Query
from tieout.text.glossary import Glossary

GLOSSARY = Glossary.load()
MODEL = Model.load()
YEARLY = Answerer(ANNUAL, MODEL, GLOSSARY)
DIGITS = {"sales": 1452, "old_sales": 1320, "marine": 525, "cfo": 241, "capex": -91}
FACTS = {name: next(f for f in ANNUAL.facts if f.number == n) for name, n in DIGITS.items()}


def audit(question, text, answerer=YEARLY, facts=FACTS):
    calculation = Proposal(program(text, **facts), 0)
    attempt = answerer.single.formulas.propose(answerer.describer.readings(question))
    return Audit(attempt, [calculation], answerer.describer).of(calculation)


def is_refused(question, text, answerer=YEARLY, facts=FACTS):
    query = answerer.describer.readings(question)[0].query
    return bool(objection(query, program(text, **facts), audit(question, text, answerer, facts)))


def test_the_groups_figure_leaves_a_segment_unaccounted_for():
    assert audit("Marine revenue", "sales")["weakest_need"] < NEAR
    assert audit("Marine revenue", "marine")["weakest_need"] > OWN


def test_a_metric_is_accounted_for_by_all_its_ingredients():
    assert audit("FCF", "add(cfo, capex)")["weakest_need"] > OWN
    assert audit("FCF", "capex")["weakest_need"] < NEAR


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        ("revenue growth", "divide(subtract(sales, old_sales), old_sales)", "sales"),
        ("revenue in 2023", "old_sales", "sales"),
        ("dividends plus capex", "add(cfo, capex)", "capex"),
        ("Marine as a % of revenue", "divide(marine, sales)", "marine"),
    ],
)
def test_a_program_of_another_shape_is_faulted(question, right, wrong):
    assert audit(question, right)["faults"] == 0
    assert audit(question, wrong)["faults"] > 0


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Marine and other revenue together", "add(marine, sales)"),
        ("Marine units sold", "marine"),
        ("revenue excluding Marine", "marine"),
        ("revenue excluding Brazil", "sales"),
        ("Did revenue grow?", "subtract(sales, old_sales)"),
    ],
)
def test_some_faults_rule_a_program_out(question, text):
    assert is_refused(question, text)


def test_only_whole_words_ask_for_a_name():
    assert not is_refused("whole company revenue", "sales")


def test_a_figure_that_excludes_something_does_not_answer_for_one_that_includes_it():
    page = report(table("Results", YEARS, "Earnings (excluding restructuring) | $20 | $18 | $17"))
    asked = Answerer(page, MODEL, GLOSSARY), {"x": page.facts[0]}
    assert is_refused("earnings including restructuring", "x", *asked)
    assert not is_refused("earnings excluding restructuring", "x", *asked)


def test_a_products_revenue_does_not_answer_for_its_profit():
    rows = "Turbines revenue | $305 | $290 | $280", "Cost of sales | 210 | 200 | 190"
    sales, cost = report(table("Segment revenues and profit", YEARS, *rows)).facts[::3]
    query = Query(Phrase("Turbines segment profit"))
    assert "asks for a profit" in objection(query, program("x", x=sales), {})
    assert not objection(query, program("subtract(x, y)", x=sales, y=cost), {})
