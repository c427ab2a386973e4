"""The `tieout` command. Each command imports what it needs when it runs, so help is instant."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from tieout.cli import evaluate, finarg, ppef, train
from tieout.cli.ask import ask
from tieout.cli.batch import BatchCommand, batch
from tieout.cli.check import check
from tieout.cli.facts import facts
from tieout.cli.fetch import fetch
from tieout.cli.financials import financials
from tieout.cli.foot import foot
from tieout.cli.mcp import mcp
from tieout.cli.mine import mine
from tieout.cli.serve import serve
from tieout.errors import InputError, showable

app = typer.Typer(
    help="Answers about financial reports, with the calculation and the cells they came from.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    # Typer's boxed help gives each flag a type, as if it took a value.
    rich_markup_mode=None,
)
app.command()(ask)
app.command()(financials)
app.command()(check)
app.command()(foot)
app.command()(facts)
app.command()(mine)
app.command()(fetch)
app.command(cls=BatchCommand)(batch)
app.command()(serve)
app.command()(mcp)
train.app.command("miner")(finarg.train_miner)
train.app.command()(ppef.ppef)
train.app.command()(ppef.teacher)
train.app.command()(ppef.ppef_grid)
train.app.command()(ppef.explainer)
evaluate.app.command()(ppef.finarg1)
evaluate.app.command("arguments")(finarg.score_arguments)
app.add_typer(train.app, name="train")
app.add_typer(evaluate.app, name="eval")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"tieout {version('tieout')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Spares the collections that Python makes as it exits, a tenth of a first answer's time.
    atexit.register(gc.freeze)
    # Reading makes objects by the hundred thousand, and frees few of them.
    gc.set_threshold(100_000)
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app()
    except (InputError, OSError) as error:
        typer.echo(f"tieout: {showable(str(error))}", err=True)
        sys.exit(1)
    except MemoryError:
        sys.exit("tieout: Out of memory. Close other programs, or give a smaller file.")
