"""Answers laid out with a report on each line, and a question in each column."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple, TypeVar

_Value = TypeVar("_Value")


class GridCell(NamedTuple):
    entry: int
    """The position of its entry."""
    note: str = ""
    """What sets it apart from its line: its item, another period, points or the assistant."""


@dataclass(frozen=True, slots=True)
class AnswerGrid:
    report_heads: Sequence[str]
    questions: Sequence[str]
    reports: Sequence[tuple[Sequence[str | None], Sequence[Sequence[GridCell]]]]
    """For each report: its descriptive cells, and then for each question a cell for each value."""

    def lines(self) -> Iterator[tuple[Sequence[str | None], Sequence[GridCell | None]]]:
        """A report takes as many lines as its longest list has values."""
        for about, answers in self.reports:
            yield from ((about, cells) for cells in zip_longest(*answers))

    def table(
        self, values: Sequence[_Value], *, notes_last: bool = False
    ) -> list[list[_Value | str | None]]:
        """The heads, and the lines with each entry's value. Notes get a column where any is."""
        lines = list(self.lines())
        columns = [
            (at, is_note)
            for at in range(len(self.questions))
            for is_note in (False, True)
            if not is_note or any((cell := cells[at]) and cell.note for _, cells in lines)
        ]
        if notes_last:
            columns.sort(key=lambda column: column[1])
        heads = [f"{self.questions[at]}{' (note)' * is_note}" for at, is_note in columns]

        def shown(cell: GridCell | None, is_note: bool) -> _Value | str | None:
            return None if cell is None else cell.note if is_note else values[cell.entry]

        return [
            [*self.report_heads, *heads],
            *(
                [*about, *(shown(cells[at], note) for at, note in columns)]
                for about, cells in lines
            ),
        ]
