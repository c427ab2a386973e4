import pytest
from figures import ROW, program, programs
from hypothesis import given
from hypothesis import strategies as st

from tieout.program.execute import ProgramError
from tieout.program.language import Constant, Memory, nest
from tieout.program.syntax import decimal_text, nested, parse, sequential


def test_nested_and_sequential_forms_are_one_program():
    flat = program("subtract(5829, 5735), divide(#0, 5735)")
    assert flat == program("divide(subtract(5829, 5735), 5735)")
    assert sequential(flat) == "subtract(5829, 5735), divide(#0, 5735)"
    assert nested(flat) == "divide(subtract(5829, 5735), 5735)"


def test_a_bare_number_is_a_lookup():
    assert [step.operator for step in program("41.5").steps] == ["lookup"]
    assert sequential(program("41.5")) == "41.5"


def test_constants_may_be_negative():
    assert program("multiply(3, const_m1)").steps[0].operands[1] == Constant(-1)


def test_a_row_name_may_hold_commas_and_brackets():
    asked = []
    parsed = parse(
        "table_sum(sales (net), total, none), divide(#0, const_2)",
        lambda word, is_row: asked.append((word, is_row)) or ROW,
    )
    assert asked == [("sales (net), total", True)]
    assert parsed.steps[1].operands == (Memory(0), Constant(2))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "expected an operand"),
        ("add(1, 2", "closing bracket"),
        ("add(1)", "takes 2 operands"),
        ("add(#0, 1)", "before it is computed"),
        ("modulo(1, 2)", "not one of the operators"),
        ("1,234", "only separate operations"),
        ("add(1, 2), add(3, 4), #0", "end with an operation"),
        ("add(1, 2))", "comma or the end"),
        ("add(1, " * 200 + "1" + ")" * 200, "at most 64 steps"),
        (", ".join(["add(1, 1)", *(f"add(#{n}, #{n})" for n in range(40))]), "at most 1024 terms"),
    ],
)
def test_a_malformed_program_names_its_fault(text, cause):
    with pytest.raises(ProgramError, match=cause):
        program(text)


@given(programs)
def test_both_written_forms_read_back_as_the_same_expression(original):
    for write in (sequential, nested):
        assert nest(program(write(original))) == nest(original)


@given(st.lists(st.sampled_from(["add(", "table_max(", "1", "#0", ",", ")", " ", "none", "("])))
def test_any_text_is_a_program_or_a_program_error(pieces):
    try:
        parsed = parse("".join(pieces), lambda word, is_row: ROW if is_row else Constant(1))
    except ProgramError:
        return
    for at, step in enumerate(parsed.steps):
        assert all(each.step < at for each in step.operands if isinstance(each, Memory))


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_plain_numbers_lose_nothing_and_have_no_exponent(number):
    assert float(decimal_text(number)) == number
    assert "e" not in decimal_text(number).lower()
