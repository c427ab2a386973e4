"""`tieout batch`: many questions of many reports."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from tieout.cli.options import GlossaryOption, ModelOption


def batch(
    questions: Annotated[Path, typer.Argument(help="JSON Lines of id, file, question, history.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="JSON Lines of answers.")],
    workers: Annotated[int | None, typer.Option(min=1, help="How many processes.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Start afresh.")] = False,
    model: ModelOption = None,
    glossary: GlossaryOption = None,
) -> None:
    """Answer many questions of many reports. Run it again to resume."""
    from tieout.batch.local import run_locally
    from tieout.batch.requests import read_requests
    from tieout.batch.run import run_batch
    from tieout.batch.work import Settings
    from tieout.export.files import check_output

    requests = read_requests(questions)
    check_output(output, may_exist=True, inputs=[questions, *{Path(r.path) for r in requests}])
    runner = partial(run_locally, workers=workers)
    run_batch(requests, output, Settings.checked(model, glossary), runner, overwrite=overwrite)
