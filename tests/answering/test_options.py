from dataclasses import replace

from figures import fact, program

from tieout.answering.objections import objection
from tieout.answering.options import options_of
from tieout.answering.question import Proposal, Question

NAMED = {"new": fact(20), "old": fact(11), "staff": fact(7, unit="count")}


def options(planned, generated):
    proposals = [Proposal(program(text, **NAMED), score) for text, score in planned]
    beams = [(text and program(text, **NAMED), chance) for text, chance in generated]
    return options_of(proposals, beams, None, ())


def test_programs_with_one_result_pool_their_probability():
    found = options(
        [("divide(subtract(new, old), old)", 0.8)],
        [("subtract(divide(new, old), const_1)", 0.5), ("divide(subtract(new, old), old)", 0.25)],
    )
    assert [(each.signals["formula_score"], each.signals["generator_score"]) for each in found] == [
        (0.8, 0.75)
    ]


def test_the_generator_may_offer_what_no_formula_does():
    (found,) = options([], [("add(new, old)", 0.6), (None, 0.3)])
    assert (found.result, found.signals["generator_declines"]) == (31, 0.3)


def test_programs_that_make_no_sense_or_cite_nothing_are_dropped():
    assert not options([], [("add(new, staff)", 0.5), ("add(const_1, const_2)", 0.5)])


def test_a_figure_that_excludes_something_does_not_answer_for_one_that_includes_it():
    margin = program("x", x=replace(fact(20), label="Earnings (excluding restructuring)"))
    assert objection(Question("earnings including restructuring"), margin, ())
    assert not objection(Question("earnings excluding restructuring"), margin, ())
