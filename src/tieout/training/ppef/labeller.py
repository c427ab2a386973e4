"""Labelling with a T5: by one token, by a generated word, or by a generated explanation."""

import copy
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.activations import NewGELUActivation
from transformers.models.t5.modeling_t5 import T5LayerNorm

from tieout.errors import InputError
from tieout.evaluation.label_scores import LabelScores, score_labels
from tieout.modelfolder import ModelFolder, write_config
from tieout.training.hardware import best_device, fastest_dtype, mixed_precision
from tieout.training.ppef.class_offsets import best_labels
from tieout.training.ppef.finarg1 import LABELS, Example, Task
from tieout.training.ppef.prompts import UNRECORDED, concluded_label

MOST_TOKENS = 384
_BATCH = 48
_GPU_BATCH = 256
_LONGEST_WORD = 4
_Result = TypeVar("_Result")


@dataclass(frozen=True, slots=True)
class Inference:
    single_token: bool = True
    """Compare the labels' first tokens in one step, instead of generating a word."""
    max_length: int = 128
    """The most tokens of an explanation."""
    category_judgment: bool = True
    """Ask again about an explanation that was cut off, instead of counting it wrong."""
    int8: bool = False
    offsets: bool = True
    """Add the class offsets that were tuned on dev. Only single-token decoding has them."""


def load_t5(source: str | Path, dropout: float = 0.0) -> tuple[Any, Any]:
    """A network and its tokenizer, from a folder or by name from the Hugging Face hub."""
    try:
        # Fused attention slows the backward pass on a CPU, and AdamW's steps vanish in bfloat16.
        network = AutoModelForSeq2SeqLM.from_pretrained(
            source,
            use_safetensors=True,
            dtype=torch.float32,
            dropout_rate=dropout,
            attn_implementation="eager",
        )
        tokenizer = AutoTokenizer.from_pretrained(source)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot load a T5 from {source}. Give a folder or a hub name with safetensors "
            "weights, such as google/flan-t5-small."
        ) from error
    if best_device().type == "cuda":
        fuse_operations(network)
    return network.to(best_device()), tokenizer


def fuse_operations(network: Any) -> None:
    """Makes each norm and GELU one operation in place of several, which a GPU must each launch."""
    for name, module in list(network.named_modules()):
        if isinstance(module, T5LayerNorm):
            norm = torch.nn.RMSNorm(len(module.weight), module.variance_epsilon)
            norm.weight = module.weight
            network.set_submodule(name, norm)
        elif isinstance(module, NewGELUActivation):
            network.set_submodule(name, torch.nn.GELU("tanh"))


