"""What a finished batch shows and exports."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import typer

from tieout.batch.output import read_rows
from tieout.batch.row_layouts import entries_of, grid_of
from tieout.cli.listing import aligned
from tieout.export.answer_entries import FAILED, QUOTED, Entry, entry_table
from tieout.export.answer_grids import AnswerGrid, GridCell
from tieout.export.answer_records import is_declined
from tieout.export.citations import shortened
from tieout.export.safe_csv import csv_bytes
from tieout.export.safe_writing import replacing
from tieout.text.characters import plain

_ERRORS_SHOWN = 5
_NAME_WIDTH, _NOTE_WIDTH = 32, 40


def report_batch(output: Path, *, as_grid: bool, xlsx: Path | None, csv: Path | None) -> None:
    grid = grid_of(read_rows(output)) if as_grid else None
    if xlsx:
        from tieout.export.answer_workbook import save_workbook

        save_workbook(xlsx, entries_of(read_rows(output)), grid)
    if csv:
        entries = entries_of(read_rows(output))
        table = _grid_table(grid, entries) if grid else entry_table(entries)
        with replacing(csv) as file:
            file.write(csv_bytes(table))
    typer.echo(_summary(output), err=True)
    if grid:
        typer.echo(_grid_view(grid, list(map(_text, entries_of(read_rows(output))))))


def _grid_table(grid: AnswerGrid, entries: Iterable[Entry]) -> Iterable[Sequence[object]]:
    """Notes come last, so that a question's column is in the same place with or without them."""
    values: list[object] = [entry.value for entry in entries]
    return grid.table(values, notes_last=True)


def _summary(output: Path) -> str:
    answered = assisted = declined = 0
    errors: Counter[str] = Counter()
    for row in read_rows(output):
        if "error" in row:
            errors[row["error"]] += 1
        else:
            answered += not is_declined(row)
            assisted += bool(row.get("assistant"))
            declined += is_declined(row)
    share = f" ({assisted:,} by the assistant)" * bool(assisted)
    counts = f"{answered:,} answered{share}, {declined:,} declined, {errors.total():,} failed"
    causes = (f"  {error}" for error, _ in errors.most_common(_ERRORS_SHOWN))
    return "\n".join(map(plain, (f"{counts}. Written to {output}.", *causes)))


def _text(entry: Entry) -> str:
    return str(entry.value if entry.quote else entry.record.get("text", FAILED))


def _grid_view(grid: AnswerGrid, texts: list[str]) -> str:
    def shown(cell: GridCell | None) -> tuple[str, str]:
        if cell is None:
            return "", ""
        text = texts[cell.entry]
        notes = [note for note in cell.note.split(", ") if note not in text.split()]
        # A quote has room only for its page.
        return text, shortened(", ".join(notes[:1] if text == QUOTED else notes), _NOTE_WIDTH)

    numbers = range(1, len(grid.questions) + 1)
    rows = [["", "", *(text for at in numbers for text in (f"[{at}]", ""))]]
    last = None
    for about, cells in grid.lines():
        company, _, period, _ = (None,) * 4 if about is last else about
        texts_and_notes = (text for cell in cells for text in shown(cell))
        rows.append([shortened(company or "", _NAME_WIDTH), period or "", *texts_and_notes])
        last = about
    legend = (plain(f"[{at}] {question}") for at, question in enumerate(grid.questions, 1))
    return "\n".join([*legend, "", *aligned(rows, right={2 * at for at in numbers})])
