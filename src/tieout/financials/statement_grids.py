"""The statements as an analyst lays them out: a row for each item, a column for each period."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Literal

from tieout.errors import InputError
from tieout.financials.accounts import Financials
from tieout.financials.amounts import quarter_span
from tieout.financials.breakdowns import Breakdown, plain_name
from tieout.financials.glossary_formulas import worked_out
from tieout.financials.history import Combined
from tieout.financials.line_items import LineItem
from tieout.financials.wording_rules import key_list
from tieout.program.execute import execute
from tieout.program.formula import formula
from tieout.program.language import Expression, Figure, Program, flatten
from tieout.report.records import PATH_SEPARATOR, Fact
from tieout.text.glossary import Keywords, Statement, keywords
from tieout.text.measures import Unit
from tieout.text.period import Period

By = Literal["year", "quarter", "all"]

TITLES = {
    "income": "Income statement",
    "balance": "Balance sheet",
    "cash_flow": "Cash flow statement",
    "segments": "Segments",
    "ratios": "Ratios",
}
MOST_PERIODS = 400

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Value:
    period: Period
    """Its column's, except that opening and closing cash keep their dates."""
    value: float
    expression: Expression
    program: Program
    was: Fact | None = None
    """What an earlier filing printed, where it has been restated."""
    is_folded: bool = False
    """Whether the filing that the rest of its column is from no longer prints this line."""

    @property
    def is_printed(self) -> bool:
        return isinstance(self.expression, Figure)

    def to_dict(self) -> dict[str, Any]:
        return {
            "period": self.period.to_dict(),
            "value": self.value,
            "formula": formula(self.program),
            "operands": [fact.to_dict() for fact in self.program.facts],
            **({"restated_from": self.was.to_dict()} if self.was else {}),
            **({"folded": True} if self.is_folded else {}),
        }


@dataclass(frozen=True, slots=True, eq=False)
class GridRow:
    """A heading has no values."""

    label: str
    depth: int
    key: str | None = None
    values: dict[Period, Value] = field(default_factory=dict)
    """By the period of the column."""
    line: LineItem | None = None
    unit: Unit | None = None
    is_total: bool = False

    def to_dict(self) -> dict[str, Any]:
        values = {each.period: each.to_dict() for each in self.values.values()}
        about = {"label": self.label, "key": self.key, "depth": self.depth, "unit": self.unit}
        return about | {"values": list(values.values())}


@dataclass(frozen=True, slots=True, eq=False)
class Grid:
    kind: str
    """A key of `TITLES`."""
    periods: dict[Period, str]
    """Each column's period, and the company's name for it."""
    rows: list[GridRow]
    beside: list[GridRow] = field(default_factory=list)
    """The statement's further columns, such as percentages of sales or a translation."""

    @property
    def title(self) -> str:
        return TITLES[self.kind]

    @property
    def money(self) -> tuple[str | None, float]:
        """The currency and the scale in which most of its amounts are printed."""
        values = (each for row in self.rows if row.unit == "money" for each in row.values.values())
        counts = Counter((f.currency, f.scale) for each in values for f in each.program.facts)
        return max(counts, key=counts.__getitem__, default=(None, 1.0))

    def to_dict(self) -> dict[str, Any]:
        lines = [row.to_dict() for row in (*self.rows, *self.beside)]
        return {"kind": self.kind, "title": self.title, "currency": self.money[0], "lines": lines}

    def frame(self) -> Any:
        """As a pandas DataFrame, in full units."""
        try:
            import pandas
        except ImportError as error:
            raise InputError("A data frame needs pandas. Run: pip install pandas") from error
        rows = [row for row in self.rows if row.values]
        cells = [[v.value if (v := r.values.get(p)) else None for p in self.periods] for r in rows]
        return pandas.DataFrame(cells, [r.label for r in rows], [*self.periods.values()], float)


def statement_grids(financials: Financials, by: By | None, standard: bool) -> list[Grid]:
    report = financials.report
    if not financials.statements:
        raise InputError(
            f"{report.name} has no income statement, balance sheet or cash flow statement. "
            "Open the exhibit that has them (often 99.1 or 13), or see `tieout facts`."
        )
    if doubted := sum(bool(fact.doubt) for fact in report.facts):
        logger.warning("%d figures may be misread by OCR, and were left out.", doubted)
    maker = _GridMaker(financials, by)
    grids = [maker.statement(kind, standard) for kind in financials.statements]
    grids = [grid for grid in (*grids, maker.segments()) if grid.periods]
    if not grids:
        raise InputError(
            f"{report.name} gives no whole {by}. Add other reports, or ask for all periods."
        )
    return grids


