"""Training PPEF: further pre-training with LoRA, then fine-tuning on labels or explanations."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import torch

from tieout.errors import InputError
from tieout.evaluation.label_scores import LabelScores
from tieout.modelfolder import ModelFolder
from tieout.training.folders import Log, make_folder, unfinished
from tieout.training.miner.extra_turns import read_arguments
from tieout.training.ppef.class_offsets import mean_auc, score_logits, tune_offsets
from tieout.training.ppef.finarg1 import (
    Example,
    Task,
    read_explanations,
    read_finarg1,
    read_phrasebank,
)
from tieout.training.ppef.fit_t5 import BATCH, LORA_RATE, Fit, with_lora
from tieout.training.ppef.labeller import Inference, Labeller, load_t5
from tieout.training.ppef.prompts import (
    EXPLANATION,
    INSTRUCTIONS,
    Instruction,
    concluded_label,
    sentiment_prompt,
)

_RATE = 3e-4
_CHECKS_AN_EPOCH = 3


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
    learning_rate: float | None = None
    """By default the paper's, or a higher one for LoRA."""
    seed: int = 0
    rows: int | None = None
    """Train on a random sample of this many rows."""
    patience: int = 2
    """Stop after this many epochs without a better score on dev."""
    least_share: float = 0.06
    """A label with a smaller share of the rows is repeated up to about this one."""
    lora: bool = False
    frozen_layers: int = 0
    """How many of the encoder's lowest layers are not trained."""
    batch_size: int = BATCH
    dropout: float = 0.0
    arguments: Path | None = None
    """Written arguments, whose links are added to the relations. The paper has no such rows."""


@dataclass(frozen=True, slots=True)
class DevScores:
    plain: LabelScores
    with_offsets: LabelScores | None = None
    """These flatter, since the offsets were tuned on the same rows. Explanations have none."""
    auc: float = 0.0

    @property
    def best(self) -> float:
        return (self.with_offsets or self.plain).macro_f1


def train_ppef(train: Path, dev: Path, output: Path, recipe: Recipe, log: Log) -> DevScores:
    """Leaves in `output` the checkpoint that does best on dev, and returns its scores."""
    examples, held_out = read_finarg1(train), read_finarg1(dev)
    task = examples[0].task
    if task != held_out[0].task:
        raise InputError(f"{train} and {dev} are of different tasks. Give two files of one task.")
    _refuse_other_task(recipe.base, task)
    targets = _targets(examples, recipe)
    targets = random.Random(0).sample(targets, len(targets))[: recipe.rows]
    targets = _with_rare_repeated(targets, recipe.least_share)
    if recipe.arguments:
        targets += [(x, x.label) for x in _written_relations(recipe.arguments, task)]
    explains = recipe.explanations is not None and not recipe.plain_labels
    template = EXPLANATION if explains else INSTRUCTIONS[task, recipe.instruction]
    with unfinished(output, (train, recipe)) as folder:
        network, tokenizer = pretrained(recipe, folder / "pretrained", log)
        torch.manual_seed(recipe.seed)
        trained = with_lora(network, everywhere=True) if recipe.lora else network
        network.get_encoder().block[: recipe.frozen_layers].requires_grad_(False)
        labeller = Labeller(network, tokenizer, task, template, explains)

        def score() -> float:
            scores = _tuned(labeller, held_out)[1]
            classes = ", ".join(f"{name} {x.f1:.1f}" for name, x in scores.plain.classes.items())
            tuned = "" if explains else f", with offsets {scores.best:.2f}, AUC {scores.auc:.2f}"
            log(f"dev macro-F1 {scores.plain.macro_f1:.2f} ({classes}){tuned}")
            return scores.best if explains else scores.auc

        pairs = [(labeller.prompt(example), target) for example, target in targets]
        default_rate = LORA_RATE if recipe.lora else _RATE
        rate = default_rate if recipe.learning_rate is None else recipe.learning_rate
        # Writing an explanation for every row of dev is slow.
        checks = 1 if explains else _CHECKS_AN_EPOCH
        fit = Fit(
            recipe.epochs,
            rate,
            recipe.seed,
            folder,
            log,
            checks,
            recipe.patience,
            recipe.batch_size,
        )
        # With one check there is nothing to choose between.
        fit.run(trained, tokenizer, pairs, score if recipe.epochs * checks > 1 else lambda: 0)
        if recipe.lora:
            labeller = replace(labeller, network=trained.merge_and_unload())
        tuned, scores = _tuned(labeller, held_out)
        notes = {name: str(v) if isinstance(v, Path) else v for name, v in asdict(recipe).items()}
        dev_notes = {"dev": asdict(scores.plain), "dev_macro_f1_with_offsets": scores.best}
        tuned.save(output, {"recipe": notes} | dev_notes)
    return scores


def _tuned(labeller: Labeller, dev: Sequence[Example]) -> tuple[Labeller, DevScores]:
    """The labeller with the class offsets that suit dev best."""
    if labeller.explains:
        return labeller, DevScores(labeller.score(dev, Inference()))
    logits = labeller.logits(dev)
    offsets = tune_offsets(dev, logits)
    plain, tuned = (score_logits(dev, logits, each) for each in ((0,), offsets))
    return replace(labeller, offsets=offsets), DevScores(plain, tuned, mean_auc(dev, logits))


def _refuse_other_task(base: str, task: Task) -> None:
    """Each task's training rows give away labels in the other's dev and test sets."""
    try:
        learned = ModelFolder(Path(base).parent, "ppef").config.get("task")
    except InputError:
        return
    if Path(base).name == "t5" and learned != task:
        raise InputError(
            f"{base} was trained on {learned}, which gives away the labels of {task}. "
            "Start from a T5 that has not seen FinArg-1."
        )


def pretrained(recipe: Recipe, folder: Path, log: Log) -> tuple[Any, Any]:
    """The T5 to fine-tune, after an epoch of PhraseBank if the recipe has it, and its tokenizer."""
    news = read_phrasebank(recipe.phrasebank) if recipe.phrasebank else []
    network, tokenizer = load_t5(recipe.base, recipe.dropout)
    if not news:
        return network, tokenizer
    log("Pre-training on PhraseBank")
    make_folder(folder)
    torch.manual_seed(recipe.seed)
    adapted = with_lora(network)
    fit = Fit(1, LORA_RATE, recipe.seed, folder, log, batch_size=recipe.batch_size)
    fit.run(adapted, tokenizer, [(sentiment_prompt(each), each.label) for each in news])
    return adapted.merge_and_unload().requires_grad_(True), tokenizer


def _written_relations(path: Path, task: Task) -> list[Example]:
    if task != "relations":
        raise InputError("Written arguments are for relations only. Leave them out for units.")
    return [
        Example(
            (turn.sentences[premise], turn.sentences[claim]), "attack" if against else "support"
        )
        for turn in read_arguments(path)
        for (premise, claim), against in turn.links.items()
    ]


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


def _with_rare_repeated(
    targets: list[tuple[Example, str]], share: float
) -> list[tuple[Example, str]]:
    """Attack is one relation in a hundred, and is never predicted if seen that seldom."""
    counts = Counter(example.label for example, _ in targets)
    times = {label: max(1, round(share * len(targets) / n)) for label, n in counts.items()}
    return [target for target in targets for _ in range(times[target[0].label])]
