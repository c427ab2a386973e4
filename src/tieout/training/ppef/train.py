"""Training PPEF: further pre-training with LoRA, then fine-tuning on labels or explanations."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model

from tieout.errors import InputError
from tieout.evaluation.labels import LabelScores
from tieout.training.folders import make_folder
from tieout.training.ppef.data import Example, read_explanations, read_finarg1, read_phrasebank
from tieout.training.ppef.labeller import Inference, Labeller, load_t5, tokenize
from tieout.training.ppef.prompts import Instruction, concluded_label, sentiment_prompt

_BATCH = 16
_IGNORED = -100
_LORA_RANK = 16
_LORA_RATE = 1e-3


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


def train_ppef(
    train: Path, dev: Path, output: Path, recipe: Recipe, log: Callable[[str], None]
) -> LabelScores:
    """Leaves in `output` the last epoch with the best macro-F1 on dev, and returns its scores."""
    examples, held_out = read_finarg1(train), read_finarg1(dev)
    if examples[0].task != held_out[0].task:
        raise InputError(f"{train} and {dev} are of different tasks. Give two files of one task.")
    targets = _targets(examples, recipe)
    news = read_phrasebank(recipe.phrasebank) if recipe.phrasebank else []
    make_folder(output)
    torch.manual_seed(recipe.seed)
    shuffler = random.Random(recipe.seed)
    network, tokenizer = load_t5(recipe.base)
    if news:
        network = _pretrain(network, tokenizer, news, shuffler, log)
    explains = recipe.explanations is not None and not recipe.plain_labels
    labeller = Labeller(network, tokenizer, examples[0].task, recipe.instruction, explains)
    pairs = [(labeller.prompt(example), target) for example, target in targets]
    notes = {name: str(v) if isinstance(v, Path) else v for name, v in asdict(recipe).items()}
    history: list[LabelScores] = []
    for loss in _fit(network, tokenizer, pairs, recipe.epochs, recipe.learning_rate, shuffler):
        scores = labeller.score(held_out, Inference())
        if all(scores.macro_f1 >= earlier.macro_f1 for earlier in history):
            labeller.save(output, {"recipe": notes, "dev": asdict(scores)})
        history.append(scores)
        log(f"epoch {len(history)}: loss {loss:.3f}, dev macro-F1 {scores.macro_f1:.2f}")
    return max(reversed(history), key=lambda scores: scores.macro_f1)


def _targets(examples: Sequence[Example], recipe: Recipe) -> list[tuple[Example, str]]:
    if recipe.explanations is None:
        return [(example, example.label) for example in examples]
    if examples[0].task != "units":
        raise InputError("Explanations are for units only. Leave them out for relations.")
    explanations = read_explanations(recipe.explanations)
    targets = [
        (example, example.label if recipe.plain_labels else explanations[example.texts[0]])
        for example in examples
        if concluded_label(explanations.get(example.texts[0], "")) == example.label
    ]
    if not targets:
        raise InputError(
            f"{recipe.explanations} explains none of the training sentences. "
            "Run `tieout train teacher` on them."
        )
    return targets


def _pretrain(
    network: Any,
    tokenizer: Any,
    news: Sequence[Example],
    shuffler: random.Random,
    log: Callable[[str], None],
) -> Any:
    """One epoch of financial sentiment through low-rank adapters, which are then merged in."""
    config = LoraConfig(r=_LORA_RANK, lora_alpha=2 * _LORA_RANK, target_modules=["q", "v"])
    adapted: Any = get_peft_model(network, config)
    pairs = [(sentiment_prompt(example), example.label) for example in news]
    for loss in _fit(adapted, tokenizer, pairs, 1, _LORA_RATE, shuffler):
        log(f"pre-training: loss {loss:.3f}")
    return adapted.merge_and_unload().requires_grad_(True)


def _fit(
    network: Any,
    tokenizer: Any,
    pairs: Sequence[tuple[str, str]],
    epochs: int,
    learning_rate: float,
    shuffler: random.Random,
) -> Iterator[float]:
    """Pauses after each epoch to yield its mean loss."""
    parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(parameters, learning_rate, fused=True)
    plan = [_batches(pairs, shuffler) for _ in range(epochs)]
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, sum(map(len, plan)))
    for batches in plan:
        network.train()
        total = 0.0
        for batch in batches:
            inputs = tokenize(tokenizer, [prompt for prompt, _ in batch])
            wanted = tokenize(tokenizer, [target for _, target in batch])
            labels = wanted.input_ids.masked_fill(wanted.attention_mask == 0, _IGNORED)
            loss = network(**inputs, labels=labels).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            total += loss.item()
        yield total / len(batches)


def _batches(
    pairs: Sequence[tuple[str, str]], shuffler: random.Random
) -> list[list[tuple[str, str]]]:
    """Batches of roughly equal length, to spare padding, in random order."""
    ordered = sorted(pairs, key=lambda pair: len(pair[0]) * shuffler.uniform(0.8, 1.2))
    batches = [ordered[first : first + _BATCH] for first in range(0, len(ordered), _BATCH)]
    return shuffler.sample(batches, len(batches))
