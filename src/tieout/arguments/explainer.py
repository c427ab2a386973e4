"""Generated explanations of the miner's roles, from a LoRA adapter over a T5."""

import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from tieout.arguments.argument_map import ArgumentMap, Explanation, Unit
from tieout.arguments.explanations import fault, role_prompt
from tieout.errors import InputError
from tieout.modelfolder import ModelFolder

try:
    import torch
    from peft import PeftModel
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
except ModuleNotFoundError as error:
    raise InputError(
        f"Explanations need {error.name}. In tieout's folder, run: pip install '.[explain]'"
    ) from error

_BATCH = 32
_LONGEST_PROMPT = 128
_LONGEST_EXPLANATION = 56

Progress = Callable[[int, int], None]
"""Told how many units are done, and of how many."""


class Explainer:
    """Loads the shipped adapter, or the folder that `tieout train explainer` wrote."""

    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        folder = ModelFolder(model, "explainer")
        # Without these two, peft would look for the folder's name on the hub.
        folder.file("adapter_config.json")
        folder.file("adapter_model.safetensors")
        with folder.loading():
            base, self._tokenizer = _load_base(folder.config["base"], folder.config["revision"])
            adapted: Any = PeftModel.from_pretrained(base, folder.path)
        # peft warns that it unties embeddings which flan-t5 never had tied.
        with warnings.catch_warnings(action="ignore"):
            self._network = adapted.merge_and_unload().eval()

    def explain(self, found: ArgumentMap, progress: Progress = lambda *_: None) -> ArgumentMap:
        """The same map, with an explanation on each unit whose draft has no fault."""
        units = [
            replace(unit, explanation=None if fault(x, unit.text, unit.role) else Explanation(x))
            for unit, x in zip(found.units, self.drafts(found.units, progress), strict=True)
        ]
        return replace(found, units=tuple(units))

    def drafts(self, units: Sequence[Unit], progress: Progress) -> list[str]:
        """The model's own words about each unit, unchecked."""
        prompts = [role_prompt(unit.text, unit.role) for unit in units]
        order = sorted(range(len(prompts)), key=lambda number: len(prompts[number]))
        written: dict[int, str] = {}
        progress(0, len(prompts))
        for first in range(0, len(order), _BATCH):
            numbers = order[first : first + _BATCH]
            written.update(zip(numbers, self._write([prompts[n] for n in numbers]), strict=True))
            progress(len(written), len(prompts))
        return [written[number] for number in range(len(prompts))]

    def _write(self, prompts: list[str]) -> list[str]:
        inputs = self._tokenizer(
            prompts,
            padding=True,
            truncation=True,
            max_length=_LONGEST_PROMPT,
            return_token_type_ids=False,
            return_tensors="pt",
        )
        with torch.inference_mode():
            ids = self._network.generate(
                **inputs, max_new_tokens=_LONGEST_EXPLANATION, do_sample=False
            )
        return [text.strip() for text in self._tokenizer.decode(ids, skip_special_tokens=True)]


def _load_base(name: str, revision: str | None) -> tuple[Any, Any]:
    try:
        network = AutoModelForSeq2SeqLM.from_pretrained(
            name, revision=revision, use_safetensors=True
        )
        return network, AutoTokenizer.from_pretrained(name, revision=revision)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot load {name}, which explanations need. Connect to the Hugging Face hub once, "
            "so that it can be downloaded."
        ) from error
