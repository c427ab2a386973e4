"""`tieout ask`: one question, or a conversation at a prompt."""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tieout.cli.options import (
    AsJson,
    AssistantModel,
    AssistantUrl,
    GlossaryOption,
    ModelOption,
    Overwrite,
    Xlsx,
    assistant_of,
)
from tieout.errors import InputError

if TYPE_CHECKING:
    from tieout import Answer, Document


def ask(
    file: Annotated[Path, typer.Argument(help="A report, or a folder of one company's.")],
    question: Annotated[str | None, typer.Argument(help="Leave it out to get a prompt.")] = None,
    after: Annotated[
        list[str] | None,
        typer.Option(
            metavar="QUESTION", help="A question that this follows. Repeat it, oldest first."
        ),
    ] = None,
    more: Annotated[
        list[Path] | None,
        typer.Option(
            "--with",
            metavar="PATH",
            help="Another report or folder of the company. Repeat it for more.",
        ),
    ] = None,
    model: ModelOption = None,
    glossary: GlossaryOption = None,
    assistant_url: AssistantUrl = None,
    assistant_model: AssistantModel = None,
    as_json: AsJson = False,
    xlsx: Xlsx = None,
    overwrite: Overwrite = False,
) -> None:
    """Answer a question about a report. It shows the calculation and the cells it came from."""
    from tieout.api.cold_start import open_to_ask

    assistant = assistant_of(assistant_url, assistant_model)
    files = [file, *(more or ())]
    if xlsx:
        from tieout.export.safe_writing import check_output
        from tieout.readers.named_reports import find_reports

        check_output(xlsx, may_exist=overwrite, inputs=find_reports(files))
    document = open_to_ask(files, model, glossary, assistant)
    from tieout.cli.answers import answer_view
    from tieout.export.answer_records import answer_json

    report, answers = document.report, []
    asked = (
        _conversation(document, after)
        if question is None
        else [document.ask(question, after=after)]
    )
    try:
        for answer in asked:
            answers.append(answer)
            typer.echo(
                json.dumps(answer_json(answer, report)) if as_json else answer_view(answer, report)
            )
    finally:
        # A conversation that is left with Ctrl-C keeps its answers too.
        if xlsx and answers:
            from tieout.export.answer_entries import answer_entries
            from tieout.export.answer_workbook import save_workbook

            save_workbook(xlsx, answer_entries(answers, report))


def _conversation(document: "Document", after: list[str] | None) -> Iterator["Answer"]:
    """The number of an alternative takes it as the answer, which follow-ups then build on."""
    last: Answer | list[str] | None = after
    offered: dict[str, Answer] = {}
    for line in _typed_lines(document.report.company or document.report.name):
        if taken := offered.get(number := line.strip("[].")):
            yield (last := taken)
            continue
        if len(number) == 1 and number.isdecimal() and sys.stdin.isatty():
            typer.echo(f"No answer is numbered {number}. Ask a question.", err=True)
            continue
        try:
            last = document.ask(line, after=last)
        except InputError as error:
            if not sys.stdin.isatty():
                raise
            typer.echo(error, err=True)
            continue
        offered = {str(at): other for at, other in enumerate(last.alternatives, 1)}
        yield last
        if offered and sys.stdin.isatty():
            typer.echo("Type a number to take that answer.", err=True)


def _typed_lines(subject: str) -> Iterator[str]:
    from tieout.text.characters import plain

    is_person = sys.stdin.isatty()
    if is_person:
        with suppress(ImportError):
            import readline  # noqa: F401  (gives `input` line editing and history)
        typer.echo(f"Ask about {plain(subject)}. Follow-ups work. Type quit to leave.", err=True)
    with suppress(EOFError):
        while (line := input("\n> " * is_person).strip()).lower() not in ("quit", "exit"):
            if line:
                yield line