class _GridMaker:
    def __init__(self, financials: Financials, by: By | None) -> None:
        self.financials, self.by = financials, by
        report = financials.report
        self.calendar = report.calendar
        restated = report.restated if isinstance(report, Combined) else ()
        self.earlier = {each.later.id: each.earlier for each in restated}

    def statement(self, kind: Statement, standard: bool) -> Grid:
        lines = self.financials.statements[kind]
        periods = self._periods(lines)
        if standard:
            keys = key_list("standard", kind)
            return self._grid(kind, periods, [self._standard(key, periods) for key in keys])
        places = {(x.table, x.first.location.row): x for x in lines}
        beside = [
            self._row(other, periods, f"{line.label} ({other.column or other.first.currency})", 0)
            for other in self.financials.items
            if not (other.statement or other.parts or other.first.location.span)
            and (line := places.get((other.table, other.first.location.row)))
        ]
        grid = self._grid(kind, periods, self._as_printed(lines, periods))
        grid.beside.extend(row for row in beside if row.values)
        return grid

    def segments(self) -> Grid:
        """The company's own breakdowns, less those that its statements print."""
        shown: list[Breakdown] = []
        for each in self.financials.breakdowns:
            is_the_companys = "segment" in each.axes or (each.whole and each.whole.repeats)
            if is_the_companys and not each.within and not each.parts[0].statement:
                at = next((at for at, known in enumerate(shown) if _overlap(known, each)), None)
                if at is None:
                    shown.append(each)
                else:
                    shown[at] = _merged(shown[at], each)
        periods = self._periods([x for each in shown for x in each.parts], with_balances=True)
        shown.sort(key=lambda each: (each.measure != "revenue", each.measure))
        return self._grid("segments", periods, [r for b in shown for r in self._parts(b, periods)])

    def _parts(self, breakdown: Breakdown, periods: Sequence[Period]) -> Iterator[GridRow]:
        name = self.financials.glossary.entries[breakdown.measure].name.capitalize()
        axis = next(axis for axis in ("region", "segment", "product") if axis in breakdown.axes)
        yield GridRow(f"{name} by {axis}", 0)
        rows = [
            self._row(line, periods, line.segment or line.label, 1)
            for line in (*breakdown.parts, *breakdown.reconciling)
        ]
        yield from rows
        if whole := breakdown.whole and (breakdown.whole.repeats or breakdown.whole):
            own = [period for period in periods if any(period in row.values for row in rows)]
            total = self._row(whole, own, "Total", 0)
            yield replace(total, key=None, is_total=True)

    def _as_printed(self, lines: Sequence[LineItem], periods: Sequence[Period]) -> list[GridRow]:
        rows: list[GridRow] = []
        above: list[Keywords] = []
        for line in lines:
            parents = list(filter(None, line.parents.split(PATH_SEPARATOR)))
            path = [keywords(step) for step in (*parents, line.leaf)]
            for depth, heading in enumerate(parents):
                if above[: depth + 1] != path[: depth + 1]:
                    rows.append(GridRow(heading, depth))
            rows.append(self._row(line, periods, line.label, len(parents)))
            above = path
        _mark_folded(rows, periods)
        return rows

    def _row(self, line: LineItem, periods: Sequence[Period], label: str, depth: int) -> GridRow:
        amounts = {p: self.financials.amount(line, p, as_printed=True) for p in periods}
        unit = line.first.unit or "money"
        is_total = not line.segment and (bool(line.terms) or label.lower().startswith("total"))
        return GridRow(label, depth, line.key, self._values(amounts), line, unit, is_total)

    def _standard(self, key: str, periods: Sequence[Period]) -> GridRow:
        entry, line = self.financials.glossary.entries[key], self.financials.item(key)
        values = self._values({p: worked_out(self.financials, key, p) for p in periods})
        label = entry.name[0].upper() + entry.name[1:]
        is_total = bool(line.terms) if line else True
        return GridRow(label, 0, key, values, None, entry.unit or "money", is_total)

    def _values(self, amounts: dict[Period, Expression | None]) -> dict[Period, Value]:
        values = {}
        for column, amount in amounts.items():
            program = flatten(amount) if amount else None
            if amount and program and not any(fact.doubt for fact in program.facts):
                first, *others = program.facts
                is_balance = first.period and first.period.start is None
                period = first.period if first.period and is_balance else column
                was = None if others else self.earlier.get(first.id)
                value = float(f"{execute(program):.15g}")
                values[column] = Value(period, value, amount, program, was)
        return values

    def _grid(self, kind: str, periods: Sequence[Period], rows: Sequence[GridRow]) -> Grid:
        """Without empty rows and headings, and without columns that hold only carried balances."""
        kept: list[GridRow] = []
        for row in reversed(rows):
            is_heading = row.unit is None
            if row.values or (is_heading and kept and kept[-1].depth > row.depth):
                kept.append(row)
        own = {
            p for row in kept for p, value in row.values.items() if value.period.months == p.months
        }
        names = {period: self.calendar.name(period) for period in periods if period in own}
        for row in kept:
            for period in row.values.keys() - own:
                del row.values[period]
        return Grid(kind, names, kept[::-1])

    def _periods(self, lines: Sequence[LineItem], *, with_balances: bool = False) -> list[Period]:
        """Years first, then years to date, then quarters, each from the oldest."""
        counts = Counter(fact.period for line in lines for fact in line.facts if fact.period)
        spans = sum(count for period, count in counts.items() if period.start)
        is_flow = 2 * spans > counts.total() or (with_balances and spans > 0)
        printed = [p for p, _ in counts.most_common() if bool(p.start) == is_flow]
        if len(printed) > MOST_PERIODS:
            raise InputError(f"A statement has over {MOST_PERIODS} periods. Keep those you need.")
        periods = self._distinct([*printed, *(self._derivable(printed) if self.by else ())])
        if self.by in ("year", "quarter"):
            periods = [period for period in periods if self._is_wanted(period)]
        return sorted(periods, key=_place)

    def _derivable(self, printed: Iterable[Period]) -> Iterator[Period]:
        """Each quarter that the printed periods touch, and each year."""
        spans = (span for period in printed if (span := quarter_span(period, self.calendar)))
        for index in sorted({index for first, last in spans for index in range(first, last)}):
            year, quarter = divmod(index, 4)
            yield from (self.calendar.quarter(year, quarter + 1), self.calendar.year(year))

    def _distinct(self, periods: Iterable[Period]) -> list[Period]:
        """Two filings may date one period a few days apart. Daily and weekly ones are distinct."""
        kept: list[Period] = []
        for period in dict.fromkeys(periods):
            is_long = period.months > 0 or (
                period.start is None and isinstance(self.financials.report, Combined)
            )
            if not (is_long and any(period.matches(other) for other in kept)):
                kept.append(period)
        return kept

    def _is_wanted(self, period: Period) -> bool:
        if period.start:
            return period.months == (12 if self.by == "year" else 3)
        is_year_end = self.calendar.fiscal_quarter(period.end) == 4
        return self.calendar.ends_quarter(period.end) and (is_year_end or self.by == "quarter")


