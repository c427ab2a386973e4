"""Everything that a report gives and a speaker might state: levels, changes, growth and shares."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from tieout.answering.matcher_input import LineText
from tieout.checking.figure_clauses import Clause, read_clauses
from tieout.checking.figure_wording import SAYS, WORDS, naming_words
from tieout.checking.rounding import play_of
from tieout.financials import Financials, LineItem
from tieout.financials.glossary_formulas import worked_out
from tieout.financials.precision import last_digit
from tieout.program.execute import ProgramError, execute, full_value
from tieout.program.language import Call, Expression, Figure, flatten
from tieout.report.records import PATH_SEPARATOR, Fact
from tieout.text.glossary import Entry
from tieout.text.measures import Unit
from tieout.text.period import Period

Kind = Literal["level", "change", "growth", "share", "share change"]

_LINE_CUES = ("adjusted", "recast", "reported", "sequential")
_PROFIT = re.compile(r"\bsegment (?:\w+ )?(?:income|profit|earnings|margin|ebit)", re.IGNORECASE)
_STEPS = (3, 6, 9, 12)
_FLOWS = ("income", "cash_flow")
_PROFITS = ("operating_income", "pretax_income", "net_income", "eps", "basic_eps", "gross_profit")


@dataclass(frozen=True, slots=True, eq=False)
class Source:
    """A line of a table, a figure in the report's prose, or a metric of the glossary."""

    text: LineText
    names: tuple[str, ...]
    """What it may be called, its own wording first."""
    cues: frozenset[str]
    """As in `Clause.cues`."""
    line: LineItem | None = None
    entry: Entry | None = None
    sentence: str = ""
    span: tuple[int, int] = (0, 0)
    home: tuple[int | None, int | None] | None = None
    """Its table and row, or its sentence, which it shares with the figures printed beside it."""
    segment: str = ""
    """The part of the company that it is of, by its own words or by where it stands."""


class Worked(NamedTuple):
    expression: Expression
    value: float
    play: float
    """How far the value could move within the rounding of its operands."""

    def minus(self, other: "Worked") -> "Worked":
        both = self.expression, other.expression
        return Worked(Call("subtract", both), self.value - other.value, self.play + other.play)

    def over(self, other: "Worked") -> "Worked":
        value = self.value / other.value
        play = (self.play + abs(value) * other.play) / abs(other.value)
        return Worked(Call("divide", (self.expression, other.expression)), value, play)


Levels = dict[Period | None, Worked]


class Quantity(NamedTuple):
    source: Source
    kind: Kind
    worked: Worked
    unit: Unit | None
    period: Period | None
    step: int = 0
    """The months back to what a change is measured from; 0 where the report prints it."""
    sign: int = 0
    """0 where the printed sign says nothing, as with a cost."""
    whole: LineItem | None = None

    @property
    def currency(self) -> str | None:
        line = self.source.line
        return line.first.currency if line and self.unit != "fraction" else None

    @property
    def ratio(self) -> str:
        """For a share, its formula as the glossary would write it."""
        entry = self.source.entry
        return f"{entry.key} / {self.whole.measure}" if entry and self.whole else ""

    @property
    def is_dated(self) -> bool:
        """The prose of a report often leaves the period of a forecast to the lines before."""
        return not (self.source.sentence and "forecast" in self.source.cues)

    @property
    def is_printed(self) -> bool:
        return isinstance(self.worked.expression, Figure)


def find_quantities(financials: Financials) -> list[Quantity]:
    tables = _Tables(financials)
    # No words tell apart the cells of a row that have one heading and one period.
    lines: dict[object, LineItem] = {}
    for line in financials.items:
        if line.table is not None:
            place = line.table, line.first.location.row, line.first.period, line.first.unit
            lines.setdefault((*place, line.name, line.segment, line.first.members), line)
    found = [quantity for line in lines.values() for quantity in tables.of_line(line)]
    return [*found, *tables.of_metrics(), *_of_prose(financials)]


