"""What a finished batch shows and exports."""

from collections import Counter
from pathlib import Path

import typer

from tieout.batch.answer_grid import REPORT_HEADS, entries_of, grid_of
from tieout.batch.output import read_rows
from tieout.cli.listing import aligned
from tieout.export.answer_csv import csv_bytes
from tieout.export.answer_entries import FAILED, Grid, entry_table, grid_table
from tieout.export.citations import shortened
from tieout.export.safe_writing import replacing
from tieout.text.characters import plain

_ERRORS_SHOWN = 5
_NAME_WIDTH = 32


def report_batch(output: Path, *, as_grid: bool, xlsx: Path | None, csv: Path | None) -> None:
    grid = grid_of(read_rows(output)) if as_grid else None
    if xlsx:
        from tieout.export.answer_workbook import save_workbook

        save_workbook(xlsx, entries_of(read_rows(output)), grid)
    if csv:
        entries = entries_of(read_rows(output))
        table = grid_table(grid, [e.value for e in entries]) if grid else entry_table(entries)
        with replacing(csv) as file:
            file.write(csv_bytes(table))
    typer.echo(_summary(output), err=True)
    if grid:
        typer.echo(_grid_view(grid, [row.get("text", FAILED) for row in read_rows(output)]))


def _summary(output: Path) -> str:
    answered = declined = 0
    errors: Counter[str] = Counter()
    for row in read_rows(output):
        if "error" in row:
            errors[row["error"]] += 1
        else:
            answered += row["answer"] is not None
            declined += row["answer"] is None
    counts = f"{answered:,} answered, {declined:,} declined, {errors.total():,} failed"
    causes = (f"  {error}" for error, _ in errors.most_common(_ERRORS_SHOWN))
    return "\n".join(map(plain, (f"{counts}. Written to {output}.", *causes)))


def _grid_view(grid: Grid, texts: list[str]) -> str:
    questions = grid.heads[len(REPORT_HEADS) :]
    rows = [["", "", *(f"[{at}]" for at in range(1, len(questions) + 1))]]
    rows += [
        [shortened(company or "", _NAME_WIDTH), period or "", *(texts[at] for at in own)]
        for (company, _, period, _), own in grid.lines
    ]
    legend = (plain(f"[{at}] {question}") for at, question in enumerate(questions, 1))
    return "\n".join([*legend, "", *aligned(rows, right=set(range(2, len(rows[0]))))])
