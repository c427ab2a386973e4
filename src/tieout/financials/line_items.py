"""A line item: one thing that a report measures, through time."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

from tieout.report.records import PATH_SEPARATOR, Fact, last_step
from tieout.text.glossary import Statement
from tieout.text.period import UNEVEN_SLACK_DAYS, Period

_TOTAL = re.compile(r"\b(?:totals?|consolidated|worldwide)\b", re.IGNORECASE)
_SLACK = timedelta(days=UNEVEN_SLACK_DAYS)


class Term(NamedTuple):
    """A line that is added to its total, or with a sign of -1 taken from it."""

    sign: int
    line: "LineItem"


@dataclass(slots=True, eq=False)
class LineItem:
    """Its wordings are free of the dates that its facts carry as periods.

    The first four fields are what the report prints. `Financials` works out the rest.
    """

    facts: list[Fact]
    """One for each period. Of several filings, the latest one's come first."""
    leaf: str
    parents: str
    column: str
    parts: tuple["LineItem", ...] = ()
    """For a total that the report does not print, the lines that add up to it."""
    statement: Statement | None = None
    """The company's primary statement that it stands in."""
    measure: str | None = None
    """The glossary key of what it measures, for the company or for any part of it."""
    key: str | None = None
    """Its `measure`, if this is the line that gives it for the whole company."""
    segment: str | None = None
    """The segment, region or product that it is confined to."""
    is_parent_only: bool = False
    """Whether it is from the holding company's own, unconsolidated accounts."""
    terms: tuple[Term, ...] = ()
    """For a printed total of a statement or a breakdown, the lines that it sums."""
    repeats: "LineItem | None" = None
    """The line of a primary statement whose figures it prints again."""
    inverted: bool = False
    """Whether it is a cost or an outflow that the report prints with a minus sign."""
    is_opening: bool = False
    """Whether it is the balance at the start of each period, as opening cash is."""
    editions: tuple["LineItem", ...] = ()
    """Where several filings print it, each one's own line, the latest first."""
    _by_period: dict[Period, Fact | None] = field(default_factory=dict, init=False, repr=False)
    _by_end: list[tuple[Period, Fact]] = field(default_factory=list, init=False, repr=False)

    @property
    def first(self) -> Fact:
        return self.facts[0]

    @property
    def table(self) -> int | None:
        return self.facts[0].location.table

    @property
    def is_total(self) -> bool:
        return _TOTAL.search(self.leaf) is not None

    @property
    def name(self) -> str:
        return PATH_SEPARATOR.join(filter(None, (self.parents, self.leaf, self.column)))

    @property
    def name_in_row(self) -> str:
        """Its name without the column's head."""
        return PATH_SEPARATOR.join(filter(None, (self.parents, self.leaf)))

    @property
    def label(self) -> str:
        """The row's own words, as printed."""
        return self.leaf if self.parts else last_step(self.first.label)

    def printed(self, period: Period) -> Fact | None:
        """The fact for a period. Of daily or weekly figures, only the very day's will do."""
        if not self._by_end:
            dated = [(fact.period, fact) for fact in self.facts if fact.period]
            self._by_end = sorted(dated, key=lambda each: each[0].end)
            self._by_period = dict(reversed(dated))
        if period not in self._by_period:
            around = self._by_end[self._place(period, -_SLACK) : self._place(period, _SLACK * 2)]
            near = [fact for own, fact in around if own.matches(period)]
            self._by_period[period] = near[0] if len(near) == 1 else None
        return self._by_period[period]

    def shared_with(self, other: "LineItem") -> list[tuple[Fact, Fact]]:
        """Both lines' facts, for each period that both print."""
        pairs = ((fact, fact.period and other.printed(fact.period)) for fact in self.facts)
        return [(own, theirs) for own, theirs in pairs if theirs]

    def _place(self, period: Period, shift: timedelta) -> int:
        return bisect_left(self._by_end, shift, key=lambda each: each[0].end - period.end)
