import pytest
from figures import fact, program, programs
from hypothesis import given, reject

from tieout.program.execute import ProgramError, execute, same_result
from tieout.program.formula import formula
from tieout.program.language import Call, Figure, flatten
from tieout.program.syntax import sequential
from tieout.program.units import unit_of, without_rescaling

SALES, COSTS = fact(1250, 1e3), fact(0.5, 1e6)
SHARES, PRICE = fact(40, 1e6, "count"), fact(2.5, unit="per_share")
RATE = fact(21, 0.01, "fraction")
NAMED = {"sales": SALES, "costs": COSTS, "shares": SHARES, "price": PRICE, "rate": RATE}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("add(2, 3)", 5),
        ("subtract(20, 11), divide(#0, 11)", 9 / 11),
        ("multiply(4, const_m1)", -4),
        ("divide(121, 100), exp(#0, const_0.5), subtract(#1, const_1)", 0.1),
        ("greater(2, 2)", False),
        ("table_sum(x, none)", 25),
        ("table_average(x, none)", 5),
        ("table_max(x, none)", 9.4),
        ("table_min(x, none)", 1.3),
        ("subtract(sales, costs)", 750_000),
    ],
)
def test_operators_and_their_formulas_agree(text, expected):
    parsed = program(text, **NAMED)
    assert execute(parsed) == pytest.approx(expected)
    assert eval(formula(parsed)) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text", ["divide(1, 0)", "exp(-8, const_0.5)", "exp(999, 999)", "greater(2, 1), add(#0, 1)"]
)
def test_a_program_without_a_result_is_an_error(text):
    with pytest.raises(ProgramError):
        execute(program(text))


def test_a_formula_keeps_the_printed_digits():
    assert formula(program("divide(subtract(sales, costs), sales)", **NAMED)) == (
        "(1250e3 - 0.5e6) / 1250e3"
    )


def test_a_bare_figure_is_the_size_of_an_outflow():
    intensity = flatten(Call("divide", (Figure(fact(-125, 1e3), bare=True), Figure(SALES))))
    assert (execute(intensity), formula(intensity)) == (0.1, "abs(-125e3) / 1250e3")


@given(programs)
def test_every_formula_evaluates_to_its_programs_result(some):
    try:
        result = execute(some)
    except ProgramError:
        reject()
    assert eval(formula(some)) == pytest.approx(result, rel=1e-6, abs=1e-6)


def test_a_yes_is_not_the_number_one():
    assert same_result(0.1 + 0.2, 0.3)
    assert not same_result(True, 1.0)


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("subtract(sales, costs)", "money"),
        ("divide(costs, sales)", "fraction"),
        ("multiply(shares, price)", "money"),
        ("multiply(rate, sales)", "money"),
        ("divide(sales, price)", "count"),
        ("divide(costs, sales), multiply(#0, const_365)", "days"),
        ("add(price, price), divide(#0, const_2)", "per_share"),
        ("greater(sales, costs)", None),
    ],
)
def test_a_result_takes_its_unit_from_its_operands(text, unit):
    assert unit_of(program(text, **NAMED)) == unit


def test_unlike_things_cannot_be_added():
    with pytest.raises(ProgramError, match="money with count"):
        unit_of(program("add(sales, shares)", **NAMED))
    with pytest.raises(ProgramError, match="currencies"):
        unit_of(program("add(sales, euros)", euros=fact(3, currency="EUR"), **NAMED))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("add(sales, costs), divide(#0, const_1000)", "add(1250, 0.5)"),
        ("multiply(const_1000000, costs), divide(#0, sales)", "divide(0.5, 1250)"),
        ("divide(costs, sales), multiply(#0, const_100)", "divide(0.5, 1250)"),
        ("multiply(price, const_100)", "multiply(2.5, const_100)"),
    ],
)
def test_a_scale_is_never_applied_twice(text, kept):
    assert sequential(without_rescaling(program(text, **NAMED))) == kept
