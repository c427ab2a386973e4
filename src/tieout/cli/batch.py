"""`tieout batch`: many questions of many reports."""

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from tieout.cli.extras import need_answering, need_extra
from tieout.cli.options import (
    AssistantModel,
    AssistantUrl,
    GlossaryOption,
    ModelOption,
    assistant_of,
)
from tieout.cli.progress import progress, stoppable
from tieout.errors import InputError

if TYPE_CHECKING:
    from tieout.batch.run import Runner

_RAY_ADDRESS = re.compile(r"auto|local|.+:\d+")


class BatchCommand(TyperCommand):
    """Lets --ray stand with or without an address, which Typer cannot declare."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        filled = [
            "--ray=local" if word == "--ray" and not _RAY_ADDRESS.fullmatch(following) else word
            for word, following in zip(args, [*args[1:], ""], strict=False)
        ]
        return super().parse_args(ctx, filled)


def batch(
    questions: Annotated[
        Path,
        typer.Argument(
            help="JSON Lines of id, file, question and history; or, with reports, a plain list."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The answers, as JSON Lines.")],
    reports: Annotated[
        list[Path] | None, typer.Argument(help="Reports or folders to ask every question of.")
    ] = None,
    xlsx: Annotated[Path | None, typer.Option(help="Also write a workbook of formulas.")] = None,
    csv: Annotated[Path | None, typer.Option(help="Also write the values as CSV.")] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, max=1024, help="How many processes. Default: one a core.")
    ] = None,
    ray: Annotated[
        str | None,
        typer.Option(metavar="[ADDRESS]", help="Run on Ray: here, or on the cluster at HOST:PORT."),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Start afresh, and replace the outputs.")
    ] = False,
    model: ModelOption = None,
    glossary: GlossaryOption = None,
    assistant_url: AssistantUrl = None,
    assistant_model: AssistantModel = None,
) -> None:
    """Answer many questions of many reports. Run it again to resume."""
    outputs = [path for path in (output, xlsx, csv) if path]
    is_repeated = len({path.resolve() for path in outputs}) < len(outputs)
    if is_repeated or output.suffix.lower() in (".xlsx", ".csv"):
        raise typer.BadParameter("Give -o a .jsonl file, and --xlsx and --csv files of their own.")
    assistant = assistant_of(assistant_url, assistant_model)
    runner = _runner(ray, workers)
    from tieout.batch.requests import cross, read_requests
    from tieout.batch.run import run_batch
    from tieout.batch.work import Settings
    from tieout.cli.batch_results import report_batch
    from tieout.export.safe_writing import check_output
    from tieout.readers.named_reports import find_reports

    if reports:
        if missing := next((path for path in reports if not path.exists()), None):
            raise InputError(f"{missing} does not exist. Check the path.")
        requests = cross(questions, find_reports(reports, but=[questions]))
    else:
        requests = read_requests(questions)
    inputs = {questions, glossary or questions, *(Path(request.path) for request in requests)}
    for path in outputs:
        check_output(path, may_exist=overwrite or path is output, inputs=inputs)
    need_answering(model, glossary)
    settings = Settings.stamped(model, glossary, assistant)
    again = "the command without --overwrite" if overwrite else "the same command"
    advice = f"The answers so far are kept: run {again} to go on."
    with stoppable(advice), progress("questions") as show:
        kept = run_batch(requests, output, settings, runner, overwrite=overwrite, progress=show)
    if kept:
        typer.echo(f"Kept {kept:,} answers from an earlier run.", err=True)
    report_batch(output, as_grid=bool(reports), xlsx=xlsx, csv=csv)


def _runner(address: str | None, workers: int | None) -> "Runner":
    if address is None:
        from tieout.batch.local import run_locally

        return partial(run_locally, workers=workers)
    need_extra("ray", "ray", "pyarrow", "pandas")
    from tieout.batch.cluster import run_on_ray

    return partial(run_on_ray, workers=workers, address=address)
