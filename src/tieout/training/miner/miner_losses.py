"""Examples, batches and losses."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from tieout.arguments.network_inputs import PREMISE, ROLES, reader_inputs
from tieout.training.miner.finarg_corpus import LabelledTurn
from tieout.training.miner.miner_networks import Outputs, SentenceEncoder, TurnReader
from tieout.training.miner.teacher_encoder import SPREAD

_SENTENCES_A_STEP = 48
_TYPE_WEIGHT = 0.4
_LINK_WEIGHT = 0.7
_VECTOR_WEIGHT = 1.5
_TEACHER_SHARE = 0.6


@dataclass(frozen=True, slots=True)
class Example:
    """A labelled turn of n sentences, as tensors."""

    tokens: list[list[int]]
    vectors: Tensor
    """The teacher's, [n, width]."""
    overlap: Tensor
    cues: Tensor
    roles: Tensor
    """Probabilities, [n, 3]."""
    types: Tensor
    choices: Tensor
    """That the row's sentence is a premise of the column's, [n, n]."""
    links: Tensor
    attacks: Tensor

    @classmethod
    def of(cls, turn: LabelledTurn, vectors: Tensor, tokenizer: Tokenizer) -> Self:
        links, attacks = torch.zeros(2, len(vectors), len(vectors))
        for pair, is_attack in turn.links.items():
            links[pair], attacks[pair] = 1.0, float(is_attack)
        return cls(
            tokens=[tokenizer.encode(text).ids for text in turn.sentences],
            vectors=vectors,
            **{name: torch.from_numpy(x) for name, x in reader_inputs(turn.sentences).items()},
            roles=torch.eye(len(ROLES))[turn.roles],
            types=torch.tensor(turn.types),
            choices=links / links.sum(1, keepdim=True).clamp(min=1),
            links=links,
            attacks=attacks,
        )


Batch = list[Example]


def batches(examples: Sequence[Example], epochs: int, seed: int) -> list[Batch]:
    """Turns of equal length go together, so the reader needs neither padding nor masks."""
    shuffler = random.Random(seed)
    plan: list[Batch] = []
    for _ in range(epochs):
        by_length = defaultdict(list)
        for example in shuffler.sample(list(examples), len(examples)):
            by_length[len(example.tokens)].append(example)
        epoch = []
        for length, turns in sorted(by_length.items()):
            size = max(1, round(_SENTENCES_A_STEP / length))
            epoch += [turns[first : first + size] for first in range(0, len(turns), size)]
        plan += shuffler.sample(epoch, len(epoch))
    return plan


@torch.no_grad()
def softened(example: Example, reader: TurnReader) -> Example:
    """Its labels mixed with the teacher's beliefs, since the annotators often disagree."""
    roles, _, choice, _ = (x[0].softmax(-1) for x in _read(reader, None, [example])[1])
    return replace(
        example,
        roles=example.roles.lerp(roles, _TEACHER_SHARE),
        choices=example.choices.lerp(roles[:, PREMISE, None] * choice, _TEACHER_SHARE),
    )


def loss(reader: TurnReader, encoder: SentenceEncoder | None, batch: Batch) -> Tensor:
    """Without an encoder, the reader is given the teacher's vectors."""
    vectors, (roles, types, choice, attack) = _read(reader, encoder, batch)
    type_loss = functional.cross_entropy(types.mT, _stacked(batch, "types"), reduction="sum")
    attack_loss = functional.binary_cross_entropy_with_logits(
        attack, _stacked(batch, "attacks"), weight=_stacked(batch, "links"), reduction="sum"
    )
    vector_loss = ((vectors - _stacked(batch, "vectors")) / SPREAD).square().mean(-1).sum()
    total = (
        _cross_entropy(roles, _stacked(batch, "roles"))
        + _TYPE_WEIGHT * type_loss
        + _LINK_WEIGHT * (_cross_entropy(choice, _stacked(batch, "choices")) + attack_loss)
        + _VECTOR_WEIGHT * vector_loss
    )
    return total / _SENTENCES_A_STEP


def role_loss(
    reader: TurnReader, encoder: SentenceEncoder | None, examples: Sequence[Example]
) -> float:
    """The mean cross-entropy of a sentence's role."""
    total = sum(
        float(_cross_entropy(_read(reader, encoder, batch)[1][0], _stacked(batch, "roles")))
        for batch in batches(examples, epochs=1, seed=0)
    )
    return total / sum(len(example.tokens) for example in examples)


def sentences(batch: Batch) -> list[list[int]]:
    return [tokens for example in batch for tokens in example.tokens]


def _read(
    reader: TurnReader, encoder: SentenceEncoder | None, batch: Batch
) -> tuple[Tensor, Outputs]:
    vectors = _stacked(batch, "vectors")
    if encoder is not None:
        vectors = encoder.output(encoder.packed(sentences(batch))).view_as(vectors)
    return vectors, reader(vectors, _stacked(batch, "overlap"), _stacked(batch, "cues"))


def _stacked(batch: Batch, field: str) -> Tensor:
    return torch.stack([getattr(example, field) for example in batch])


def _cross_entropy(logits: Tensor, wanted: Tensor) -> Tensor:
    return -(logits.log_softmax(-1) * wanted).sum()
