"""The `tieout` command. Each command imports what it needs when it runs, so help is instant."""

import sys

import typer

from tieout.cli.facts import facts
from tieout.errors import InputError

app = typer.Typer(
    help="Answers about financial reports, with the calculation and the cells they came from.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _root() -> None:
    pass


app.command()(facts)


def main() -> None:
    try:
        app()
    except InputError as error:
        typer.echo(f"tieout: {error}", err=True)
        sys.exit(1)
