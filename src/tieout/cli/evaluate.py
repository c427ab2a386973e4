"""`tieout eval`: a model's figures on the papers' benchmarks."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tieout.cli.options import AsJson, ModelOption, Overwrite
from tieout.errors import InputError

if TYPE_CHECKING:
    from tieout.answering.query import Convention

app = typer.Typer(help="Score a model on a benchmark.", no_args_is_help=True)

Data = Annotated[Path, typer.Argument(help="A file in the official schema, plain or gzipped.")]
Predictions = Annotated[
    Path | None, typer.Option(help="Write the programs here, in the official format.")
]
_METRICS = ("questions", "execution", "program", "jaccard", "recall")


@app.command()
def finqa(
    data: Data,
    predictions: Predictions = None,
    model: ModelOption = None,
    as_json: AsJson = False,
    overwrite: Overwrite = False,
) -> None:
    """Predict FinQA programs, and score them if the file has labels."""
    from tieout.answering.query import Convention

    _evaluate(Convention.FINQA, data, predictions, model, as_json, overwrite)


@app.command()
def convfinqa(
    data: Data,
    predictions: Predictions = None,
    model: ModelOption = None,
    as_json: AsJson = False,
    overwrite: Overwrite = False,
) -> None:
    """Predict a program for every ConvFinQA turn, and score them if the file has labels."""
    from tieout.answering.query import Convention

    _evaluate(Convention.CONVFINQA, data, predictions, model, as_json, overwrite)


def _evaluate(
    convention: "Convention",
    data: Path,
    output: Path | None,
    model: Path | None,
    as_json: bool,
    overwrite: bool,
) -> None:
    from rich.console import Console
    from rich.progress import track

    from tieout.answering.generator import Generator
    from tieout.answering.glossary import Glossary
    from tieout.evaluation.metrics import judge, summarise
    from tieout.evaluation.pages import load_conversations
    from tieout.evaluation.predict import predict
    from tieout.export.files import check_output, replacing
    from tieout.modelfolder import ModelFolder

    if output:
        check_output(output, may_exist=overwrite, inputs=[data])
    conversations = load_conversations(data, convention)
    labelled = any(turn.program for each in conversations for turn in each.turns)
    if not labelled and output is None:
        raise InputError(f"{data} has no labels to score. Give --predictions to only predict.")
    generator, glossary = Generator.load(ModelFolder(model, "answerer")), Glossary.load()
    console = Console(stderr=True)
    shown = track(conversations, "Answering", console=console, disable=not console.is_terminal)
    made = [each for conversation in shown for each in predict(conversation, generator, glossary)]
    if output:
        with replacing(output) as file:
            file.write(
                json.dumps([{"id": p.turn.id, "predicted": p.tokens} for p in made]).encode()
            )
    if labelled:
        summary = summarise([judge(each) for each in made if each.turn.program])
        typer.echo(json.dumps(summary) if as_json else _table(summary))


def _table(summary: dict[str, Any]) -> str:
    from tieout.cli.listing import aligned

    def row(name: str, figures: dict[str, float]) -> tuple[str, ...]:
        return name, str(figures["questions"]), *(f"{figures[n]:.2f}" for n in _METRICS[1:])

    rows = [("", *_METRICS), row("all", summary)]
    for name in (name for name in summary if name.startswith("by_")):
        rows += [row(f"{name[3:]}: {group}", figures) for group, figures in summary[name].items()]
    faults = ", ".join(f"{fault} {count}" for fault, count in sorted(summary["wrong"].items()))
    return "\n".join([*aligned(rows, right=set(range(1, 6))), f"Wrong in: {faults or 'nothing'}"])
