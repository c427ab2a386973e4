"""The generator under training: its loss, its dev score and its export."""

import inspect
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer, PreTrainedModel

from tieout.answering.beam_search import FLAGS, Arrays, Network, beam_search
from tieout.answering.encoder_input import POINTER_FEATURES, Speller
from tieout.answering.generator import DECODER_FILE, ENCODER_FILE, pool
from tieout.program.execute import same_result
from tieout.program.grammar import FIRST_MEMORY, NONE, RESERVED, START
from tieout.training.answerer import losses
from tieout.training.answerer.batches import Lot, Tensors, collate
from tieout.training.answerer.examples import reading
from tieout.training.answerer.generator_network import ENCODED, Generator
from tieout.training.answerer.recipe import Recipe
from tieout.training.answerer.rewording import MASK, blurred, spelled
from tieout.training.answerer.samples import Sample
from tieout.training.hardware import best_device, mixed_precision
from tieout.training.onnx_export import export_int8

_AXES = {
    "ids": {1: "tokens"},
    "mask": {1: "tokens"},
    "segments": {1: "tokens"},
    "spans": {1: "pointers"},
    "features": {1: "pointers"},
    "token_keys": {2: "tokens"},
    "token_values": {2: "tokens"},
    "token_bias": {3: "tokens"},
    "options": {1: "options"},
    "prefix": {0: "beams", 1: "length"},
    "taken": {0: "beams", 1: "length"},
    "relations": {0: "beams", 1: "positions", 2: "pointers"},
}


def load_backbone(name: str, dropout: float) -> PreTrainedModel:
    # Plain attention trains a third faster than the fused kernel on a CPU.
    attention = "sdpa" if best_device().type == "cuda" else "eager"
    backbone: PreTrainedModel = AutoModel.from_pretrained(
        name, attn_implementation=attention, dtype=torch.float32
    )
    _set_dropout(backbone, dropout)
    return backbone


def _set_dropout(network: nn.Module, share: float) -> None:
    for module in network.modules():
        if isinstance(module, nn.Dropout):
            module.p = share


def _freeze(backbone: Any, layers: int) -> None:
    if layers:
        frozen = nn.ModuleList([backbone.embeddings, *backbone.encoder.layer[:layers]])
        _set_dropout(frozen.requires_grad_(False), 0)


def inputs_of(module: nn.Module, tensors: Tensors) -> Tensors:
    return {name: tensors[name] for name in inspect.signature(module.forward).parameters}


@dataclass(frozen=True, slots=True)
class Reading:
    """A batch as the generator sees it, when it is led along the gold programs."""

    states: Tensor
    options: Tensor
    logits: Tensor


