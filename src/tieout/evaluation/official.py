"""The official FinQA scorer's rules and quirks, which the rest of the project knows nothing of."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from tieout.evaluation.benchmark_pages import RawTable
from tieout.program.execute import ProgramError, execute
from tieout.program.language import Constant, Figure, Operand, Program, Result, Row
from tieout.program.syntax import as_printed, parse, words_of
from tieout.report.records import Fact, Location

_EQUIVALENCE_TRIALS = 24


def official_number(text: str) -> float:
    text = text.replace(",", "").strip()
    try:
        return float(text.replace("%", "")) / 100 if "%" in text else float(text)
    except ValueError as error:
        raise ProgramError(f"{text!r} is not a number") from error


def printed_value(figure: Figure) -> float:
    """The benchmarks compute on printed digits, and leave scales to the program."""
    return official_number(as_printed(figure))


def rounded(result: Result) -> float | str:
    return ("yes" if result else "no") if isinstance(result, bool) else round(result, 5)


def tokens(program: Program | None, table: RawTable) -> list[str]:
    """A program in the official prediction format."""
    if program is None:
        return ["EOF"]
    if program.steps[0].operator == "lookup":
        return [*words_of(program.steps[0]), "EOF"]
    listed = []
    for step in program.steps:
        words = words_of(step)
        if isinstance(row := step.operands[0], Row):
            words[0] = raw_row_name(row, table)
        listed += [f"{step.operator}(", *words, ")"]
    return [*listed, "EOF"]


def raw_row_name(row: Row, table: RawTable) -> str:
    """The scorer finds a row by its first cell, exactly as the data set spells it."""
    return table[min(row.facts[0].location.row or 0, len(table) - 1)][0]


def text_of(listed: Sequence[str]) -> str:
    if len(listed) == 2:
        return listed[0]
    steps = (listed[at : at + 3] for at in range(0, len(listed) - 1, 4))
    return ", ".join(f"{name}{first}, {second})" for name, first, second in steps)


def _literal(text: str) -> Fact:
    return Fact(text, text, official_number(text), 1.0, None, None, "", "", None, Location())


def literal_program(text: str, table: RawTable) -> Program:
    """A program whose operands are known only by their spelling, as the scorer knows them."""
    rows = {row[0]: row[1:] for row in table if row}

    def resolve(word: str, is_row: bool) -> Operand:
        if not is_row:
            return Figure(_literal(word))
        if word not in rows:
            raise ProgramError(f"the table has no row {word!r}")
        cells = (cell.replace("$", "").split("(")[0] for cell in rows[word])
        return Row(word, tuple(map(_literal, cells)))

    return parse(text, resolve)


def official_result(text: str, table: RawTable) -> float | str | None:
    try:
        return rounded(execute(literal_program(text, table)))
    except ProgramError:
        return None


def arguments(program: Program) -> set[str]:
    """The numbers, constants and rows that a program names."""
    return {
        _symbol(operand)
        for operand in program.operands()
        if isinstance(operand, Figure | Row | Constant)
    }


def _symbol(operand: Figure | Row | Constant) -> str:
    if isinstance(operand, Row):
        return operand.label
    return f"const {operand.value}" if isinstance(operand, Constant) else str(operand.fact.value)


def equivalent(predicted: Program, gold: Program) -> bool:
    """Whether two programs are the same function of the gold program's arguments.

    As in the official scorer, constants are symbols too. Two rational functions that agree at
    random points are identical, so no computer algebra is needed.
    """
    if not arguments(predicted) <= arguments(gold):
        return False
    draw = random.Random(0)
    for _ in range(_EQUIVALENCE_TRIALS):
        values = {symbol: draw.uniform(1, 3) for symbol in sorted(arguments(gold))}
        first, second = (_result_at(each, values.__getitem__) for each in (predicted, gold))
        if first != second and (first is None or second is None or not math.isclose(first, second)):
            return False
    return True


def _result_at(program: Program, value_of: Callable[[str], float]) -> Result | None:
    def substitute(operand: Operand) -> Operand:
        if isinstance(operand, Row):
            cells = (value_of(operand.label) ** power for power in (1, 2, 4))
            return Row(operand.label, tuple(_literal(str(cell)) for cell in cells))
        if isinstance(operand, Figure | Constant):
            return Constant(value_of(_symbol(operand)))
        return operand

    steps = (replace(s, operands=tuple(map(substitute, s.operands))) for s in program.steps)
    try:
        return execute(Program(tuple(steps)))
    except ProgramError:
        return None