class _Tables:
    def __init__(self, financials: Financials) -> None:
        self.financials, self.report = financials, financials.report
        self.revenue = financials.item("revenue")
        self.wholes = {p: b.whole for b in financials.breakdowns for p in b.parts if b.whole}
        self._levels: dict[LineItem, Levels] = {}
        self._segments: dict[int | None, set[str]] = defaultdict(set)
        for line in financials.items:
            if line.segment or line.key or line.repeats:
                self._segments[line.table].add(line.segment or "")
        self.recent: list[Period] = []
        if now := self.report.period:
            calendar = self.report.calendar
            spans = dict.fromkeys(
                (now, calendar.ending(now.end, 3), calendar.year_to_date(now.end))
            )
            self.recent = [calendar.shifted(span, -back) for span in spans for back in (0, 12)]
            self.recent.append(calendar.shifted(calendar.ending(now.end, 3), -3))

    def of_line(self, line: LineItem) -> Iterator[Quantity]:
        source, first = self._source(line), line.first
        if first.is_change or (first.unit == "fraction" and SAYS["rate"].search(line.name)):
            kind: Kind = "growth" if first.unit == "fraction" else "change"
            for fact in line.facts:
                # A table may print a cost's change as good or bad, and not as up or down.
                sign = _sign(fact.value) * (not SAYS["cost"].search(line.leaf))
                yield Quantity(source, kind, _printed(fact), fact.unit, fact.period, 0, sign)
            return
        levels = self.levels(line)
        is_signed = first.unit == "fraction" or (
            line.measure in _PROFITS and any(w in line.leaf.lower() for w in WORDS["profit"])
        )
        yield from self._series(source, "level", levels, first.unit, is_signed)
        if first.unit not in ("money", None):
            return
        own = self.financials.item("revenue", line.segment) if line.segment else self.revenue
        is_flow = line.measure or line.statement in _FLOWS
        for whole in dict.fromkeys((self.wholes.get(line), own if is_flow else None)):
            if whole and whole is not line and whole.first.value != first.value:
                totals = self.levels(whole)
                shares = {
                    p: a.over(b) for p, a in levels.items() if (b := totals.get(p)) and b.value
                }
                yield from self._series(source, "share", shares, "fraction", False, whole)

    def of_metrics(self) -> Iterator[Quantity]:
        for key, entry in self.financials.glossary.entries.items():
            if entry.formulas and not self.financials.item(key):
                found = {p: _worked(worked_out(self.financials, key, p)) for p in self.recent}
                levels: Levels = {p: w for p, w in found.items() if w}
                text, unit = LineText(entry.name, unit=entry.unit), entry.unit or "money"
                source = Source(text, entry.names, frozenset(), entry=entry)
                yield from self._series(source, "level", levels, unit, False)
                yield from self._with_long_term(source, levels)

    def _with_long_term(self, own: Source, levels: Levels) -> Iterator[Quantity]:
        """Many companies count their long-term investments with their cash."""
        more = self.financials.item("long_term_investments")
        if more and own.entry and own.entry.key in ("cash_and_investments", "net_cash"):
            added = {p: p and self.financials.amount(more, p) for p in levels}
            sums = {p: Call("add", (levels[p].expression, x)) for p, x in added.items() if x}
            found = {p: worked for p, x in sums.items() if (worked := _worked(x))}
            name = f"{own.names[0]}, with long-term investments"
            source = replace(own, names=(name, *own.names))
            yield from self._series(source, "level", found, "money", False)

    def levels(self, line: LineItem) -> Levels:
        if line not in self._levels:
            periods = [fact.period for fact in line.facts]
            if (line.statement or line.segment) and any(p and p.start for p in periods):
                periods += [p for p in self.recent if not line.printed(p)]
            found = {
                p: _worked(self.financials.amount(line, p) if p else Figure(line.first))
                for p in periods
            }
            self._levels[line] = {self._span(line, p): x for p, x in found.items() if x}
        return self._levels[line]

    def _span(self, line: LineItem, period: Period | None) -> Period | None:
        """A flow under a bare date is the report's own period's, and not any that ends then."""
        entry, now = self.financials.glossary.entries.get(line.measure or ""), self.report.period
        if period and not period.start and now and entry and entry.statement in _FLOWS:
            return self.report.calendar.ending(period.end, now.months or 12)
        return period

    def _series(
        self,
        source: Source,
        kind: Kind,
        values: Levels,
        unit: Unit | None,
        is_signed: bool,
        whole: LineItem | None = None,
    ) -> Iterator[Quantity]:
        by_month = {(month_of(p), p.months): worked for p, worked in values.items() if p}
        for period, now in values.items():
            yield Quantity(source, kind, now, unit, period, 0, _sign(now.value) * is_signed, whole)
            for step in _STEPS if period else ():
                before = period and by_month.get((month_of(period) - step, period.months))
                if not (period and before) or (period.months and step not in (period.months, 12)):
                    continue
                change = now.minus(before)
                # A loss that "grew" has fallen.
                sign = _sign(change.value) * (now.value >= 0 or before.value >= 0)
                moved: Kind = "share change" if whole else "change"
                yield Quantity(source, moved, change, unit, period, step, sign, whole)
                if unit != "fraction" and now.value * before.value > 0:
                    rate = change.over(before)._replace(play=now.over(before).play)
                    yield Quantity(source, "growth", rate, "fraction", period, step, sign)

    def _source(self, line: LineItem) -> Source:
        text = LineText.of(line.first, self.report)
        if line.parts:
            text = LineText(line.name, "", text.title, text.section, text.unit)
        entry = self.financials.glossary.entries.get(line.measure or "")
        words = f"{line.name} {text.column}"
        cues = {name for name in _LINE_CUES if SAYS[name].search(words)}
        cues |= {_BASES[line.first.basis]} | {"low", "high"} & {*line.name.split(PATH_SEPARATOR)}
        names = [line.leaf, *(entry.names if entry else ())]
        if line.parents:
            names.append(f"{line.parents.rpartition(PATH_SEPARATOR)[2]} {line.leaf}")
        home = line.table, line.first.location.row
        # The rates in one segment's table are that segment's.
        [segment, *others] = self._segments[line.table] or {""}
        segment = line.segment or ("" if others else segment)
        # "Segment profit" leaves out what is not allocated, and speakers may call it adjusted.
        if SAYS["adjusted"].search(text.title) or _PROFIT.search(line.leaf):
            cues.add("adjusted nearby")
        return Source(text, tuple(names), frozenset(cues), line, entry, home=home, segment=segment)


