"""The adapter behind `tieout mine --explain`: a T5 learns to say why a sentence has a role."""

import re
from dataclasses import dataclass
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download

from tieout.arguments.explanations import role_prompt
from tieout.modelfolder import write_config
from tieout.training.folders import Log, unfinished
from tieout.training.ppef.finarg1 import read_finarg1
from tieout.training.ppef.fit_t5 import Fit, with_lora
from tieout.training.ppef.labeller import load_t5
from tieout.training.ppef.train_ppef import explained

_RATE = 2e-3
# The role is given, so a conclusion that names it would only cost time.
_CONCLUSION = re.compile(r"\s*(?:in summary\W+)?the sentence is an? \w+\W*$", re.IGNORECASE)
_CARD = """# Explainer

Written by `tieout train explainer` from {count} explanations in {file}, with {recipe}.
The licences of the data and the base model apply.
"""


@dataclass(frozen=True, slots=True)
class Recipe:
    base: str
    epochs: int
    seed: int


def train_explainer(
    units: Path, explanations: Path, output: Path, recipe: Recipe, log: Log
) -> None:
    pairs = [
        (role_prompt(example.texts[0], example.label), _CONCLUSION.sub("", explanation))
        for example, explanation in explained(read_finarg1(units), explanations)
    ]
    with unfinished(output, (units, explanations, recipe)) as folder:
        network, tokenizer = load_t5(recipe.base)
        torch.manual_seed(recipe.seed)
        adapted = with_lora(network)
        Fit(recipe.epochs, _RATE, recipe.seed, folder, log).run(adapted, tokenizer, pairs)
        adapted.half().save_pretrained(output, save_embedding_layers=False)
        write_config(output, "explainer", {"base": recipe.base, "revision": _revision(recipe.base)})
        card = _CARD.format(count=len(pairs), file=explanations.name, recipe=recipe)
        (output / "README.md").write_text(card, encoding="utf-8")


def _revision(base: str) -> str | None:
    """An adapter fits only the weights that it was trained over, so their commit is recorded."""
    if Path(base).is_dir():
        return None
    return Path(hf_hub_download(base, "config.json", local_files_only=True)).parent.name
