import pytest
from figures import program
from marlow import ANNUAL, YEARS, report, table

from tieout.answering.audit import Audit
from tieout.answering.matching.line_index import NEAR, OWN
from tieout.answering.model import Answerer, Model
from tieout.answering.objections import objection
from tieout.answering.question import Proposal
from tieout.text.glossary import Glossary

GLOSSARY = Glossary.load()
MODEL = Model.load()
YEARLY = Answerer(ANNUAL, MODEL, GLOSSARY)
DIGITS = {"sales": 1452, "old_sales": 1320, "marine": 525, "cfo": 241, "capex": -91}
FACTS = {name: next(f for f in ANNUAL.facts if f.number == n) for name, n in DIGITS.items()}


def audit(question, text, answerer=YEARLY, facts=FACTS):
    calculation = Proposal(program(text, **facts), 0)
    attempt = answerer.single.formulas.propose(answerer.describer.readings(question))
    return Audit(attempt, answerer.describer).of(calculation)


def is_refused(question, text, answerer=YEARLY, facts=FACTS):
    query = answerer.describer.readings(question)[0].query
    return bool(objection(query, program(text, **facts), audit(question, text, answerer, facts)))


def test_the_groups_figure_leaves_a_segment_unaccounted_for():
    assert audit("Marine revenue", "sales")["weakest_need"] < NEAR
    assert audit("Marine revenue", "marine")["weakest_need"] > OWN


def test_a_metric_is_accounted_for_by_all_its_ingredients():
    assert audit("FCF", "add(cfo, capex)")["weakest_need"] > OWN
    assert audit("FCF", "capex")["weakest_need"] < NEAR


def test_one_figure_is_faulted_where_a_sum_is_asked_for():
    assert not audit("dividends plus capex", "add(cfo, capex)")["wrong_no_addition"]
    assert audit("dividends plus capex", "capex")["wrong_no_addition"]


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Marine as a % of revenue", "marine"),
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
