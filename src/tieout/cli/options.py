"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tieout.errors import showable

if TYPE_CHECKING:
    from tieout.assistant.endpoint import Assistant

AsJson = Annotated[bool, typer.Option("--json", help="Write JSON.")]
ModelOption = Annotated[
    Path | None, typer.Option("--model", help="A folder that `tieout train answerer` wrote.")
]
GlossaryOption = Annotated[
    Path | None, typer.Option("--glossary", help="A TOML file of your own synonyms and metrics.")
]
Xlsx = Annotated[
    Path | None, typer.Option("--xlsx", help="Also write a workbook whose formulas recompute.")
]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace the output file if it exists.")
]
AssistantUrl = Annotated[
    str | None,
    typer.Option(
        "--assistant",
        metavar="URL",
        help="An OpenAI-compatible API, which is sent declined questions and parts of the report.",
    ),
]
AssistantModel = Annotated[
    str | None,
    typer.Option("--assistant-model", metavar="NAME", help="The model's name at that API."),
]


def assistant_of(url: str | None, model: str | None) -> "Assistant | None":
    """Says what will be sent, and where, before anything is."""
    if url is None and model is None:
        return None
    if url is None or model is None:
        raise typer.BadParameter("Give --assistant URL and --assistant-model NAME together.")
    from tieout.assistant.endpoint import Assistant

    assistant = Assistant(url, model)
    typer.echo(showable(assistant.notice), err=True)
    return assistant
