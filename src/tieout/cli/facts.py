"""`tieout facts`: the numbers of a report, as they were understood."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import tieout
from tieout.cli.options import GlossaryOption
from tieout.errors import InputError

if TYPE_CHECKING:
    from tieout.report.records import Fact, Report

_SHOWN = 40


def facts(
    file: Annotated[Path, typer.Argument(help="A report: HTML, PDF, XLSX, CSV or plain text.")],
    words: Annotated[
        list[str] | None,
        typer.Argument(help='Words, periods and values: capex FY24, or "4.3 billion".'),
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
    glossary: GlossaryOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON Lines.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Write CSV.")] = False,
) -> None:
    """List or search a report's numbers. Each has its period, scale and place."""
    if as_json and as_csv:
        raise typer.BadParameter("Give --json or --csv, not both.")
    from tieout.readers import read

    report = read(file)
    if any(fact.recognised for fact in report.facts):
        from tieout.financials.history import vetted

        report = vetted(report)
    found, near = _select(report, " ".join(words or ()), period, table, glossary)
    if not found:
        _say_nothing_matches(report, near)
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


def _select(
    report: "Report", words: str, period: str | None, table: int | None, glossary: Path | None
) -> tuple[list["Fact"], Sequence["Fact"]]:
    """The matches, and what came near if there are none."""
    if table is not None and table >= len(report.tables):
        raise InputError(
            f"{report.name} has {len(report.tables)} tables, counted from 0. "
            "Search by words to see which table holds a fact."
        )
    matches, near = report.facts, report.facts[:0]
    # Listing them all needs neither the glossary nor the statements.
    if words or period is not None:
        found = tieout.Document(report, glossary=glossary).search(words, period=period)
        matches, near = found.facts, found.near
    return [fact for fact in matches if table is None or fact.location.table == table], near


def _say_nothing_matches(report: "Report", near: Sequence["Fact"]) -> None:
    from tieout.cli.listing import fact_lines

    advice = "The nearest are:" if near else "Try fewer words, or another period."
    typer.echo("\n".join([f"No fact matches. {advice}", *fact_lines(near)]), err=True)
