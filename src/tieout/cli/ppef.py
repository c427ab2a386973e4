"""The T5 commands: `train ppef`, `teacher`, `ppef-grid` and `explainer`, and `eval finarg1`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tieout.cli.extras import TRAINING_MODULES, need_extra
from tieout.cli.options import AsJson
from tieout.cli.train import log
from tieout.errors import InputError

if TYPE_CHECKING:
    from tieout.evaluation.label_scores import LabelScores

Rows = Annotated[Path, typer.Argument(help="A FinArg-1 file of units or relations.")]
Units = Annotated[Path, typer.Argument(help="A FinArg-1 file of units.")]
Explanations = Annotated[Path, typer.Option(help="What `tieout train teacher` wrote.")]
ModelOutput = Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")]
Base = Annotated[str, typer.Option(help="Any T5: a folder, or a name on the Hugging Face hub.")]
Epochs = Annotated[int, typer.Option(min=1)]
Sampled = Annotated[int | None, typer.Option(min=1, help="Train on a sample of this many rows.")]


def ppef(
    train: Rows,
    dev: Annotated[Path, typer.Option(help="The file on which the best epoch is chosen.")],
    output: ModelOutput,
    base: Base = "google/flan-t5-base",
    instruction: Annotated[
        Literal["none", "short", "long"], typer.Option(help="The prefix put before each input.")
    ] = "short",
    phrasebank: Annotated[
        Path | None, typer.Option(help="First pre-train on this Financial PhraseBank file.")
    ] = None,
    explanations: Annotated[
        Path | None, typer.Option(help="Train on the sentences explained here, to explain them.")
    ] = None,
    plain_labels: Annotated[
        bool, typer.Option("--plain-labels", help="Train on the explained sentences' labels.")
    ] = False,
    epochs: Epochs = 10,
    learning_rate: Annotated[float, typer.Option(min=0)] = 3e-4,
    seed: int = 0,
    rows: Sampled = None,
) -> None:
    """Fine-tune a T5 with PPEF, to label argument units or relations."""
    if plain_labels and explanations is None:
        raise typer.BadParameter("--plain-labels needs --explanations.")
    need_extra("train", *TRAINING_MODULES)
    from tieout.training.ppef.train_ppef import Recipe, train_ppef

    recipe = Recipe(
        base, instruction, phrasebank, explanations, plain_labels, epochs, learning_rate, seed, rows
    )
    typer.echo(_table(train_ppef(train, dev, output, recipe, log)))


def teacher(
    units: Units,
    endpoint: Annotated[str, typer.Option(help="An OpenAI-compatible API, as https://HOST/v1.")],
    model: Annotated[str, typer.Option(help="The teacher's name at that endpoint.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The JSON Lines file to add to.")],
) -> None:
    """Send each sentence to a language model to explain. The key is in TIEOUT_TEACHER_KEY."""
    from tieout.training.ppef.finarg1 import read_finarg1
    from tieout.training.ppef.teacher_endpoint import Teacher, collect_explanations

    if missing := collect_explanations(read_finarg1(units), Teacher(endpoint, model), output, log):
        raise InputError(f"{missing} explanations did not close with their label. Run this again.")


def ppef_grid(
    data: Annotated[Path, typer.Argument(help="A folder with {units,relations}-{train,dev}.json.")],
    phrasebank: Annotated[Path, typer.Option(help="A Financial PhraseBank file.")],
    explanations: Explanations,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the results.")],
    base: Base = "google/flan-t5-small",
    epochs: Epochs = 3,
    seeds: Annotated[int, typer.Option(min=1)] = 3,
    rows: Sampled = None,
) -> None:
    """Train PPEF with each module off in turn. Run it again to resume."""
    need_extra("train", *TRAINING_MODULES)
    from tieout.training.ppef.ablation import run_grid
    from tieout.training.ppef.train_ppef import Recipe

    full = Recipe(base, phrasebank=phrasebank, explanations=explanations, epochs=epochs, rows=rows)
    typer.echo(run_grid(data, output, full, seeds, log))


def explainer(
    units: Units,
    explanations: Explanations,
    output: ModelOutput,
    base: Base = "google/flan-t5-base",
    epochs: Epochs = 1,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Train the adapter for `tieout mine --explain`. Run it again to resume."""
    need_extra("train", *TRAINING_MODULES)
    from tieout.training.ppef.train_explainer import Recipe, train_explainer

    train_explainer(units, explanations, output, Recipe(base, epochs, seed), log)
    typer.echo(output)


def finarg1(
    data: Rows,
    model: Annotated[Path, typer.Option(help="A folder that `tieout train ppef` wrote.")],
    single_token: Annotated[
        bool, typer.Option(help="Decode a label in one step, instead of generating it.")
    ] = True,
    max_length: Annotated[int, typer.Option(min=1, help="Tokens of an explanation.")] = 128,
    category_judgment: Annotated[
        bool, typer.Option(help="Ask again about an explanation that was cut off.")
    ] = True,
    int8: Annotated[bool, typer.Option("--int8", help="Quantize the model first.")] = False,
    as_json: AsJson = False,
) -> None:
    """Score a PPEF model on FinArg-1 units or relations."""
    need_extra("train", *TRAINING_MODULES)
    from tieout.training.ppef.finarg1 import read_finarg1
    from tieout.training.ppef.labeller import Inference, Labeller

    examples = read_finarg1(data)
    inference = Inference(single_token, max_length, category_judgment, int8)
    scores = Labeller.load(model).score(examples, inference)
    typer.echo(json.dumps(asdict(scores)) if as_json else _table(scores))


def _table(scores: "LabelScores") -> str:
    rows = [
        f"{label:8} {score.precision:9.2f} {score.recall:7.2f} {score.f1:7.2f} {score.support:6}"
        for label, score in scores.classes.items()
    ]
    total = f"micro-F1 {scores.micro_f1:.2f}, macro-F1 {scores.macro_f1:.2f}"
    return "\n".join([total, f"{'':8} precision  recall      F1   rows", *rows])