class Learner:
    """Also a `Network`, so that dev is decoded by the code that answers users."""

    def __init__(
        self, recipe: Recipe, feature_names: Sequence[str], relation_names: Sequence[str]
    ) -> None:
        self.recipe, self.relation_names = recipe, relation_names
        self.device = best_device()
        backbone = load_backbone(recipe.encoder, recipe.encoder_dropout)
        backbone.get_input_embeddings().requires_grad_(not recipe.freeze_embeddings)
        _freeze(backbone, recipe.frozen_layers)
        sizes = (
            recipe.frozen_layers,
            len(feature_names) + len(POINTER_FEATURES),
            len(relation_names),
            recipe.decoder_width,
        )
        self.network = Generator(backbone, *sizes, recipe.settings).to(self.device)
        tokenizer = AutoTokenizer.from_pretrained(recipe.encoder)
        self.tokenizer = tokenizer.backend_tokenizer
        self.speller = Speller(self.tokenizer)
        self.speller.special[MASK] = [tokenizer.mask_token_id]

    def parameter_groups(self) -> list[dict[str, Any]]:
        pretrained = set(self.network.encoder.backbone.parameters())
        learned = [each for each in self.network.parameters() if each.requires_grad]
        return [
            {"params": [p for p in learned if p in pretrained], "lr": self.recipe.encoder_rate},
            {"params": [p for p in learned if p not in pretrained], "lr": self.recipe.decoder_rate},
        ]

    def spell(
        self, samples: Sequence[Sample], wordings: Sequence[Sequence[str]] = ()
    ) -> list[Sample]:
        """The samples in this encoder's tokens, and in other words if those are given."""
        wordings = wordings or [sample.evidence.words for sample in samples]
        return [
            replace(sample, evidence=spelled(sample.evidence, words, self.speller))
            for sample, words in zip(samples, wordings, strict=True)
        ]

    def expect_again(self, samples: Iterable[Sample]) -> None:
        """The samples are in this encoder's tokens."""
        if self.recipe.frozen_layers:
            self.network.encoder.keep_for({tuple(each.evidence.ids.tolist()) for each in samples})

    def prepare(self, lot: Lot) -> Tensors:
        draw = random.Random(lot.seed)
        noise = 0 if self.recipe.frozen_layers else self.recipe.noise
        wordings = [blurred(sample.evidence, noise, draw) for sample in lot.samples]
        return collate(self.spell(lot.samples, wordings), self.relation_names)

    def on_device(self, tensors: Tensors) -> Tensors:
        batch = {name: each.to(self.device, non_blocking=True) for name, each in tensors.items()}
        return batch | {name: batch[name].float() for name in FLAGS}

    def hide_features(self, batch: Tensors) -> Tensors:
        kept = torch.rand_like(batch["features"]) >= self.recipe.noise
        # The last two features say what a pointer is, and are never in doubt.
        kept[..., -2:] = True
        return batch | {"features": batch["features"] * kept}

    def read(self, batch: Tensors) -> Reading:
        encoder, decoder = self.network.encoder, self.network.decoder
        with mixed_precision(self.device):
            states, *parts = encoder.with_states(**inputs_of(encoder, batch))
        encoded = {name: tensor.float() for name, tensor in zip(ENCODED, parts, strict=True)}
        logits = decoder(**inputs_of(decoder, batch | encoded))
        return Reading(states, encoded["options"], logits.masked_fill(~batch["allowed"], -1e4))

    def loss(self, tensors: Tensors) -> Tensor:
        batch = self.hide_features(self.on_device(tensors))
        return self.label_loss(self.read(batch), batch).mean()

    def label_loss(self, read: Reading, batch: Tensors) -> Tensor:
        """Equation 10 for each sample, with the side task."""
        log_probabilities = read.logits.log_softmax(-1)
        accepted = batch["accepted"]
        total = losses.program_loss(log_probabilities, accepted)

        arguments = losses.argument_mask(accepted.any(-1))
        acceptable = (accepted & arguments[..., None]).any(1)
        gold = torch.zeros_like(acceptable).scatter(1, batch["path"].where(arguments, NONE), True)
        counted = batch["allowed"].any(1) & (gold | ~acceptable)
        counted[:, : START + 1] = counted[:, FIRST_MEMORY:RESERVED] = False
        pooled = losses.aggregate_arguments(log_probabilities.exp(), arguments)
        total += self.recipe.set_loss_weight * losses.arguments_set_loss(pooled, gold, counted)

        guesses = self.network.is_operand(read.options[:, RESERVED:])[..., 0]
        side = nn.functional.binary_cross_entropy_with_logits(
            guesses, acceptable[:, RESERVED:].float(), reduction="none"
        )
        total += self.recipe.operand_loss_weight * (side * (batch["spans"][..., 0] > 0)).sum(-1)
        return total

    def count_right(self, tensors: Tensors) -> int:
        """How many of the gold programs greedy decoding would give."""
        batch = self.on_device(tensors)
        accepted, chosen = batch["accepted"], self.read(batch).logits.argmax(-1, keepdim=True)
        return int((accepted.gather(-1, chosen)[..., 0] == accepted.any(-1)).all(-1).sum())

    @torch.no_grad()
    def _run(self, module: nn.Module, inputs: Arrays) -> Any:
        tensors = {name: torch.from_numpy(each).to(self.device) for name, each in inputs.items()}
        return module.eval()(**inputs_of(module, tensors))

    def encode(self, inputs: Arrays) -> Arrays:
        outputs = self._run(self.network.encoder, inputs)
        return {name: each.cpu().numpy() for name, each in zip(ENCODED, outputs, strict=True)}

    def decode(self, inputs: Arrays) -> NDArray[np.float32]:
        return np.asarray(self._run(self.network.decoder, inputs).cpu())

    def export(self, sample: Sample, folder: Path) -> None:
        encoder, decoder = self.network.cpu().encoder, self.network.decoder
        encoder.backbone.set_attn_implementation("eager")
        self.tokenizer.save(str(folder / "tokenizer.json"))
        batch = collate(self.spell([sample]), self.relation_names)
        batch |= {name: batch[name].float() for name in FLAGS}
        inputs = inputs_of(encoder, batch)
        axes = {name: _AXES[name] for name in (*inputs, *ENCODED) if name in _AXES}
        export_int8(encoder, inputs, ENCODED, axes, folder / ENCODER_FILE)
        inputs = inputs_of(decoder, batch | dict(zip(ENCODED, encoder(**inputs), strict=True)))
        axes = {name: _AXES[name] for name in inputs if name in _AXES}
        axes["logits"] = {0: "beams", 1: "positions", 2: "options"}
        export_int8(decoder, inputs, ["logits"], axes, folder / DECODER_FILE)
        self.network.to(self.device)


def accuracy(
    network: Network, samples: Sequence[Sample], relation_names: Sequence[str], beam: int
) -> float:
    """The percentage of samples whose likeliest result is the gold program's."""
    right = 0
    for sample in samples:
        programs = beam_search(network, sample.evidence, relation_names, beam)
        pools = pool(programs, reading(sample.evidence.convention))
        right += bool(pools) and same_result(pools[0].result, sample.result)
    return 100 * right / len(samples)
