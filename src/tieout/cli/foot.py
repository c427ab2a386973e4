"""`tieout foot`: whether a report's figures agree with each other."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import tieout
from tieout.cli.options import AsJson, GlossaryOption, Overwrite, Xlsx
from tieout.text.characters import plain

if TYPE_CHECKING:
    from tieout.financials.footing import Finding, Footing
    from tieout.report.records import Fact, Report

_WIDEST_SUM = 84


def foot(
    file: Annotated[Path, typer.Argument(help="The report to foot.")],
    earlier: Annotated[
        list[Path] | None,
        typer.Argument(help="Earlier filings, to check its comparatives against."),
    ] = None,
    glossary: GlossaryOption = None,
    as_json: AsJson = False,
    xlsx: Xlsx = None,
    overwrite: Overwrite = False,
) -> None:
    """Check that a report's totals add up. Its figures must also agree wherever printed."""
    from tieout.export.safe_writing import check_output, replacing
    from tieout.readers.named_reports import find_reports

    paths = [file, *(earlier or ())]
    if xlsx:
        check_output(xlsx, may_exist=overwrite, inputs=find_reports(paths))
    footing = tieout.foot(*paths, glossary=glossary)
    typer.echo(json.dumps(footing.to_dict()) if as_json else "\n".join(_lines(footing)))
    if xlsx:
        from tieout.export.footing_workbook import footing_workbook

        content = footing_workbook(footing)
        with replacing(xlsx) as out:
            out.write(content)


def _lines(footing: "Footing") -> Iterator[str]:
    from tieout.export.footing_words import coverage_line
    from tieout.financials.footing.findings import KIND_NAMES

    count, against = len(footing.differences), ", ".join(footing.earlier)
    yield plain(footing.report.name + (f" against {against}" if against else ""))
    found = f"{count or 'No'} difference{'s' * (count != 1)} in {len(footing.checks):,} checks"
    yield typer.style(found if footing.checks else "Nothing could be tested", bold=True)
    for finding in footing.differences:
        yield ""
        title = plain(f" {KIND_NAMES[finding.kind]}: {_named(finding.fact)}")
        yield typer.style("✗", fg="red") + title
        yield from (plain(f"  {head:<10}{text}") for head, text in _rows(finding, footing.report))
    yield ""
    yield typer.style(coverage_line(footing), bold=True)
    yield f"  {'':<26}{'Checks':>8}{'Differ':>8}{'Figures':>9}"
    coverage = footing.coverage()
    for kind, name in KIND_NAMES.items():
        if kind != "comparative" or footing.earlier:
            checks, differences, figures = coverage[kind]
            yield f"  {name:<26}{checks:>8,}{differences:>8,}{figures:>9,}"


def _rows(finding: "Finding", report: "Report") -> Iterator[tuple[str, str]]:
    from tieout.export.citations import measure_of, shortened
    from tieout.export.footing_words import as_printed, whereabouts
    from tieout.financials.precision import last_digit

    fact, finest = finding.fact, min(finding.figures, key=last_digit)
    expected = as_printed(finding.expected, fact, finest)
    yield "Printed", f"{fact.printed}  {measure_of(fact)}".rstrip()
    if len(finding.terms) == 1:
        other = finding.operands[0]
        yield "Expected", f"{expected}  {_named(other)}"
        yield "", whereabouts(other, report)
    else:
        terms = (f"{'+' if s > 0 else '-'} {as_printed(f.value, f)}" for s, f in finding.terms)
        working = shortened(" ".join(terms).removeprefix("+ "), _WIDEST_SUM)
        yield "Expected", f"{expected} = {working}"
    yield "Gap", as_printed(finding.gap, fact, finest)
    yield "Place", whereabouts(fact, report)
    if fact.location.sentence is not None:
        yield "", f'"{report.sentences[fact.location.sentence].text}"'
    if finding.suspect:
        cell, value, reasons = finding.suspect
        yield "Likeliest", f"{_named(cell)}: {cell.printed} for {as_printed(value, cell)}"
        yield "", "; ".join(reasons).capitalize()
        if cell.location.table != fact.location.table:
            yield "", whereabouts(cell, report)
    elif finding.kind != "comparative":
        yield "Likeliest", "nothing sets one of these figures apart"


def _named(fact: "Fact") -> str:
    from tieout.export.citations import shortened
    from tieout.export.footing_words import time_of

    return ", ".join(filter(None, (shortened(fact.label), time_of(fact))))
