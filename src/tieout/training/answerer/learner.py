"""The generator under training: its loss, its dev score and its export."""

import inspect
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer, PreTrainedModel

from tieout.answering.beam_search import Arrays, Network, beam_search
from tieout.answering.encoder_input import POINTER_FEATURES
from tieout.answering.generator import DECODER_FILE, ENCODER_FILE, pool
from tieout.program.execute import same_result
from tieout.program.grammar import FIRST_MEMORY, NONE, RESERVED, START
from tieout.training.answerer import losses
from tieout.training.answerer.batches import Noise, collate
from tieout.training.answerer.examples import reading
from tieout.training.answerer.generator_network import ENCODED, Generator
from tieout.training.answerer.recipe import Recipe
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
    backbone: PreTrainedModel = AutoModel.from_pretrained(name, attn_implementation="eager")
    for module in backbone.modules():
        if isinstance(module, nn.Dropout):
            module.p = dropout
    return backbone


def _freeze(backbone: Any, layers: int) -> None:
    if layers:
        backbone.embeddings.requires_grad_(False)
        backbone.encoder.layer[:layers].requires_grad_(False)


def inputs_of(module: nn.Module, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {name: tensors[name] for name in inspect.signature(module.forward).parameters}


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
        self.noise = Noise(tokenizer.backend_tokenizer, tokenizer.mask_token_id, recipe.noise)

    def parameter_groups(self) -> list[dict[str, Any]]:
        pretrained = set(self.network.encoder.backbone.parameters())
        learned = [each for each in self.network.parameters() if each.requires_grad]
        return [
            {"params": [p for p in learned if p in pretrained], "lr": self.recipe.encoder_rate},
            {"params": [p for p in learned if p not in pretrained], "lr": self.recipe.decoder_rate},
        ]

    def loss(self, samples: Sequence[Sample]) -> Tensor:
        """Equation 10, with the side task."""
        batch = self.noise.apply(collate(samples, self.relation_names))
        batch = {name: tensor.to(self.device) for name, tensor in batch.items()}
        encoder, decoder = self.network.encoder, self.network.decoder
        with mixed_precision(self.device):
            encoded = encoder(**inputs_of(encoder, batch))
        batch |= {name: tensor.float() for name, tensor in zip(ENCODED, encoded, strict=True)}
        logits = decoder(**inputs_of(decoder, batch))
        log_probabilities = logits.masked_fill(~batch["allowed"], -1e4).log_softmax(-1)
        accepted = batch["accepted"]
        total = losses.program_loss(log_probabilities, accepted)

        arguments = losses.argument_mask(accepted.any(-1))
        acceptable = (accepted & arguments[..., None]).any(1)
        gold = torch.zeros_like(acceptable).scatter(1, batch["path"].where(arguments, NONE), True)
        counted = batch["allowed"].any(1) & (gold | ~acceptable)
        counted[:, : START + 1] = counted[:, FIRST_MEMORY:RESERVED] = False
        pooled = losses.aggregate_arguments(log_probabilities.exp(), arguments)
        total += self.recipe.set_loss_weight * losses.arguments_set_loss(pooled, gold, counted)

        guesses = self.network.is_operand(batch["options"][:, RESERVED:])[..., 0]
        side = nn.functional.binary_cross_entropy_with_logits(
            guesses, acceptable[:, RESERVED:].float(), reduction="none"
        )
        total += self.recipe.operand_loss_weight * (side * (batch["spans"][..., 0] > 0)).sum(-1)
        return total.mean()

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
        batch = collate([sample], self.relation_names)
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
