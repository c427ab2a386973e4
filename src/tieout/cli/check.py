"""`tieout check`: the figures of a call or a draft against the reports."""

import json
from pathlib import Path
from typing import Annotated

import typer

import tieout
from tieout.cli.options import AsJson, GlossaryOption, ModelOption, Overwrite, Xlsx
from tieout.cli.progress import progress
from tieout.errors import showable

# Status 1 is bad input and 2 is bad usage.
_DISAGREES = 3


def check(
    call: Annotated[
        Path,
        typer.Argument(help="A transcript, or a draft: Word, Markdown, PDF, HTML or PowerPoint."),
    ],
    reports: Annotated[list[Path], typer.Argument(help="One or more reports of the company.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write a marked-up copy: .docx for Word, or .html."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help=f"Exit with status {_DISAGREES} if a figure disagrees.")
    ] = False,
    everything: Annotated[bool, typer.Option("--all", help="Show every figure's working.")] = False,
    claims: Annotated[
        bool, typer.Option("--claims", help="Also show the claims that rest on figures.")
    ] = False,
    model: ModelOption = None,
    glossary: GlossaryOption = None,
    as_json: AsJson = False,
    xlsx: Xlsx = None,
    overwrite: Overwrite = False,
) -> None:
    """Check a draft's or a call's figures against the reports."""
    from tieout.api.checks import open_against
    from tieout.export.answer_records import answer_json
    from tieout.export.marked_copy import check_format, save_marked
    from tieout.export.safe_writing import check_output
    from tieout.readers.named_reports import find_reports
    from tieout.readers.transcript import read_transcript

    for path in filter(None, (xlsx, output)):
        check_output(path, may_exist=overwrite, inputs=[call, *find_reports(reports)])
    if output:
        check_format(output, call)
    transcript = read_transcript(call)
    with progress("figures") as show:
        document = open_against(call, reports, model, glossary)
        found = document.check(transcript, progress=show)
    if as_json:
        typer.echo(json.dumps(found.to_dict(lambda answer: answer_json(answer, document.report))))
    else:
        from tieout.cli.verdicts import check_view

        arguments = tieout.mine(transcript) if claims else None
        typer.echo(check_view(found, document.report, everything, arguments))
    if output:
        save_marked(output, call, transcript, found, document.report)
        typer.echo(showable(f"Wrote {output}"), err=True)
    if xlsx:
        from tieout.export.answer_entries import check_entries
        from tieout.export.answer_workbook import save_workbook

        save_workbook(xlsx, check_entries(found, document.report))
    if strict and found.disagreements:
        raise typer.Exit(_DISAGREES)
