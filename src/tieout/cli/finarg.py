"""The commands that read the FinArg corpus: `train miner` and `eval arguments`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from tieout.cli.extras import TRAINING_MODULES, need_extra
from tieout.cli.options import AsJson
from tieout.cli.train import log

Corpus = Annotated[Path, typer.Argument(help="The FinArg corpus; see docs/calls.md.")]


def train_miner(
    corpus: Corpus,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    calls: Annotated[
        Path | None, typer.Option(help="A folder of transcripts, for the teacher to label.")
    ] = None,
    arguments: Annotated[
        Path | None, typer.Option(help="More labelled arguments, as in data/arguments.")
    ] = None,
    base: Annotated[
        str, typer.Option(help="A BERT encoder: a folder, or a name on the Hugging Face hub.")
    ] = "sentence-transformers/all-MiniLM-L6-v2",
    epochs: Annotated[int, typer.Option(min=1)] = 4,
    batch_size: Annotated[
        int,
        typer.Option(min=1, help="Sentences in a step of the base's. A GPU does well with 256."),
    ] = 64,
    copies: Annotated[
        int, typer.Option(min=0, help="Also learn from this many altered copies of each turn.")
    ] = 0,
    teacher: Annotated[
        str, typer.Option(help="A larger BERT or RoBERTa encoder, which the base learns from.")
    ] = "FacebookAI/roberta-base",
    teacher_layers: Annotated[
        int | None, typer.Option(min=1, help="Use only this many of its layers.")
    ] = None,
    teacher_epochs: Annotated[int, typer.Option(min=0, help="0 leaves it frozen.")] = 4,
    teachers: Annotated[
        int, typer.Option(min=1, help="Train it this many times, and average the beliefs.")
    ] = 1,
    keep_teacher: Annotated[
        Path | None, typer.Option(help="Keep the trained teachers here, or reuse those here.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Train the argument miner. Run it again to resume."""
    need_extra("train", *TRAINING_MODULES)
    from tieout.training.miner.teacher_panel import Teaching
    from tieout.training.miner.train_miner import Recipe, train

    teaching = Teaching(corpus, arguments, teacher, teacher_layers, teacher_epochs, seed)
    train(
        Recipe(teaching, teachers, calls, copies, base, epochs, batch_size),
        output,
        keep_teacher,
        log,
    )
    typer.echo(output)


def score_arguments(
    corpus: Corpus,
    split: Literal["train", "dev", "test"] = "dev",
    model: Annotated[
        Path | None, typer.Option(help="A folder that `tieout train miner` wrote.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score the miner on the FinArg corpus. It finds roles and links in raw text."""
    from tieout.arguments.miner import Miner
    from tieout.evaluation.argument_scores import corpus_documents, score_miner
    from tieout.evaluation.label_scores import class_table

    miner = Miner(model)
    with corpus_documents(corpus, split) as documents:
        scores = score_miner(miner.mine, documents)
    rows = scores.roles.classes | {"links": scores.links, "attacks": scores.attacks}
    typer.echo(json.dumps(asdict(scores)) if as_json else f"{scores}\n{class_table(rows)}")