_BASES = {"reported": "", "adjusted": "adjusted", "pro_forma": "recast", "guidance": "forecast"}


def _of_prose(financials: Financials) -> Iterator[Quantity]:
    """The report's sentences are read as a speaker's are."""
    report = financials.report
    clauses: dict[int, dict[int, Clause]] = {}
    parts = {naming_words(x.segment): x.segment for x in financials.items if x.segment}
    for fact in report.facts:
        at, span = fact.location.sentence, fact.location.span
        if at is None or span is None or fact.location.table is not None:
            continue
        sentence = report.sentences[at].text
        if at not in clauses:
            clauses[at] = {each.number.span[1]: each for each in read_clauses(sentence)}
        if clause := clauses[at].get(span[1]):
            line = financials.line_of(fact)
            entry = financials.glossary.entries.get(line.measure or "") if line else None
            cues = clause.cues | {_BASES[fact.basis]}
            names = clause.subject, fact.label
            text = LineText.of(fact, report)
            headings = map(naming_words, text.section.split(PATH_SEPARATOR)[::-1])
            segment = next((parts[words] for words in headings if words and words in parts), "")
            segment = (line and line.segment) or segment
            source = Source(text, names, cues, line, entry, sentence, span, (None, at), segment)
            kind: Kind = "share" if clause.whole else "level"
            if clause.move:
                kind = "growth" if fact.scale == 0.01 else "change"
            period = fact.period
            is_earlier = "earlier" in cues or SAYS["compared_with"].search(sentence, 0, span[0])
            if (
                is_earlier
                and not clause.move
                and period
                and report.period
                and period.ends_with(report.period)
            ):
                # In "$5 million, compared with $4 million", the second is not this period's.
                period = report.calendar.shifted(period, -3 if "sequential" in cues else -12)
            step = 3 * ("sequential" in cues and bool(clause.move))
            yield Quantity(source, kind, _printed(fact), fact.unit, period, step, clause.sign)


def month_of(period: Period) -> int:
    """The month at whose end a period ends, or nearly so, counted through the years."""
    return period.end.year * 12 + period.end.month - (period.end.day < 15)


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)


def _printed(fact: Fact) -> Worked:
    return Worked(Figure(fact), fact.value, last_digit(fact) / 2)


def _worked(expression: Expression | None) -> Worked | None:
    if expression is None:
        return None
    if isinstance(expression, Figure):
        return Worked(expression, full_value(expression), last_digit(expression.fact) / 2)
    program = flatten(expression)
    try:
        return Worked(expression, float(execute(program)), play_of(program))
    except ProgramError:
        return None
