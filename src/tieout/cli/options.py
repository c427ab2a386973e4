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
Xlsx = Annotated[
    Path | None, typer.Option("--xlsx", help="Also write a workbook whose formulas recompute.")
]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace the output file if it exists.")
]
