"""`tieout fetch`: a company's reports, from its ticker."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

import tieout
from tieout.cli.progress import stoppable
from tieout.errors import showable


def fetch(
    tickers: Annotated[list[str], typer.Argument(help="Such as AAPL or BRK.B, or CIK numbers.")],
    form: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="10-K (the default), 10-Q, 20-F or release. Repeat it for more."
        ),
    ] = None,
    last: Annotated[int, typer.Option(min=1, help="How many periods of each form.")] = 1,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="Where to put a folder for each ticker.")
    ] = Path(),
    identity: Annotated[
        str | None,
        typer.Option(help="Your name and email address, for the SEC. They are remembered."),
    ] = None,
) -> None:
    """Download companies' reports from the SEC's EDGAR. Files already there are skipped."""
    _settle(identity)
    counts: Counter[bool] = Counter()

    def show(path: Path, is_new: bool) -> None:
        counts[is_new] += 1
        typer.echo(showable(str(path)))
        if not sys.stdout.isatty():
            typer.echo(f"{'Saved' if is_new else 'Kept'} {path.name}", err=True)

    with stoppable("The files so far are kept: run the same command to go on."):
        tieout.fetch(
            *tickers,
            form=form or "10-K",
            last=last,
            folder=output,
            identity=identity,
            progress=show,
        )
    typer.echo(f"{counts[True]:,} saved, {counts[False]:,} already there.", err=True)


def _settle(identity: str | None) -> None:
    """Remember who the user is, asking at a terminal the first time."""
    from tieout.fetching.requester import EXAMPLE, identity_file, known_identity, remember

    if not identity and not known_identity() and sys.stdin.isatty():
        identity = typer.prompt(f"The SEC asks who you are, like {EXAMPLE}", err=True)
    if identity:
        remember(identity)
        typer.echo(f"Your name and address are kept in {showable(str(identity_file()))}.", err=True)
