from marlow import ANNUAL

from tieout.answering.matcher import Matcher
from tieout.answering.matching.candidates import Describer
from tieout.answering.matching.line_rules import Slot
from tieout.answering.model import Model
from tieout.answering.part_groups import Groups
from tieout.answering.planning.proposals import FormulaProposer
from tieout.answering.question import Question
from tieout.evaluation.question_scores import Label
from tieout.program.execute import execute
from tieout.text.glossary import Glossary
from tieout.training.answerer.part_choice import fit_part_weights, judged_groups
from tieout.training.slot_scorer import fit_slot_scorer
from tieout.training.slots import Teacher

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


def test_a_line_that_lacks_a_word_has_another_cue_than_a_line_that_has_it():
    plain, narrowed = (DESCRIBER.candidates(Slot(words)) for words in ("sales", "Marine sales"))
    cues = {line.name: set(own) for line, own in zip(narrowed.lines, narrowed.cues, strict=True)}
    marine = next(own for name, own in cues.items() if "Marine" in name)
    assert marine - cues["Net sales"] - set(plain.cues.flat)


def test_the_breakdown_with_the_labelled_parts_is_learnt():
    parts = {"Industrial Water Systems": 927, "Marine": 525}
    asked = Question("revenue by segment")
    items = tuple(Label(name, "", asked, n * 1e6, formula=f"{n}*1e6") for name, n in parts.items())
    formulas = FormulaProposer(DESCRIBER, Model.load().slot_scorer)
    judged = list(judged_groups(formulas, Label("", "", asked, None, items=items)))
    weights = fit_part_weights([*judged, ({"bias": 1, "summed": 1}, False)] * 20)
    groups = Groups(DESCRIBER.readings(asked.text)[0].query, formulas).all()
    assert list(max(groups, key=lambda group: group.chance(weights)).parts) == list(parts)
