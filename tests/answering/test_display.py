import pytest
from figures import fact, program

from tieout.answering.answer import Answer
from tieout.answering.display import spell_value, working
from tieout.answering.question import Question


@pytest.mark.parametrize(
    ("value", "unit", "currency", "scale", "text"),
    [
        (0.128744, "fraction", None, 1, "12.9%"),
        (0.04625, "fraction", None, 1, "4.625%"),
        (-0.000312345, "fraction", None, 1, "-0.0312%"),
        (96_169e6, "money", "USD", 1e6, "USD 96,169 million"),
        (-1_250_500, "money", "EUR", 1e3, "EUR -1,250.5 thousand"),
        (6.1, "per_share", "USD", 1, "USD 6.10 per share"),
        (1.23456, "ratio", None, 1, "1.23x"),
        (45.678, "days", None, 1, "45.7 days"),
        (1840, "count", None, 1, "1,840"),
        (469_586e6 / 3, "money", "USD", 1e6, "USD 156,528.7 million"),
        (6.11 - 6.08, "per_share", "USD", 1, "USD 0.03 per share"),
        (50.9, "money", "USD", 1e6, "USD 50.9"),
    ],
)
def test_values_are_written_as_analysts_write_them(value, unit, currency, scale, text):
    assert spell_value(value, unit, currency, scale) == text


def test_the_working_names_scales_only_where_they_differ():
    named = {"a": fact(1250, 1e3), "b": fact(-300, 1e3), "c": fact(2, 1e6)}
    assert working(program("add(a, b)", **named)) == "1,250 + (-300)"
    assert working(program("divide(a, c)", **named)) == "1,250 thousand / 2 million"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("subtract(divide(30, 100), divide(57, 200))", "1.5 points"),
        ("subtract(old, new)", "-1 point"),
        ("subtract(divide(120, 100), const_1)", "20%"),
        ("divide(subtract(new, old), old)", "5%"),
        ("subtract(const_1, new)", "79%"),
    ],
)
def test_only_a_gap_between_percentages_is_in_points(text, shown):
    rates = {"new": fact(21, 0.01, "fraction"), "old": fact(20, 0.01, "fraction")}
    assert Answer.computed(Question(""), program(text, **rates), 1.0).text == shown
