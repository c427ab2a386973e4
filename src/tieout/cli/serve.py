"""`tieout serve`: the web page, on this machine only."""

import socket
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from tieout.cli.extras import need_answering, need_extra
from tieout.cli.options import (
    AssistantModel,
    AssistantUrl,
    GlossaryOption,
    ModelOption,
    assistant_of,
)
from tieout.errors import InputError

_LOOPBACK = "127.0.0.1"


def serve(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Reports, calls, drafts or folders to open.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    model: ModelOption = None,
    glossary: GlossaryOption = None,
    assistant_url: AssistantUrl = None,
    assistant_model: AssistantModel = None,
) -> None:
    """Open a page for questions, statements and checks."""
    need_extra("web", "fastapi", "uvicorn", "PIL")
    import uvicorn

    from tieout.readers import load
    from tieout.readers.named_reports import find_reports
    from tieout.web.app import create_app
    from tieout.web.browser_launch import opened_in_browser
    from tieout.web.desk import Desk
    from tieout.web.guard import new_token

    assistant = assistant_of(assistant_url, assistant_model)
    with _listener(port) as listener:
        need_answering(model, glossary)
        desk = Desk(model, glossary, assistant)
        opened = [desk.open(load(file), file.name) for file in find_reports(files or ())]
        for refusal in desk.gather(opened)[1]:
            typer.echo(refusal, err=True)
        token = new_token()
        config = uvicorn.Config(
            create_app(desk, token),
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            ws="none",
            lifespan="off",
        )
        address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/{token}/"
        typer.echo(address)
        typer.echo("Open that address, and keep it private. Ctrl-C stops the server.", err=True)
        with opened_in_browser(address) if browser else nullcontext():
            uvicorn.Server(config).run([listener])


def _listener(port: int) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise InputError(f"Port {port} is taken or reserved. Give another with --port.") from error
