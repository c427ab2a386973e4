"""The `tieout` command. Each command imports what it needs when it runs, so help is instant."""

import sys

import typer

from tieout.cli import evaluate, train
from tieout.cli.ask import ask
from tieout.cli.batch import batch
from tieout.cli.facts import facts
from tieout.cli.mine import mine
from tieout.errors import InputError

app = typer.Typer(
    help="Answers about financial reports, with the calculation and the cells they came from.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(ask)
app.command()(facts)
app.command()(mine)
app.command()(batch)
app.add_typer(train.app, name="train")
app.add_typer(evaluate.app, name="eval")


def main() -> None:
    try:
        app()
    except InputError as error:
        typer.echo(f"tieout: {error}", err=True)
        sys.exit(1)
