"""`tieout mcp`: the tools, for an assistant."""

from pathlib import Path
from typing import Annotated

import typer

from tieout.cli.extras import need_answering, need_extra
from tieout.cli.options import GlossaryOption, ModelOption


def mcp(
    folders: Annotated[list[Path], typer.Argument(help="The only folders that it may read.")],
    model: ModelOption = None,
    glossary: GlossaryOption = None,
) -> None:
    """Serve tools to an assistant. It speaks the Model Context Protocol on stdin and stdout."""
    need_extra("mcp", "mcp")
    from tieout.mcp.server import create_server
    from tieout.mcp.shelf import Shelf

    shelf = Shelf(folders, model, glossary)
    need_answering(model, glossary)
    create_server(shelf).run()
