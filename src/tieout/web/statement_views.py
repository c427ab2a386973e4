"""What the page is told of a company's statements, and of how its tables foot."""

from collections import Counter

from tieout.export.answer_records import Record, fact_record
from tieout.export.citations import heading_of, money_words, place_of
from tieout.export.footing_words import as_printed, coverage_line
from tieout.financials.footing import Finding, Footing
from tieout.financials.footing.findings import KIND_NAMES
from tieout.financials.grid_rows import GridRow, Value
from tieout.financials.precision import last_digit
from tieout.financials.statement_grids import Grid
from tieout.report.records import Fact, Report


def grid_view(grid: Grid) -> Record:
    currency, scale = grid.money
    return {
        "kind": grid.kind,
        "title": grid.title,
        "measure": money_words(currency, scale),
        "scale": scale,
        "periods": [
            {"name": name.removeprefix("at "), "months": period.months}
            for period, name in grid.periods.items()
        ],
        "rows": [_row(row, grid) for row in grid.rows],
    }


def _row(row: GridRow, grid: Grid) -> Record:
    cells = [_cell(value) if (value := row.values.get(each)) else None for each in grid.periods]
    about = {"label": row.label, "depth": row.depth, "unit": row.unit, "is_total": row.is_total}
    return about | {"cells": cells}


def _cell(value: Value) -> Record:
    plain_mark = None if value.is_printed else "derived"
    return {
        "value": value.value,
        "fact": value.program.facts[0].id if value.is_printed else None,
        "mark": "restated" if value.was else "folded" if value.is_folded else plain_mark,
    }


def footing_view(footing: Footing) -> Record:
    """Differences first, then the tables that were tested, and a tick for each tested figure."""
    ticks: dict[str, Record] = {}
    firsts: dict[int, Fact] = {}
    counts: Counter[tuple[int | None, str]] = Counter()
    for check in footing.checks:
        table = check.fact.location.table
        counts[table, check.verdict] += 1
        if table is not None:
            firsts.setdefault(table, check.fact)
        suspects = [check.suspect.fact] if check.suspect else []
        for fact in [*(check.figures if len(check.terms) == 1 else [check.fact]), *suspects]:
            tick = ticks.setdefault(fact.id, {"verdict": check.verdict, "checks": []})
            if check.verdict == tick["verdict"] and KIND_NAMES[check.kind] not in tick["checks"]:
                tick["checks"].append(KIND_NAMES[check.kind])
    tables = [
        {
            "fact": fact.id,
            "heading": heading_of(fact, footing.report) or "Untitled table",
            "place": place_of(fact),
            "ties": counts[table, "ties"],
            "differs": counts[table, "differs"],
        }
        for table, fact in sorted(firsts.items(), key=lambda p: (-counts[p[0], "differs"], p[0]))
    ]
    return {
        "file": footing.report.name,
        "earlier": footing.earlier,
        "checks": len(footing.checks),
        "coverage": coverage_line(footing),
        "differences": [_difference(each, footing.report) for each in footing.differences],
        "tables": tables,
        "ticks": ticks,
    }


def _difference(finding: Finding, report: Report) -> Record:
    fact, finest, suspect = finding.fact, min(finding.figures, key=last_digit), finding.suspect
    return finding.to_dict(lambda each: fact_record(each, report)) | {
        "kind": KIND_NAMES[finding.kind],
        "expected": as_printed(finding.expected, fact, finest),
        "gap": as_printed(finding.gap, fact, finest),
        "signs": [sign for sign, _ in finding.terms],
        "repair": suspect and as_printed(suspect.value, suspect.fact),
    }
