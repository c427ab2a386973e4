"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Write JSON.")]
ModelOption = Annotated[
    Path | None, typer.Option("--model", help="A folder that `tieout train answerer` wrote.")
]
GlossaryOption = Annotated[
    Path | None, typer.Option("--glossary", help="A TOML file of your own synonyms and metrics.")
]
