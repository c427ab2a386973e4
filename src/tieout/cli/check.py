"""`tieout check`: a call's figures against the reports. `tieout eval statements` tests it."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

import tieout
from tieout.cli.options import AsJson, GlossaryOption, ModelOption, Overwrite, Xlsx


def check(
    call: Annotated[Path, typer.Argument(help="A transcript, or any prose with figures.")],
    reports: Annotated[list[Path], typer.Argument(help="One or more reports of the company.")],
    everything: Annotated[
        bool, typer.Option("--all", help="Show every figure's working, and not the argument map.")
    ] = False,
    model: ModelOption = None,
    glossary: GlossaryOption = None,
    as_json: AsJson = False,
    xlsx: Xlsx = None,
    overwrite: Overwrite = False,
) -> None:
    """Recompute the figures stated on a call, or in a draft note, from the company's reports."""
    from tieout.export.files import check_output
    from tieout.export.records import answer_json
    from tieout.readers.transcript import read_transcript

    if xlsx:
        check_output(xlsx, may_exist=overwrite, inputs=[call, *reports])
    transcript = read_transcript(call)
    with _progress("Checking figures") as show:
        document = tieout.open(*reports, model=model, glossary=glossary)
        found = document.check(transcript, progress=show)
    if as_json:
        record = found.to_dict()
        for entry, statement in zip(record["statements"], found.statements, strict=True):
            entry["answer"] = answer_json(statement.answer, document.report)
        typer.echo(json.dumps(record))
    else:
        from tieout.cli.verdicts import check_view

        arguments = None if everything or not found.statements else tieout.mine(transcript)
        typer.echo(check_view(found, arguments, document.report))
    if xlsx:
        from tieout.export.entries import check_entries
        from tieout.export.workbook import save_workbook

        save_workbook(xlsx, check_entries(found, document.report))


def statements(
    reports: Annotated[list[Path], typer.Argument(help="Reports with both prose and tables.")],
    sentences: Annotated[int, typer.Option(min=1, help="The most to take from a report.")] = 20,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    model: ModelOption = None,
    as_json: AsJson = False,
) -> None:
    """Check each report's own prose against its tables, as printed and with figures altered."""
    from tieout.cli.listing import aligned
    from tieout.evaluation.statements import make_cases, run_cases, summarise, tables_only, tally
    from tieout.readers import read

    count: Counter[str] = Counter()
    with _progress("Checking reports") as show:
        for done, path in enumerate(reports):
            show(done, len(reports))
            report = read(path)
            if cases := make_cases(report, sentences, seed):
                document = tieout.Document(tables_only(report), model=model)
                count += tally(run_cases(report, cases, document.check))
    summary = summarise(count)
    rows = [(name.replace("_", " "), str(value)) for name, value in summary.items()]
    typer.echo(json.dumps(summary) if as_json else "\n".join(aligned(rows, right={1})))


@contextmanager
def _progress(title: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
