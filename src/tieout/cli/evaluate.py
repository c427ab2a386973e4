"""`tieout eval`: a model's figures on the papers' benchmarks, and the checker's on reports."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

import tieout
from tieout.cli.options import AsJson, ModelOption, Overwrite
from tieout.cli.progress import progress
from tieout.errors import InputError

app = typer.Typer(help="Score a model on a benchmark.", no_args_is_help=True)

Data = Annotated[Path, typer.Argument(help="A file in the official schema, plain or gzipped.")]
Predictions = Annotated[
    Path | None, typer.Option(help="Write the programs here, in the official format.")
]
_METRICS = ("questions", "execution", "program", "jaccard", "recall")


@app.command("convfinqa", help="Predict ConvFinQA programs, and score them against any labels.")
@app.command("finqa", help="Predict FinQA programs, and score them against any labels.")
def benchmark(
    context: typer.Context,
    data: Data,
    predictions: Predictions = None,
    model: ModelOption = None,
    as_json: AsJson = False,
    overwrite: Overwrite = False,
) -> None:
    from tieout.answering.question_terms import Convention
    from tieout.evaluation.benchmark_pages import load_conversations
    from tieout.evaluation.predict import Prediction, Predictor
    from tieout.evaluation.program_scores import judge, summarise
    from tieout.export.safe_writing import check_output, replacing

    if predictions:
        check_output(predictions, may_exist=overwrite, inputs=[data])
    conversations = load_conversations(data, Convention[str(context.info_name).upper()])
    labelled = any(turn.program for each in conversations for turn in each.turns)
    if not labelled and predictions is None:
        raise InputError(f"{data} has no labels to score. Give --predictions to only predict.")
    predictor = Predictor.load(model)
    made: list[Prediction] = []
    with progress("pages") as show:
        for done, conversation in enumerate(conversations):
            show(done, len(conversations))
            made += predictor.predict(conversation)
    if predictions:
        with replacing(predictions) as file:
            file.write(
                json.dumps([{"id": p.turn.id, "predicted": p.tokens} for p in made]).encode()
            )
    if labelled:
        summary = summarise([judge(each) for each in made if each.turn.program])
        typer.echo(json.dumps(summary) if as_json else _table(summary))


@app.command()
def statements(
    reports: Annotated[list[Path], typer.Argument(help="Reports with both prose and tables.")],
    sentences: Annotated[int, typer.Option(min=1, help="The most to take from a report.")] = 20,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    model: ModelOption = None,
    as_json: AsJson = False,
) -> None:
    """Check reports' prose against their tables. Each figure is also tried altered."""
    from tieout.cli.listing import aligned
    from tieout.evaluation.prose_checks import make_cases, run_cases, summarise, tables_only, tally
    from tieout.readers import read

    count: Counter[str] = Counter()
    with progress("reports") as show:
        for done, path in enumerate(reports):
            show(done, len(reports))
            report = read(path)
            if cases := make_cases(report, sentences, seed):
                document = tieout.Document(tables_only(report), model=model)
                count += tally(run_cases(report, cases, document.check))
    summary = summarise(count)
    rows = [(name.replace("_", " "), str(value)) for name, value in summary.items()]
    typer.echo(json.dumps(summary) if as_json else "\n".join(aligned(rows, right={1})))


def _table(summary: dict[str, Any]) -> str:
    from tieout.cli.listing import aligned

    def row(name: str, figures: dict[str, float]) -> tuple[str, ...]:
        return name, str(figures["questions"]), *(f"{figures[n]:.2f}" for n in _METRICS[1:])

    rows = [("", *_METRICS), row("all", summary)]
    for name in (name for name in summary if name.startswith("by_")):
        rows += [row(f"{name[3:]}: {group}", figures) for group, figures in summary[name].items()]
    faults = ", ".join(f"{fault} {count}" for fault, count in sorted(summary["wrong"].items()))
    return "\n".join([*aligned(rows, right=set(range(1, 6))), f"Wrong in: {faults or 'nothing'}"])
