"""Keeping an assistant's own digits out of its programs."""

from collections.abc import Iterator, Mapping

from tieout.program.execute import ProgramError
from tieout.program.language import (
    QUESTION_ID_PREFIX,
    Call,
    Constant,
    Expression,
    Figure,
    Program,
    flatten,
    nest,
)
from tieout.program.units import DAY_COUNTS, unit_of, without_rescaling
from tieout.report.records import Fact, Location
from tieout.text.numbers import find_numbers

_COUNTS = frozenset(range(2, 13))
_DAYS_AND_WEEKS = frozenset((52, *DAY_COUNTS))
_NAMED: Mapping[tuple[str, int], frozenset[int]] = {
    ("multiply", 0): frozenset((-1, 2, 4, 12)) | _DAYS_AND_WEEKS,
    ("multiply", 1): frozenset((-1, 2, 4, 12)) | _DAYS_AND_WEEKS,
    ("divide", 0): frozenset((1,)) | _DAYS_AND_WEEKS,
    ("divide", 1): _COUNTS | _DAYS_AND_WEEKS,
    ("exp", 1): _COUNTS,
    **{(name, side): frozenset((1,)) for name in ("add", "subtract") for side in (0, 1)},
    **{("greater", side): frozenset((0, 1)) for side in (0, 1)},
}
"""The constants that each operator may have on its left (0) and its right (1)."""
_MOST_CONSTANTS = 8
"""With enough small constants, any number can be spelled."""


def with_no_own_digits(program: Program, asked: str) -> Program:
    """The program, with the numbers of the question as facts, and without steps that rescale.

    Raises ProgramError unless every other number is a named constant in a place that suits it.
    """
    program = without_rescaling(flatten(_pointing(nest(program), _given(asked))))
    if not program.facts:
        raise ProgramError("it uses no fact of the report")
    if sum(isinstance(each, Constant) for each in program.operands()) > _MOST_CONSTANTS:
        raise ProgramError(f"it has over {_MOST_CONSTANTS} constants")
    for call in calls_in(nest(program)):
        _check(call)
    return program


def calls_in(part: Expression) -> Iterator[Call]:
    if isinstance(part, Call):
        yield part
        for operand in part.operands:
            yield from calls_in(operand)


def _check(call: Call) -> None:
    left, right = call.operands[0], call.operands[-1]
    if len(call.operands) == 1 or _is_root(call):
        return
    if left == right and call.operator in ("subtract", "divide", "greater"):
        raise ProgramError("it sets a figure against itself")
    if call.operator != "exp" and any(map(_is_root, call.operands)):
        raise ProgramError("a fraction of constants may only be an exponent")
    for side, (operand, other) in enumerate(((left, right), (right, left))):
        if not isinstance(operand, Constant):
            continue
        is_shift = call.operator in ("add", "subtract")
        is_misplaced = is_shift and unit_of(flatten(other)) not in ("fraction", "ratio")
        is_named = operand.value in _NAMED.get((call.operator, side), ())
        if isinstance(other, Constant) or is_misplaced or not is_named:
            raise ProgramError(
                f"{operand.value:g} is no fact id, no number of the question, "
                f"and no constant that {call.operator} takes there"
            )


def _is_root(part: Expression) -> bool:
    """The exponent of a compound growth rate: `divide(1, 3)`."""
    match part:
        case Call("divide", (Constant(1), Constant(years))):
            return years in _COUNTS
    return False


def _given(asked: str) -> dict[float, Fact]:
    """A plain "2" or "three" in a question counts years or quarters, and stays a constant."""
    numbers = find_numbers(asked, spelled=True)
    return {
        n.value: Fact(
            f"{QUESTION_ID_PREFIX}{at}",
            n.printed,
            n.value,
            n.scale or 1.0,
            n.unit,
            None,
            n.printed,
            "",
            None,
            Location(),
        )
        for at, n in enumerate(numbers)
        if n.unit or n.value not in _COUNTS | _DAYS_AND_WEEKS | {0, 1}
    }


def _pointing(part: Expression, given: Mapping[float, Fact]) -> Expression:
    if isinstance(part, Call):
        return Call(part.operator, tuple(_pointing(each, given) for each in part.operands))
    return Figure(given[part.value]) if isinstance(part, Constant) and part.value in given else part
