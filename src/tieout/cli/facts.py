"""`tieout facts`: the numbers of a report, as they were understood."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tieout.errors import InputError

if TYPE_CHECKING:
    from tieout.report.records import Fact, Report

_SHOWN = 40


def facts(
    file: Annotated[Path, typer.Argument(help="A report: HTML, PDF, XLSX, CSV or plain text.")],
    words: Annotated[
        list[str] | None, typer.Argument(help="Words to look for in labels, columns and titles.")
    ] = None,
    period: Annotated[
        str | None,
        typer.Option("--period", "-p", help='For example FY24, "Q2 2023" or 2024-06-30.'),
    ] = None,
    table: Annotated[
        int | None,
        typer.Option("--table", "-t", min=0, help="Show this table as it was understood."),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help=f"List every fact, not only the first {_SHOWN}.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON Lines.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Write CSV.")] = False,
) -> None:
    """List or search a report's numbers, with their period, scale and place."""
    if as_json and as_csv:
        raise typer.BadParameter("Give --json or --csv, not both.")
    from tieout.readers import read

    report = read(file)
    found = _select(report, " ".join(words or ()), period, table)
    if as_json:
        sys.stdout.writelines(json.dumps(fact.to_dict()) + "\n" for fact in found)
        return
    from tieout.cli import listing

    if as_csv:
        sys.stdout.buffer.write(listing.as_csv(found))
    elif table is not None and not words and period is None:
        typer.echo(listing.table_view(report, table, found))
    elif found:
        shown = found if everything else found[:_SHOWN]
        typer.echo(listing.fact_list(report, shown))
        if len(shown) < len(found):
            typer.echo(f"{len(found) - len(shown):,} more. Add words, or --all.", err=True)
    if not found:
        typer.echo("No fact matches. Try fewer words, or another period.", err=True)


def _select(report: "Report", words: str, period: str | None, table: int | None) -> list["Fact"]:
    from tieout.report.search import one_period, search

    if table is not None and table >= len(report.tables):
        raise InputError(
            f"{report.name} has {len(report.tables)} tables, counted from 0. "
            "Search by words to see which table holds a fact."
        )
    found = search(report, words, None if period is None else one_period(period, report))
    return [fact for fact in found if table is None or fact.location.table == table]
