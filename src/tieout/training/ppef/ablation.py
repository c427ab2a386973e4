"""The paper's ablation, as one run that picks up where it stopped."""

import json
import re
import shutil
import statistics
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from itertools import product
from pathlib import Path

from tieout.training.folders import Log, run_folder, whole
from tieout.training.ppef.finarg1 import Task, read_finarg1
from tieout.training.ppef.labeller import Inference, Labeller
from tieout.training.ppef.prompts import Instruction
from tieout.training.ppef.train_ppef import Recipe, pretrained, train_ppef

_CUT_LENGTH = 40
_FOR_LABELS = {
    ", generated word": Inference(single_token=False),
    ", int8": Inference(int8=True, offsets=False),
}
_FOR_EXPLANATIONS = {
    f", length {_CUT_LENGTH}": Inference(max_length=_CUT_LENGTH, category_judgment=False),
    f", length {_CUT_LENGTH}, Category Judgment": Inference(max_length=_CUT_LENGTH),
}


@dataclass(frozen=True, slots=True)
class Variant:
    name: str
    task: Task
    recipe: Recipe
    varies_inference: bool = False


def variants(full: Recipe) -> Iterator[Variant]:
    """`full` names PhraseBank, and may name explanations. Each variant switches modules off."""
    tasks: tuple[Task, ...] = ("units", "relations")
    instructions: tuple[Instruction, ...] = ("short", "long", "none")
    for suffix, phrasebank in ((" + pre-training", full.phrasebank), ("", None)):
        explained = replace(full, phrasebank=phrasebank)
        if full.explanations:
            yield Variant(f"explanations{suffix}", "units", explained, bool(phrasebank))
            control = replace(explained, plain_labels=True)
            yield Variant(f"labels of the explained sentences{suffix}", "units", control)
        for task, instruction in product(tasks, instructions):
            recipe = replace(explained, instruction=instruction, explanations=None)
            is_main = bool(phrasebank) and instruction == "short"
            yield Variant(f"instruction {instruction}{suffix}", task, recipe, is_main)


def run_grid(data: Path, output: Path, full: Recipe, seeds: int, log: Log) -> str:
    """Trains each variant that `output` has no result for, and returns a table of dev scores.

    The scores are without class offsets, which would be tuned on the rows that they are scored on.
    Every variant runs once before any runs twice, so a grid that is cut short is still whole.
    """
    run_folder(output, full)
    results: dict[str, list[dict[str, float]]] = {}
    for seed, variant in product(range(seeds), variants(full)):
        name = f"{variant.task}: {variant.name}"
        path = output / (re.sub(r"\W+", "-", f"{name} seed {seed}") + ".json")
        if not path.exists():
            log(f"{name}, seed {seed}")
            recipe = replace(variant.recipe, seed=seed)
            base = _shared_base(recipe, output / f"pretrained-{seed}", log)
            seeded = replace(variant, recipe=replace(recipe, base=base, phrasebank=None))
            found = _run(seeded, data, output / "model", log)
            with whole(path) as partial:
                partial.write_text(json.dumps(found), encoding="utf-8")
        for suffix, scores in json.loads(path.read_bytes()).items():
            log(f"{name}{suffix}, run {seed + 1}: macro-F1 {scores['macro_f1']:.2f}")
            results.setdefault(name + suffix, []).append(scores)
    return _table(results)


def _shared_base(recipe: Recipe, folder: Path, log: Log) -> str:
    """A seed's variants share one pre-training run."""
    if recipe.phrasebank is None:
        return recipe.base
    if not (base := folder / "t5").exists():
        with whole(base) as partial:
            for part in pretrained(recipe, folder, log):
                part.save_pretrained(partial)
    return str(base)


def _run(variant: Variant, data: Path, folder: Path, log: Log) -> object:
    train, dev = (data / f"{variant.task}-{split}.json" for split in ("train", "dev"))
    scores = {"": train_ppef(train, dev, folder, variant.recipe, log).plain}
    if variant.varies_inference:
        labeller, examples = Labeller.load(folder), read_finarg1(dev)
        settings = _FOR_EXPLANATIONS if labeller.explains else _FOR_LABELS
        scores |= {name: labeller.score(examples, how) for name, how in settings.items()}
    shutil.rmtree(folder)
    return {name: asdict(score) for name, score in scores.items()}


def _table(results: dict[str, list[dict[str, float]]]) -> str:
    def cell(runs: list[dict[str, float]], metric: str) -> str:
        values = [run[metric] for run in runs]
        spread = f" ± {statistics.stdev(values):.2f}" if len(values) > 1 else ""
        return f"{statistics.mean(values):.2f}{spread}"

    rows = [
        f"| {name} | {len(runs)} | {cell(runs, 'micro_f1')} | {cell(runs, 'macro_f1')} |"
        for name, runs in sorted(results.items())
    ]
    return "\n".join(
        ["| Variant | Runs | Dev micro-F1 | Dev macro-F1 |", "|---|---|---|---|", *rows]
    )
