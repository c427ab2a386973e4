"""Training PPEF: further pre-training with LoRA, then fine-tuning on labels or explanations."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch

from tieout.errors import InputError
from tieout.evaluation.label_scores import LabelScores
from tieout.training.folders import Log, make_folder, unfinished
from tieout.training.ppef.finarg1 import Example, read_explanations, read_finarg1, read_phrasebank
from tieout.training.ppef.fit_t5 import LORA_RATE, Fit, with_lora
from tieout.training.ppef.labeller import Inference, Labeller, load_t5
from tieout.training.ppef.prompts import Instruction, concluded_label, sentiment_prompt

_LEAST_SHARE = 0.06


@dataclass(frozen=True, slots=True)
class Recipe:
    base: str = "google/flan-t5-base"
    instruction: Instruction = "short"
    phrasebank: Path | None = None
    """Further pre-training is on when this is given."""
    explanations: Path | None = None
    """When given, only the sentences explained there are trained on."""
    plain_labels: bool = False
    """Train on those sentences' labels, the control for training on their explanations."""
    epochs: int = 10
    learning_rate: float = 3e-4
    seed: int = 0
    rows: int | None = None
    """Train on a random sample of this many rows."""


def train_ppef(train: Path, dev: Path, output: Path, recipe: Recipe, log: Log) -> LabelScores:
    """Leaves in `output` the last epoch with the best macro-F1 on dev, and returns its scores."""
    examples, held_out = read_finarg1(train), read_finarg1(dev)
    if examples[0].task != held_out[0].task:
        raise InputError(f"{train} and {dev} are of different tasks. Give two files of one task.")
    targets = _targets(examples, recipe)
    targets = _with_rare_repeated(random.Random(0).sample(targets, len(targets))[: recipe.rows])
    explains = recipe.explanations is not None and not recipe.plain_labels
    with unfinished(output, (train, recipe)) as folder:
        network, tokenizer = load_t5(pretrained(recipe, folder / "pretrained", log))
        labeller = Labeller(network, tokenizer, examples[0].task, recipe.instruction, explains)

        def score() -> float:
            macro_f1 = labeller.score(held_out, Inference()).macro_f1
            log(f"dev macro-F1 {macro_f1:.2f}")
            return macro_f1

        pairs = [(labeller.prompt(example), target) for example, target in targets]
        fit = Fit(recipe.epochs, recipe.learning_rate, recipe.seed, folder, log)
        # With one epoch there is nothing to choose between.
        fit.run(network, tokenizer, pairs, score if recipe.epochs > 1 else lambda: 0)
        scores = labeller.score(held_out, Inference())
        notes = {name: str(v) if isinstance(v, Path) else v for name, v in asdict(recipe).items()}
        labeller.save(output, {"recipe": notes, "dev": asdict(scores)})
    return scores


def pretrained(recipe: Recipe, folder: Path, log: Log) -> str:
    """The T5 to fine-tune: the base, or a copy in the folder after an epoch of PhraseBank."""
    if recipe.phrasebank is None:
        return recipe.base
    pairs = [(sentiment_prompt(each), each.label) for each in read_phrasebank(recipe.phrasebank)]
    log("Pre-training on PhraseBank")
    make_folder(folder)
    torch.manual_seed(recipe.seed)
    network, tokenizer = load_t5(recipe.base)
    adapted = with_lora(network)
    Fit(1, LORA_RATE, recipe.seed, folder, log).run(adapted, tokenizer, pairs)
    adapted.merge_and_unload().save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def explained(examples: Sequence[Example], path: Path) -> list[tuple[Example, str]]:
    """The examples that the file explains in agreement with their labels."""
    if examples[0].task != "units":
        raise InputError("Explanations are for units only. Leave them out for relations.")
    explanations = read_explanations(path)
    found = [
        (example, explanations[example.texts[0]])
        for example in examples
        if concluded_label(explanations.get(example.texts[0], "")) == example.label
    ]
    if not found:
        raise InputError(
            f"{path} explains none of the training sentences. Run `tieout train teacher` on them."
        )
    return found


def _targets(examples: Sequence[Example], recipe: Recipe) -> list[tuple[Example, str]]:
    if recipe.explanations is None:
        return [(example, example.label) for example in examples]
    return [
        (example, example.label if recipe.plain_labels else explanation)
        for example, explanation in explained(examples, recipe.explanations)
    ]


def _with_rare_repeated(targets: list[tuple[Example, str]]) -> list[tuple[Example, str]]:
    """Attack is one relation in a hundred, and is never predicted if seen that seldom."""
    counts = Counter(example.label for example, _ in targets)
    times = {label: max(1, round(_LEAST_SHARE * len(targets) / n)) for label, n in counts.items()}
    return [target for target in targets for _ in range(times[target[0].label])]
