"""The statements as an analyst lays them out: a row for each item, a column for each period."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from tieout.errors import InputError
from tieout.financials.accounts import Financials
from tieout.financials.grid_periods import grid_periods
from tieout.financials.grid_rows import GridRow, RowMaker
from tieout.financials.line_items import LineItem
from tieout.financials.segment_rows import segment_rows, shown_breakdowns
from tieout.financials.wording_rules import key_list
from tieout.report.records import PATH_SEPARATOR
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.glossary import Keywords, Statement, keywords
from tieout.text.period import Period

By = Literal["year", "quarter", "all"]

TITLES = {
    "income": "Income statement",
    "balance": "Balance sheet",
    "cash_flow": "Cash flow statement",
    "segments": "Segments",
    "ratios": "Ratios",
}
_FEWEST_FROM_NOTES = 3

logger = logging.getLogger(__name__)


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
    if doubted := sum(bool(fact.recognised and fact.doubt) for fact in report.facts):
        logger.warning("Figures that OCR may have misread were left out: %d.", doubted)
    grids = [_statement(financials, kind, by, standard) for kind in financials.statements]
    grids = [grid for grid in (*grids, _segments(financials, by)) if grid.periods]
    if not (kinds := {grid.kind for grid in grids}):
        raise InputError(
            f"{report.name} gives no whole {by}. Add other reports, or ask for all periods."
        )
    lacking = [TITLES[kind].lower() for kind in financials.statements if kind not in kinds]
    if lacking and by in ("year", "quarter"):
        logger.warning("No whole %s is in the %s. Add other reports.", by, " or ".join(lacking))
    return grids


def _statement(financials: Financials, kind: Statement, by: By | None, standard: bool) -> Grid:
    lines, report = financials.statements[kind], financials.report
    maker = RowMaker(financials, grid_periods(lines, report, by))
    if standard:
        is_a_bank = all(map(financials.item, ("net_interest_income", "noninterest_expense")))
        rows = [maker.standard(key) for key in key_list("standard", "bank_" * is_a_bank + kind)]
    else:
        rows = _as_printed(lines, maker)
    own = {fact.id for line in lines for fact in line.facts}
    periods = [period for period in maker.periods if _makes_a_column(period, rows, own)]
    grid = _tidied(kind, periods, rows, report.calendar)
    return grid if standard else replace(grid, beside=_beside(lines, maker))


def _makes_a_column(period: Period, rows: Sequence[GridRow], own: set[str]) -> bool:
    """Not where a note prints a line or two for it. `own` are the ids of the statement's facts."""
    values = (row.values[period] for row in rows if period in row.values)
    facts = [each.program.facts[0] for each in values if each.period.months == period.months]
    return len(facts) >= _FEWEST_FROM_NOTES or any(fact.id in own for fact in facts)


def _segments(financials: Financials, by: By | None) -> Grid:
    shown, report = shown_breakdowns(financials), financials.report
    lines = [line for own in shown for each in own for line in each.parts]
    maker = RowMaker(financials, grid_periods(lines, report, by, with_balances=True))
    return _tidied("segments", maker.periods, segment_rows(shown, maker), report.calendar)


def _as_printed(lines: Sequence[LineItem], maker: RowMaker) -> list[GridRow]:
    rows: list[GridRow] = []
    above: list[Keywords] = []
    shown: set[tuple[Keywords, ...]] = set()
    for line in lines:
        parents = list(filter(None, line.parents.split(PATH_SEPARATOR)))
        path = [keywords(step) for step in (*parents, line.leaf)]
        for depth, heading in enumerate(parents):
            # A filing may indent a line under one with figures, which then needs no heading.
            if above[: depth + 1] != path[: depth + 1] and tuple(path[: depth + 1]) not in shown:
                rows.append(GridRow(heading, depth))
        rows.append(maker.printed(line, line.label, len(parents)))
        shown.add(tuple(above := path))
    _mark_folded(rows, maker.periods)
    return rows


def _beside(lines: Sequence[LineItem], maker: RowMaker) -> list[GridRow]:
    places = {(line.table, line.first.location.row): line for line in lines}
    rows = (
        maker.printed(other, f"{line.label} ({other.column or other.first.currency})", 0)
        for other in maker.financials.items
        if not (other.statement or other.parts or other.first.location.span)
        and (line := places.get((other.table, other.first.location.row)))
    )
    return [row for row in rows if row.values]


def _tidied(
    kind: str, periods: Sequence[Period], rows: Sequence[GridRow], calendar: FiscalCalendar
) -> Grid:
    """Without empty rows and headings, and without columns that hold only carried balances."""
    own = {p for row in rows for p, value in row.values.items() if value.period.months == p.months}
    names = {period: calendar.name(period) for period in periods if period in own}
    kept: list[GridRow] = []
    for row in reversed(rows):
        values = {period: value for period, value in row.values.items() if period in names}
        is_heading = row.unit is None
        if values or (is_heading and kept and kept[-1].depth > row.depth):
            kept.append(replace(row, values=values))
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
