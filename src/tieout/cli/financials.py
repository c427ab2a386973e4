"""`tieout financials`: the statements of one company, from one filing or several."""

import json
import sys
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import tieout
from tieout.cli.options import AsJson, GlossaryOption, Overwrite, Xlsx

if TYPE_CHECKING:
    from tieout.financials.grid_rows import GridRow, Value
    from tieout.financials.statement_grids import Grid

_LABEL_WIDTH = 52
_MARKS = ("* derived, or adjusted for a split", "† restated", "‡ not a line of the later filing")


def financials(
    files: Annotated[list[Path], typer.Argument(help="One company's reports, or their folder.")],
    by: Annotated[
        Literal["year", "quarter"] | None,
        typer.Option(help="Only years or only quarters, derived where need be."),
    ] = None,
    standard: Annotated[
        bool, typer.Option("--standard", help="Standard lines and labels, with costs positive.")
    ] = False,
    glossary: GlossaryOption = None,
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Write CSV, in full units.")] = False,
    xlsx: Xlsx = None,
    overwrite: Overwrite = False,
) -> None:
    """Build the three statements and the segment tables. Each period gets a column."""
    if as_json and as_csv:
        raise typer.BadParameter("Give --json or --csv, not both.")
    from tieout.export.safe_writing import check_output, replacing
    from tieout.readers.named_reports import find_reports

    if xlsx:
        check_output(xlsx, may_exist=overwrite, inputs=find_reports(files))
    found = tieout.open(*files, glossary=glossary).financials
    grids = cache(partial(found.grids, standard=standard))
    if xlsx:
        from tieout.export.statements_workbook import statements_workbook

        content = statements_workbook(found, grids(by=by or "all"))
        with replacing(xlsx) as file:
            file.write(content)
    if as_json:
        typer.echo(json.dumps(found.to_dict(by=by, standard=standard)))
    elif as_csv:
        from tieout.export.statements_csv import statements_csv

        sys.stdout.buffer.write(statements_csv(grids(by=by)))
    else:
        typer.echo("\n\n".join(map(_view, grids(by=by))))


def _view(grid: "Grid") -> str:
    from tieout.cli.listing import aligned
    from tieout.export.citations import money_words, shortened

    currency, scale = grid.money
    title = ", ".join(filter(None, (grid.title, money_words(currency, scale))))
    rows = [[title, *(f"{name.removeprefix('at ')} " for name in grid.periods.values())]]
    for row in grid.rows:
        label = shortened("  " * row.depth + row.label, _LABEL_WIDTH)
        rows.append([label, *(_cell(row, row.values.get(p), scale) for p in grid.periods)])
    values = [value for row in grid.rows for value in row.values.values()]
    marks = {_mark(value) for value in values}
    keys = [key for key in _MARKS if key[0] in marks]
    return "\n".join([*aligned(rows, right=set(range(1, len(rows[0])))), *keys])


def _cell(row: "GridRow", value: "Value | None", scale: float) -> str:
    if value is None:
        return ""
    if row.unit == "fraction":
        return f"{value.value:.1%}{_mark(value)}"
    if row.unit not in ("money", "count"):
        return f"{value.value:,.2f}{_mark(value)}"
    decimals = any(round(each.value / scale, 1) % 1 for each in row.values.values())
    return (
        f"{value.value / scale:,.{2 if decimals and scale == 1 else int(decimals)}f}{_mark(value)}"
    )


def _mark(value: "Value") -> str:
    if value.was or value.is_folded:
        return "†" if value.was else "‡"
    return " " if value.is_printed else "*"
