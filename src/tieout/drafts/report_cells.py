"""A report's own cells, found by the wording and the period of a draft's cell."""

from collections import defaultdict
from functools import cache, cached_property

from tieout.answering.answer import Answer
from tieout.drafts.cell_queries import StatedCell, head_period
from tieout.report.records import PATH_SEPARATOR, Fact, Report, last_step
from tieout.text.glossary import Keywords, keywords
from tieout.text.period import Period
from tieout.text.period_parser import without_periods


class ReportCells:
    def __init__(self, report: Report) -> None:
        self._report, self._rounding_to = report, cache(self._by_size)
        self._by_label: dict[Keywords, list[Fact]] = defaultdict(list)
        for fact in report.facts:
            if fact.location.table is not None:
                self._by_label[keywords(fact.label)].append(fact)

    def worded_as(self, cell: StatedCell) -> list[Fact]:
        """Those with the very label and head, as when a table was copied from the report."""
        if cell.fact is None:
            return []
        head = keywords(cell.fact.column)
        alike = self._by_label.get(keywords(cell.fact.label), [])
        is_dated = head_period(f"{cell.fact.label} {cell.fact.column}", self._report)
        return [
            fact
            for fact in alike
            if keywords(fact.column) == head
            and (is_dated or _same_period(fact.period, cell.fact.period))
        ]

    def could_be(self, cell: Fact, decimals: int, answer: Answer) -> Fact | None:
        """Another fact with the cell's digits and period, and a word of its wording nearby."""
        words = set(keywords(without_periods(f"{last_step(cell.label)} {cell.column}")))
        size = abs(cell.number)
        periods = {fact.period for fact in answer.operands}
        used = {abs(fact.value) for fact in answer.operands}
        for fact in self._rounding_to(decimals).get(size, ()):
            is_then = any(_same_period(fact.period, each) for each in periods)
            if is_then and abs(fact.value) not in used and words & {*self.words_around(fact)}:
                return fact
        return None

    def _by_size(self, decimals: int) -> dict[float, list[Fact]]:
        """By what a draft would print for each, as it is or in a scale above."""
        found = defaultdict(list)
        for fact in self._report.facts:
            for size in {round(abs(fact.number) / x, decimals) for x in (1, 1e3, 1e6)}:
                found[size].append(fact)
        return found

    def names_a_part(self, title: str) -> bool:
        """Whether rows or columns of the report go by that title, as a segment's do."""
        return keywords(title) in self._steps

    @cached_property
    def _steps(self) -> set[Keywords]:
        paths = {path for fact in self._report.facts for path in (fact.label, fact.column)}
        steps = (step for path in paths for step in path.split(PATH_SEPARATOR))
        return {keywords(without_periods(step)) for step in steps} - {()}

    def words_around(self, fact: Fact) -> Keywords:
        table = fact.location.table
        title = "" if table is None else self._report.tables[table].title
        return keywords(f"{fact.label} {fact.column} {title}")


def _same_period(first: Period | None, second: Period | None) -> bool:
    return first.matches(second) if first and second else first == second
