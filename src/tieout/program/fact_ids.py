"""Programs whose operands are written as the ids of a report's facts."""

from collections.abc import Iterable

from tieout.program.execute import ProgramError
from tieout.program.language import Constant, Figure, Operand, Program, Row
from tieout.program.syntax import parse
from tieout.report.records import Fact
from tieout.text.numbers import parse_number


class FactIds:
    def __init__(self, facts: Iterable[Fact]) -> None:
        self._facts = {fact.id: fact for fact in facts}

    def parse(self, text: str) -> Program:
        return parse(text, self._operand)

    def _operand(self, word: str, is_row: bool) -> Operand:
        fact = self._facts.get(word)
        if fact and is_row and fact.location.table is not None:
            return Row(fact.label, tuple(f for f in self._facts.values() if _alike_in_row(fact, f)))
        if fact and not is_row:
            return Figure(fact)
        if not is_row and (number := parse_number(word)):
            return Constant(number.value)
        raise ProgramError(f"{word[:40]!r} is not the id of a {'cell' if is_row else 'fact'}")


def _alike_in_row(fact: Fact, other: Fact) -> bool:
    """A row operator leaves out the row's other kinds of cell, such as its "% change"."""

    def kind(each: Fact) -> tuple[object, ...]:
        place = each.location
        return place.table, place.row, place.span, each.unit, each.is_change

    return kind(fact) == kind(other)
