from dataclasses import replace

from figures import fact, program

from tieout.answering.planning.roundings import agree
from tieout.answering.pooling import options_of
from tieout.answering.question import Proposal
from tieout.report.records import Location

NAMED = {"new": fact(20), "old": fact(11), "staff": fact(7, unit="count")}


def options(planned, generated):
    proposals = [Proposal(program(text, **NAMED), score) for text, score in planned]
    beams = [(text and program(text, **NAMED), chance) for text, chance in generated]
    return options_of(proposals, beams)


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


def test_a_rounded_figure_of_the_prose_counts_for_the_exact_one():
    said = replace(
        fact(9.7), printed="$9.7 billion", value=9.7e9, scale=1e9, location=Location(sentence=0)
    )
    tabled = replace(
        fact(9653), id="exact", printed="9,653", value=9653e6, scale=1e6, location=Location(table=0)
    )
    beams = [(program("x", x=said), 0.9)]
    (found,) = options_of([Proposal(program("x", x=tabled), 0.8)], beams)
    assert (found.result, found.signals["generator_score"]) == (9653e6, 0.9)


def test_a_rate_agrees_with_its_printed_rounding_and_two_small_rates_do_not():
    assert agree(0.12073, 0.121)
    assert not agree(0.0004, 0.0007)
