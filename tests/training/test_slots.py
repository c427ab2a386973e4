from marlow import ANNUAL

from tieout.answering.matcher import Matcher
from tieout.answering.matching.candidates import Describer
from tieout.answering.planning.proposals import FormulaProposer
from tieout.answering.question import Question
from tieout.evaluation.question_scores import Label
from tieout.program.execute import execute
from tieout.text.glossary import Glossary
from tieout.training.slots import Teacher, fit_slot_scorer

DESCRIBER = Describer.of(ANNUAL, Glossary.load(), Matcher.load())


def lessons(text, answer, formula=""):
    label = Label(text, "marlow.html", Question(text), answer, formula=formula)
    return list(Teacher(DESCRIBER, label).lessons())


def test_every_printing_of_the_right_value_is_a_right_line():
    first, *_ = lessons("revenue in 2023", 1320e6, "1320*1e6")
    assert first.labels.sum() == 2
    assert not first.labels.all()


def test_a_question_without_an_answer_has_no_right_line():
    taught = lessons("Brazil revenue", None)
    assert taught
    assert not any(lesson.labels.any() for lesson in taught)


def test_a_trained_scorer_answers_a_question_like_its_examples():
    known = {"revenue": 1452, "Marine revenue": 525, "net income": 184, "inventory": 174}
    taught = [x for text, n in known.items() for x in lessons(text, n * 1e6, f"{n}*1e6")]
    formulas = FormulaProposer(DESCRIBER, fit_slot_scorer(taught * 60))
    best, *_ = formulas.propose(DESCRIBER.readings("Marine operating income")).proposals
    assert execute(best.program) == 84e6
