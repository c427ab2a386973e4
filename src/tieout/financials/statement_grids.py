"""The statements as an analyst lays them out: a row for each item, a column for each period."""

import logging
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from tieout.errors import InputError
from tieout.financials.accounts import Financials
from tieout.financials.breakdowns import Breakdown
from tieout.financials.glossary_formulas import worked_out
from tieout.financials.grid_periods import grid_periods
from tieout.financials.history import Combined
from tieout.financials.line_items import LineItem
from tieout.financials.part_names import plain_name
from tieout.financials.precision import print_the_same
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
_AXES = ("region", "segment", "product")
_ROUNDING = 0.001

_PartName = tuple[bool, frozenset[str], int]
"""Whether a row only reconciles, its name, and which it is of the rows so named."""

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
        periods = grid_periods(lines, self.financials.report, self.by)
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
        shown = _printings(self.financials.breakdowns)
        lines = [line for own in shown for each in own for line in each.parts]
        periods = grid_periods(lines, self.financials.report, self.by, with_balances=True)
        return self._grid(
            "segments", periods, [r for own in shown for r in self._parts(own, periods)]
        )

    def _parts(self, printings: Sequence[Breakdown], periods: Sequence[Period]) -> list[GridRow]:
        """Each column is from one printing, so that a reorganisation counts nothing twice."""
        wholes = [each.whole.repeats or each.whole for each in printings if each.whole]
        printed = [[self._part(x, periods) for x in (*b.parts, *b.reconciling)] for b in printings]
        totals = self._row(wholes[0], periods, "Total", 0).values if wholes else {}
        rows: dict[_PartName, GridRow] = {}
        names: dict[GridRow, _PartName] = {}
        for each, own in zip(printings, printed, strict=True):
            seen: Counter[object] = Counter()
            for row in own:
                seen[name := plain_name(row.label)] += 1
                names[row] = row.line in each.reconciling, name, seen[name]
                rows.setdefault(names[row], replace(row, values={}))
        for period in periods:
            given = [own for own in printed if any(period in row.values for row in own[:2])]
            given = [own for own in given if not _is_superseded(own, totals.get(period), period)]
            best = min(given, key=lambda x: _shortfall(x, totals.get(period), period), default=())
            for row in (row for row in best if period in row.values):
                rows[names[row]].values[period] = row.values[period]
        filled = {p: v for p, v in totals.items() if any(p in r.values for r in rows.values())}
        item = self.financials.glossary.entries[printings[0].measure].name.capitalize()
        axis = next(a for a in _AXES if any(a in each.axes for each in printings))
        return [
            GridRow(f"{item} by {axis}", 0),
            *(rows[key] for key in sorted(rows, key=lambda key: key[0])),
            GridRow("Total", 0, None, filled, wholes[0] if wholes else None, "money", True),
        ]

    def _part(self, line: LineItem, periods: Sequence[Period]) -> GridRow:
        return self._row(line, periods, line.segment or line.label, 1)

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


def _printings(breakdowns: Sequence[Breakdown]) -> list[list[Breakdown]]:
    """The company's own breakdowns that its statements do not print, each with its reprints."""
    found: list[list[Breakdown]] = []
    for each in breakdowns:
        is_the_companys = "segment" in each.axes or (each.whole and each.whole.repeats)
        if is_the_companys and not each.within and not each.parts[0].statement:
            if known := next((own for own in found if _overlap(own[0], each)), None):
                known.append(each)
            else:
                found.append([each])
    return sorted(found, key=lambda own: (own[0].measure != "revenue", own[0].measure))


def _overlap(first: Breakdown, second: Breakdown) -> bool:
    """Whether they are one breakdown, printed twice or with a part renamed or added."""
    one, two = ({plain_name(part.segment) for part in each.parts} for each in (first, second))
    if first.measure != second.measure or 2 * len(one & two) > max(len(one), len(two)):
        return first.measure == second.measure
    pairs = zip(first.parts, second.parts, strict=False)
    return len(one) == len(two) and all(print_the_same(a.shared_with(b)) for a, b in pairs)


def _is_superseded(rows: Sequence[GridRow], total: Value | None, period: Period) -> bool:
    """Whether the parts are of a total that has since been restated, as after a spin-off."""
    if total is None or total.was is None or not _shortfall(rows, total, period)[0]:
        return False
    facts = (f for row in rows if period in row.values for f in row.values[period].program.facts)
    return all(fact.location.file != total.program.facts[0].location.file for fact in facts)


def _shortfall(rows: Sequence[GridRow], total: Value | None, period: Period) -> tuple[bool, int]:
    """How far a printing is from a whole column: whether it fails to add up, and its gaps."""
    values = [row.values[period].value for row in rows if period in row.values]
    adds_up = total and math.isclose(sum(values), total.value, rel_tol=_ROUNDING)
    return (False, 0) if adds_up else (True, len(rows) - len(values))
