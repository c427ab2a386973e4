"""The one executor."""

import math
from collections.abc import Callable

from tieout.program.language import OPERATORS, Constant, Figure, Memory, Program, Result


class ProgramError(ValueError):
    """A program is malformed, or has no result."""


def full_value(figure: Figure) -> float:
    """What users get: the number with its scale applied."""
    return abs(figure.fact.value) if figure.bare else figure.fact.value


def execute(program: Program, read: Callable[[Figure], float] = full_value) -> Result:
    """Run a program, taking each figure's value from `read`."""
    results: list[Result] = []
    for step in program.steps:
        values: list[float | list[float]] = []
        for operand in step.operands:
            if isinstance(operand, Figure):
                values.append(read(operand))
            elif isinstance(operand, Constant):
                values.append(operand.value)
            elif isinstance(operand, Memory):
                values.append(_recall(results, operand.step))
            else:
                values.append([read(Figure(fact)) for fact in operand.facts])
        try:
            results.append(OPERATORS[step.operator].apply(*values))
        except (ArithmeticError, ValueError) as error:
            raise ProgramError(f"{step.operator} has no result here ({error})") from error
        if not math.isfinite(results[-1]):
            raise ProgramError(f"{step.operator} gives a number that is too large")
    return results[-1]


def _recall(results: list[Result], step: int) -> float:
    if step >= len(results):
        raise ProgramError(f"#{step} is used before it is computed")
    if isinstance(results[step], bool):
        raise ProgramError(f"#{step} is a yes or no, which cannot be computed with")
    return results[step]


def same_result(first: Result | None, second: Result | None) -> bool:
    """Equal but for the rounding of floating-point arithmetic. A yes is not the number 1."""
    if first is None or second is None or isinstance(first, bool) or isinstance(second, bool):
        return first is second
    return math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-12)
