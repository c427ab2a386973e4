"""`tieout check`: a call's figures against the reports."""

import json
from pathlib import Path
from typing import Annotated

import typer

import tieout
from tieout.cli.options import AsJson, GlossaryOption, ModelOption, Overwrite, Xlsx
from tieout.cli.progress import progress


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
    from tieout.api.checks import open_against
    from tieout.export.answer_records import answer_json
    from tieout.export.safe_writing import check_output
    from tieout.readers.folders import find_reports
    from tieout.readers.transcript import read_transcript

    if xlsx:
        check_output(xlsx, may_exist=overwrite, inputs=[call, *find_reports(reports)])
    transcript = read_transcript(call)
    with progress("figures") as show:
        document = open_against(call, reports, model, glossary)
        found = document.check(transcript, progress=show)
    if as_json:
        typer.echo(json.dumps(found.to_dict(lambda answer: answer_json(answer, document.report))))
    else:
        from tieout.cli.verdicts import check_view

        arguments = None if everything or not found.statements else tieout.mine(transcript)
        typer.echo(check_view(found, arguments, document.report))
    if xlsx:
        from tieout.export.answer_entries import check_entries
        from tieout.export.answer_workbook import save_workbook

        save_workbook(xlsx, check_entries(found, document.report))
