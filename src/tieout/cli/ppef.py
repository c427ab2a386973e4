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
BatchSize = Annotated[int, typer.Option(min=1, help="Rows a step. A GPU does well with 32 or 64.")]
Sampled = Annotated[int | None, typer.Option(min=1, help="Train on a sample of this many rows.")]


def ppef(
    train: Rows,
    dev: Annotated[Path, typer.Option(help="The file that chooses the checkpoint and offsets.")],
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
    patience: Annotated[
        int, typer.Option(min=1, help="Stop after this many epochs without a gain on dev.")
    ] = 2,
    learning_rate: Annotated[
        float | None, typer.Option(min=0, show_default="3e-4, or 1e-3 with --lora")
    ] = None,
    least_share: Annotated[
        float, typer.Option(min=0, max=1, help="Repeat a rarer label up to this share of rows.")
    ] = 0.06,
    lora: Annotated[
        bool, typer.Option("--lora", help="Train adapters only, for a large T5.")
    ] = False,
    frozen_layers: Annotated[
        int, typer.Option(min=0, help="Leave this many of the encoder's lowest layers untrained.")
    ] = 0,
    batch_size: BatchSize = 16,
    dropout: Annotated[
        float, typer.Option(min=0, max=0.9, help="T5's own is 0.1, which slows a CPU.")
    ] = 0.0,
    arguments: Annotated[
        Path | None, typer.Option(help="Add the relations of a file like those in data/arguments.")
    ] = None,
    seed: int = 0,
    rows: Sampled = None,
) -> None:
    """Fine-tune a T5 with PPEF, to label argument units or relations."""
    if plain_labels and explanations is None:
        raise typer.BadParameter("--plain-labels needs --explanations.")
    need_extra("train", *TRAINING_MODULES, "sklearn")
    from tieout.training.ppef.train_ppef import Recipe, train_ppef

    recipe = Recipe(
        base=base,
        instruction=instruction,
        phrasebank=phrasebank,
        explanations=explanations,
        plain_labels=plain_labels,
        epochs=epochs,
        learning_rate=learning_rate,
        seed=seed,
        rows=rows,
        patience=patience,
        least_share=least_share,
        lora=lora,
        frozen_layers=frozen_layers,
        batch_size=batch_size,
        dropout=dropout,
        arguments=arguments,
    )
    scores = train_ppef(train, dev, output, recipe, log)
    typer.echo(_table(scores.plain))
    if scores.with_offsets:
        typer.echo(f"\nWith class offsets tuned on these rows: {_table(scores.with_offsets)}")
    typer.echo(f"\nTF-IDF baseline: {_table(_baseline(train, dev))}")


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
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the results.")],
    explanations: Annotated[
        Path | None, typer.Option(help="Adds the variants that explain their labels.")
    ] = None,
    base: Base = "google/flan-t5-small",
    epochs: Epochs = 3,
    seeds: Annotated[int, typer.Option(min=1)] = 3,
    batch_size: BatchSize = 16,
    rows: Sampled = None,
) -> None:
    """Train PPEF with each module off in turn. Run it again to resume."""
    need_extra("train", *TRAINING_MODULES)
    from tieout.training.ppef.ablation import run_grid
    from tieout.training.ppef.train_ppef import Recipe

    full = Recipe(
        base,
        phrasebank=phrasebank,
        explanations=explanations,
        epochs=epochs,
        rows=rows,
        batch_size=batch_size,
    )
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
    offsets: Annotated[
        bool, typer.Option(help="Add the class offsets that were tuned on dev.")
    ] = True,
    baseline: Annotated[
        Path | None, typer.Option(help="Also score a TF-IDF baseline trained on this file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score a PPEF model on FinArg-1 units or relations."""
    need_extra("train", *TRAINING_MODULES, "sklearn")
    from tieout.training.ppef.finarg1 import read_finarg1
    from tieout.training.ppef.labeller import Inference, Labeller

    examples = read_finarg1(data)
    inference = Inference(single_token, max_length, category_judgment, int8, offsets)
    simple = _baseline(baseline, data) if baseline else None
    scores = Labeller.load(model).score(examples, inference)
    if as_json:
        typer.echo(json.dumps(asdict(scores) | ({"baseline": asdict(simple)} if simple else {})))
    else:
        typer.echo(_table(scores) + (f"\n\nTF-IDF baseline: {_table(simple)}" if simple else ""))


def _baseline(train: Path, scored: Path) -> "LabelScores":
    from tieout.training.ppef.finarg1 import read_finarg1
    from tieout.training.ppef.tfidf_baseline import score_baseline

    return score_baseline(read_finarg1(train), read_finarg1(scored))


def _table(scores: "LabelScores") -> str:
    from tieout.evaluation.label_scores import class_table

    total = f"micro-F1 {scores.micro_f1:.2f}, macro-F1 {scores.macro_f1:.2f}"
    return f"{total}\n{class_table(scores.classes)}"
