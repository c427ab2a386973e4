"""The statements as one CSV table, in full units."""

from collections.abc import Sequence

from tieout.export.safe_csv import csv_bytes
from tieout.financials.grid_rows import GridRow
from tieout.financials.statement_grids import Grid
from tieout.readers.own_outputs import STATEMENT_HEADS
from tieout.text.period import Period


def statements_csv(grids: Sequence[Grid]) -> bytes:
    """A balance stands under each period that ends on its date, or else under the date."""
    named = {period: name for grid in grids for period, name in grid.periods.items()}
    spans = [period for period in named if period.start]
    dates = [p for p in named if not p.start and not any(map(p.ends_with, spans))]
    columns = spans + dates
    rows = (
        [
            grid.kind,
            row.label,
            row.key,
            row.unit,
            _currency(row),
            *(_value(row, p) for p in columns),
        ]
        for grid in grids
        for row in grid.rows
    )
    return csv_bytes([[*STATEMENT_HEADS, *(named[p] for p in columns)], *rows])


def _currency(row: GridRow) -> str | None:
    return next((each.program.facts[0].currency for each in row.values.values()), None)


def _value(row: GridRow, period: Period) -> float | None:
    closing = (v for p, v in row.values.items() if not p.start and p.ends_with(period))
    found = row.values.get(period) or next(closing, None)
    return found.value if found else None
