"""How far a long command has come, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

_LOG_SECONDS = 10
_INTERRUPTED = 130


@contextmanager
def progress(things: str) -> Iterator[Callable[[int, int], None]]:
    """Tell it how many are done, and of how many. A terminal gets a bar, and a log a few lines."""
    if not sys.stderr.isatty():
        yield _logger(things)
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(things.capitalize(), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def stoppable(advice: str) -> Iterator[None]:
    """On Ctrl-C, say how to go on."""
    try:
        yield
    except KeyboardInterrupt:
        typer.echo(f"\nStopped. {advice}", err=True)
        raise typer.Exit(_INTERRUPTED) from None


def _logger(things: str) -> Callable[[int, int], None]:
    logged = time.monotonic()

    def log(done: int, total: int) -> None:
        nonlocal logged
        if time.monotonic() - logged > _LOG_SECONDS:
            typer.echo(f"{done:,} of {total:,} {things}", err=True)
            logged = time.monotonic()

    return log
