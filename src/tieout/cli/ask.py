"""`tieout ask`: one question, or a conversation at a prompt."""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import tieout
from tieout.cli.options import AsJson, GlossaryOption, ModelOption
from tieout.errors import InputError

if TYPE_CHECKING:
    from tieout import Answer, Document


def ask(
    file: Annotated[Path, typer.Argument(help="A report: HTML, PDF, XLSX, CSV or plain text.")],
    question: Annotated[str | None, typer.Argument(help="Leave it out to get a prompt.")] = None,
    after: Annotated[
        list[str] | None,
        typer.Option(help="An earlier question that this one follows. Repeat it, oldest first."),
    ] = None,
    model: ModelOption = None,
    glossary: GlossaryOption = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question about a report, with the calculation and the cells it came from."""
    document = tieout.open(file, model=model, glossary=glossary)
    if question is not None:
        _show(document.ask(question, after=after), document, as_json)
        return
    last: Answer | list[str] | None = after
    for line in _typed_lines(document.report.company or document.report.name):
        try:
            last = document.ask(line, after=last)
        except InputError as error:
            if not sys.stdin.isatty():
                raise
            typer.echo(error, err=True)
        else:
            _show(last, document, as_json)


def _show(answer: "Answer", document: "Document", as_json: bool) -> None:
    from tieout.cli.answers import answer_view

    typer.echo(json.dumps(answer.to_dict()) if as_json else answer_view(answer, document.report))


def _typed_lines(subject: str) -> Iterator[str]:
    from tieout.cli.listing import plain

    is_person = sys.stdin.isatty()
    if is_person:
        with suppress(ImportError):
            import readline  # noqa: F401  (gives `input` line editing and history)
        typer.echo(f"Ask about {plain(subject)}. Follow-ups work. Type quit to leave.", err=True)
    with suppress(EOFError):
        while (line := input("\n> " * is_person).strip()).lower() not in ("quit", "exit"):
            if line:
                yield line
