from marlow import ANNUAL

from tieout.answering.formulas import FormulaProposer
from tieout.answering.question import Question
from tieout.evaluation.question_scores import Example, Label
from tieout.program.execute import execute
from tieout.text.glossary import Glossary
from tieout.training.slots import lessons, train_slot_scorer

GLOSSARY = Glossary.load()


def example(text, answer, formula=""):
    return Example(ANNUAL, Label(text, "marlow.html", Question(text), answer, formula=formula))


def test_every_printing_of_the_right_value_is_a_right_line():
    first, *_ = lessons([example("revenue in 2023", 1320e6, "1320*1e6")], GLOSSARY)
    assert first.labels.sum() == 2
    assert not first.labels.all()


def test_a_question_without_an_answer_has_no_right_line():
    taught = list(lessons([example("Brazil revenue", None)], GLOSSARY))
    assert taught
    assert not any(lesson.labels.any() for lesson in taught)


def test_a_trained_scorer_answers_a_question_like_its_examples():
    known = {"revenue": 1452, "Marine revenue": 525, "net income": 184, "inventory": 174}
    examples = [example(text, value * 1e6, f"{value}*1e6") for text, value in known.items()]
    scorer = train_slot_scorer(examples * 20, GLOSSARY)
    proposals = (
        FormulaProposer(ANNUAL, GLOSSARY, scorer).propose(Question("operating income")).proposals
    )
    assert execute(proposals[0].program) == 257e6