@dataclass(frozen=True)
class Labeller:
    network: Any
    tokenizer: Any
    task: Task
    template: str
    """The prompt, with {0} and {1} where the sentences go."""
    explains: bool = False
    offsets: Sequence[float] = (0,)
    """What is added to the labels' logits."""

    @classmethod
    def load(cls, path: Path) -> Self:
        folder = ModelFolder(path, "ppef")
        with folder.loading():
            config = folder.config
            task, explains = config["task"], config["explains"]
            template = (
                config.get("template")
                or UNRECORDED[task, "explanation" if explains else config["instruction"]]
            )
        return cls(*load_t5(path / "t5"), task, template, explains, config.get("offsets", (0,)))

    def save(self, path: Path, notes: dict[str, Any]) -> None:
        self.network.save_pretrained(path / "t5")
        self.tokenizer.save_pretrained(path / "t5")
        kept = {name: getattr(self, name) for name in ("task", "template", "explains", "offsets")}
        write_config(path, "ppef", kept | notes)

    def prompt(self, example: Example) -> str:
        return self.template.format(*example.texts)

    def score(self, examples: Sequence[Example], inference: Inference) -> LabelScores:
        expected = [example.label for example in examples]
        return score_labels(LABELS[self.task], expected, self.predict(examples, inference))

    def predict(self, examples: Sequence[Example], inference: Inference) -> list[str | None]:
        """None where the model's words name no label."""
        if examples[0].task != self.task:
            raise InputError(f"This model labels {self.task}. Give it a file of {self.task}.")
        if inference.single_token and not self.explains:
            logits = self.logits(examples, inference.int8)
            return list(best_labels(self.task, logits, self.offsets if inference.offsets else (0,)))
        network, prompts = self._ready(inference.int8), [self.prompt(each) for each in examples]
        if self.explains:
            return self._by_explanation(network, prompts, inference)
        words = self.generate(network, prompts, _LONGEST_WORD)
        return [word if word in LABELS[self.task] else None for word in words]

    def generate(self, network: Any, prompts: Sequence[str], max_length: int) -> list[str]:
        def run(batch: Any) -> list[str]:
            ids = network.generate(**batch, max_new_tokens=max_length, do_sample=False)
            return [x.strip() for x in self.tokenizer.batch_decode(ids, skip_special_tokens=True)]

        return self._in_batches(prompts, run)

    def logits(self, examples: Sequence[Example], int8: bool = False) -> NDArray[np.float32]:
        """Of each label's first token, after one step of the decoder: [examples, labels]."""
        tokens = [self.tokenizer(label).input_ids[0] for label in LABELS[self.task]]
        if len(set(tokens)) < len(tokens):
            raise InputError("This tokenizer starts two labels alike. Use --no-single-token.")
        network = self._ready(int8)

        def run(batch: Any) -> list[list[float]]:
            start = torch.full_like(batch.input_ids[:, :1], network.config.decoder_start_token_id)
            outputs = network(**batch, decoder_input_ids=start, use_cache=False)
            return list(outputs.logits[:, 0, tokens].tolist())

        return np.array(self._in_batches([self.prompt(x) for x in examples], run), np.float32)

    def _ready(self, int8: bool) -> Any:
        """The network to label with. It is copied if it has to change, as training may go on."""
        device = self.network.eval().device
        # A GPU casts weights as it goes at little cost, while a CPU gains from doing it once.
        dtype = self.network.dtype if device.type == "cuda" else fastest_dtype(device)
        if dtype == self.network.dtype and not int8:
            return self.network
        network = copy.deepcopy(self.network).to(dtype)
        if int8:
            _quantize(network)
        return network

    def _by_explanation(
        self, network: Any, prompts: Sequence[str], inference: Inference
    ) -> list[str | None]:
        explanations = self.generate(network, prompts, inference.max_length)
        labels = [concluded_label(explanation) for explanation in explanations]
        if inference.category_judgment:
            cut = [number for number, label in enumerate(labels) if label is None]
            again = [self.template.format(explanations[number]) for number in cut]
            room = max(inference.max_length, Inference().max_length)
            for number, judgment in zip(cut, self.generate(network, again, room), strict=True):
                labels[number] = concluded_label(judgment)
        return labels

    def _in_batches(
        self, prompts: Sequence[str], run: Callable[[Any], list[_Result]]
    ) -> list[_Result]:
        order = sorted(range(len(prompts)), key=lambda number: len(prompts[number]))
        results: dict[int, _Result] = {}
        device = self.network.device
        on_gpu = device.type == "cuda"
        size = _GPU_BATCH if on_gpu else _BATCH
        for first in range(0, len(order), size):
            numbers = order[first : first + size]
            inputs = tokenize(self.tokenizer, [prompts[n] for n in numbers])
            with torch.no_grad(), mixed_precision(device) if on_gpu else nullcontext():
                outputs = run(inputs.to(device))
            results.update(zip(numbers, outputs, strict=True))
        return [results[number] for number in range(len(prompts))]


def tokenize(tokenizer: Any, texts: list[str]) -> Any:
    return tokenizer(
        texts,
        padding=True,
        truncation=True,
        max_length=MOST_TOKENS,
        return_token_type_ids=False,
        return_tensors="pt",
    )


class _Int8Linear(torch.nn.Module):
    """Only the weights are rounded: T5's activations have outliers that eight bits cannot hold."""

    def __init__(self, weight: torch.Tensor) -> None:
        super().__init__()
        self.scales = weight.abs().amax(1).clamp(min=1e-8) / 127
        self.weight = (weight / self.scales[:, None]).round().to(torch.int8)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return (inputs @ self.weight.to(inputs.dtype).T * self.scales).to(inputs.dtype)


def _quantize(network: Any) -> None:
    for name, module in list(network.named_modules()):
        if isinstance(module, torch.nn.Linear):
            network.set_submodule(name, _Int8Linear(module.weight.detach().float()))
