"""Growth, margins and returns for the periods of the statements."""

from collections.abc import Sequence

from tieout.financials import Financials
from tieout.financials.glossary_formulas import growth, worked_out
from tieout.financials.grid_rows import GridRow, Value
from tieout.financials.statement_grids import Grid
from tieout.financials.wording_rules import key_list, standard_label
from tieout.program.execute import execute
from tieout.program.language import flatten
from tieout.text.period import Period

_GROUPS = {
    "growth": "Growth on a year earlier",
    "margins": "Margins",
    "returns": "Returns on average balances, for whole years",
    "position": "At the period's end",
}


def ratio_grid(financials: Financials, grids: Sequence[Grid]) -> Grid | None:
    periods, rows = grids[0].periods, []
    for group, heading in _GROUPS.items():
        wanted = [period for period in periods if group != "returns" or period.months == 12]
        own = (_row(financials, group, key, wanted) for key in key_list("standard", group))
        if filled := [row for row in own if row.values]:
            rows += [GridRow(heading, 0), *filled]
    return Grid("ratios", periods, rows) if rows else None


def _row(financials: Financials, group: str, key: str, periods: Sequence[Period]) -> GridRow:
    entry, values = financials.glossary.entries[key], {}
    for period in periods:
        if found := (growth if group == "growth" else worked_out)(financials, key, period):
            program = flatten(found)
            values[period] = Value(period, execute(program), found, program)
    if "equity" in entry.ingredients:
        # A ratio to a deficit means nothing.
        values = {p: each for p, each in values.items() if not _has_deficit(financials, each)}
    unit = "fraction" if group == "growth" else entry.unit or "ratio"
    return GridRow(standard_label(entry), 1, key, values, unit=unit)


def _has_deficit(financials: Financials, value: Value) -> bool:
    equity = financials.item("equity")
    return any(f.value < 0 and financials.line_of(f) is equity for f in value.program.facts)
