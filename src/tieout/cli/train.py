"""`tieout train`: training the models."""

import time
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperGroup

from tieout.cli.extras import TRAINING_MODULES, need_extra
from tieout.cli.progress import stoppable


class _Training(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        with stoppable("Run the same command to go on from the last checkpoint, if there is one."):
            return super().invoke(ctx)


app = typer.Typer(
    cls=_Training, help="Train a model. Needs the extra `train`.", no_args_is_help=True
)


def log(message: str) -> None:
    typer.echo(f"{time.strftime('%H:%M:%S')} {message}", err=True)


@app.command()
def answerer(
    recipe: Annotated[Path, typer.Argument(help="A recipe, such as configs/shipped.toml.")],
    data: Annotated[Path, typer.Option(help="The folder of data sets; see docs/training.md.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The run's folder. Give it again to resume.")
    ],
    seed: Annotated[int | None, typer.Option(min=0, help="Instead of the recipe's.")] = None,
    samples: Annotated[
        Path | None, typer.Option(help="A folder of prepared samples that several runs share.")
    ] = None,
    until: Annotated[
        Literal["samples", "generator"] | None, typer.Option(help="Stop once this is made.")
    ] = None,
) -> None:
    """Train the answering model. It is written to the folder `model` of the run."""
    need_extra("train", *TRAINING_MODULES)
    from tieout.training.answerer.train_answerer import train_answerer

    typer.echo(train_answerer(recipe, data, output, seed, log, samples=samples, until=until))


@app.command()
def matcher(
    questions: Annotated[list[Path], typer.Argument(help="Labelled questions to train on.")],
    data: Annotated[Path, typer.Option(help="The folder of data sets; see docs/training.md.")],
    names: Annotated[Path, typer.Option(help="Analysts' names for lines, such as data/names.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder for the model.")],
    encoder: Annotated[
        str, typer.Option(help="Gives the first word vectors: a name on the hub, or a folder.")
    ] = "sentence-transformers/all-MiniLM-L6-v2",
    seed: Annotated[int, typer.Option(min=0, help="Seeds the run.")] = 0,
) -> None:
    """Train the model that matches phrases to lines."""
    need_extra("train", "torch", "transformers")
    from tieout.training.matcher.train_matcher import MatcherRecipe, train_matcher

    typer.echo(train_matcher(data, names, questions, output, MatcherRecipe(encoder, seed), log))


@app.command()
def checker(
    labels: Annotated[Path, typer.Argument(help="Labelled figures: data/figures/spoken.jsonl.")],
    data: Annotated[Path, typer.Option(help="The folder of data sets; see docs/training.md.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder for the model.")],
    reports: Annotated[
        list[Path] | None, typer.Argument(help="Further reports, whose prose is learned from.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the run.")] = 0,
) -> None:
    """Train the model that decides what a stated figure means."""
    need_extra("train", "lightgbm", "onnx")
    from tieout.training.checker.train_checker import CheckerRecipe, train_checker

    typer.echo(train_checker(labels, data, reports or (), output, CheckerRecipe(seed), log))


@app.command()
def guidance(
    labels: Annotated[Path, typer.Argument(help="A folder of labels, such as data/guidance.")],
    data: Annotated[Path, typer.Option(help="The folder of data sets; see docs/training.md.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder for the model.")],
) -> None:
    """Train the model that finds a call's guidance."""
    need_extra("train", "lightgbm", "onnx")
    from tieout.training.train_guidance import train_guidance

    typer.echo(train_guidance(labels, data, output, log))


@app.command()
def reader(
    wordings: Annotated[list[Path], typer.Argument(help="Marked questions: data/wordings/*.txt.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder for the model.")],
) -> None:
    """Train the model that spots chatter and follow-ups."""
    need_extra("train", "sklearn")
    from tieout.training.train_reader import train_reader

    typer.echo(train_reader(wordings, output, log))


@app.command()
def trees(
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder for the copy.")],
    model: Annotated[
        Path | None, typer.Argument(help="An answering model's folder. Else the shipped one.")
    ] = None,
    recipe: Annotated[Path | None, typer.Option(help="A recipe that names the questions.")] = None,
    data: Annotated[Path | None, typer.Option(help="The folder of data sets.")] = None,
    run: Annotated[
        Path | None, typer.Option(help="A folder that keeps the steps other networks can reuse.")
    ] = None,
) -> None:
    """Copy an answering model, and fit its trees again.

    It keeps its networks. Without --recipe and --data, the copy takes the shipped trees, and needs
    no extra.
    """
    if (recipe is None) != (data is None):
        raise typer.BadParameter("Give --recipe and --data together.")
    if recipe:
        need_extra("train", *TRAINING_MODULES)
    from tieout.training.answerer.new_trees import with_new_trees

    sources = (recipe, data) if recipe and data else None
    typer.echo(with_new_trees(model, output, sources, log, run))