def _mark_folded(rows: Sequence[GridRow], periods: Sequence[Period]) -> None:
    for period in periods:
        printed = {
            row: value.program.facts[0].location.file
            for row in rows
            if (value := row.values.get(period)) and value.value and value.is_printed
        }
        files = Counter(printed.values())
        for row in (row for row, file in printed.items() if 2 * files[file] < len(printed)):
            own = {each.first.location.file for each in row.line.editions} if row.line else set()
            if files.most_common(1)[0][0] not in own:
                row.values[period] = replace(row.values[period], is_folded=True)


def _overlap(first: Breakdown, second: Breakdown) -> bool:
    """Whether they are one breakdown, printed twice or with a part renamed or added."""
    one, two = ({plain_name(part.segment) for part in each.parts} for each in (first, second))
    return first.measure == second.measure and 2 * len(one & two) > max(len(one), len(two))


def _merged(known: Breakdown, other: Breakdown) -> Breakdown:
    """With the longest run of each part, and the parts that only earlier filings have."""
    parts = {plain_name(part.segment): part for part in known.parts}
    latest = known.parts[0].first.location.file
    for part in other.parts:
        rival = parts.get(name := plain_name(part.segment))
        if len(part.facts) > len(rival.facts) if rival else part.first.location.file != latest:
            parts[name] = part
    axes = known.axes | other.axes
    return replace(known, parts=tuple(parts.values()), whole=known.whole or other.whole, axes=axes)


def _place(period: Period) -> tuple[int, date, int]:
    return {12: 0, 3: 2}.get(period.months, 1), period.end, period.days
