"""The miner's examples and batches, their losses, and their scores on dev."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import torch
from torch import Tensor
from torch.nn import functional

from tieout.arguments.joint_decoding import decode
from tieout.arguments.network_inputs import NEITHER, PREMISE, ROLES, reader_inputs
from tieout.evaluation.argument_scores import ArgumentScores, Edge, with_links
from tieout.evaluation.label_scores import score_labels
from tieout.training.miner.finarg_corpus import TYPE_OUTPUTS, LabelledTurn
from tieout.training.miner.miner_folder import DECODING, Probabilities
from tieout.training.miner.miner_networks import SentenceEncoder, TurnReader

_TYPE_WEIGHT = 0.4
_VECTOR_WEIGHT = 1.5
_TEACHER_SHARE = 0.6


@dataclass(frozen=True, slots=True)
class Example:
    """A labelled turn of n sentences, as tensors on the CPU."""

    turn: LabelledTurn
    overlap: Tensor
    cues: Tensor
    roles: Tensor
    """Probabilities, [n, 3]."""
    types: Tensor
    """Probabilities, all zero for a sentence that has no type, [n, types]."""
    choices: Tensor
    """That the row's sentence is a premise of the column's, [n, n]."""
    links: Tensor
    attacks: Tensor
    vectors: Tensor
    """The teacher's, once it has read the turn, [n, width]."""
    tokens: Sequence[list[int]] = ()
    """The pupil's."""

    @classmethod
    def of(cls, turn: LabelledTurn) -> Self:
        count, inputs = len(turn.sentences), reader_inputs(turn.sentences)
        links, attacks = torch.zeros(2, count, count)
        for pair, is_attack in turn.links.items():
            links[pair], attacks[pair] = 1.0, float(is_attack)
        return cls(
            turn=turn,
            overlap=torch.from_numpy(inputs["overlap"]),
            cues=torch.from_numpy(inputs["cues"]),
            roles=torch.eye(len(ROLES))[turn.roles],
            types=(torch.tensor(turn.types)[:, None] == torch.arange(len(TYPE_OUTPUTS))).float(),
            choices=links / links.sum(1, keepdim=True).clamp(min=1),
            links=links,
            attacks=attacks,
            vectors=torch.empty(count, 0),
        )


Batch = list[Example]
Encode = Callable[[Batch], Tensor]
"""Gives a batch's vectors, [turns, n, width]."""


def equal_lengths(examples: Sequence[Example], order: Iterable[int], size: int) -> list[list[int]]:
    """The numbers of turns of equal length, which need no masks, in lots of `size` sentences."""
    by_length = defaultdict(list)
    for number in order:
        by_length[len(examples[number].roles)].append(number)
    lots = []
    for length, numbers in sorted(by_length.items()):
        turns = max(1, round(size / length))
        lots += [numbers[first : first + turns] for first in range(0, len(numbers), turns)]
    return lots


def batches(examples: Sequence[Example], size: int, epochs: int, seed: int) -> list[Batch]:
    shuffler = random.Random(seed)
    plan: list[Batch] = []
    for _ in range(epochs):
        lots = equal_lengths(examples, shuffler.sample(range(len(examples)), len(examples)), size)
        plan += [[examples[number] for number in lot] for lot in shuffler.sample(lots, len(lots))]
    return plan


def softened(example: Example, believed: Example) -> Example:
    """Its labels mixed with the teacher's beliefs, since the annotators often disagree."""
    return replace(
        example,
        vectors=believed.vectors,
        roles=example.roles.lerp(believed.roles, _TEACHER_SHARE),
        choices=example.choices.lerp(believed.choices, _TEACHER_SHARE),
    )


def relabelled(example: Example, vectors: Tensor, believed: Sequence[Tensor]) -> Example:
    """The example with a teacher's beliefs in place of its labels."""
    roles, types, choice, attack = believed
    links = roles[:, PREMISE, None] * choice
    types = (1 - roles[:, NEITHER, None]) * types
    return replace(
        example,
        vectors=vectors,
        roles=roles,
        types=types,
        choices=links,
        links=links,
        attacks=attack,
    )


def kept_vectors(batch: Batch) -> Tensor:
    return torch.stack([example.vectors for example in batch])


def pupil_vectors(encoder: SentenceEncoder, batch: Batch) -> Tensor:
    vectors: Tensor = encoder.output(encoder.packed(sentences(batch)))
    return vectors.view(len(batch), -1, vectors.shape[-1])


def loss(reader: TurnReader, vectors: Tensor, batch: Batch) -> Tensor:
    """Summed over the batch's sentences."""
    wanted = partial(_stacked, reader, batch)
    roles, types, choice, attack = reader(*_inputs(reader, vectors, batch))
    attack_loss = functional.binary_cross_entropy_with_logits(
        attack, wanted("attacks"), weight=wanted("links"), reduction="sum"
    )
    return (
        _cross_entropy(roles, wanted("roles"))
        + _TYPE_WEIGHT * _cross_entropy(types, wanted("types"))
        + _cross_entropy(choice, wanted("choices"))
        + attack_loss
    )


def pupil_loss(variance: float, reader: TurnReader, vectors: Tensor, batch: Batch) -> Tensor:
    """Adds how far the vectors are from the teacher's, whose variance is given."""
    distance = (vectors - _stacked(reader, batch, "vectors")).square().mean(-1).sum() / variance
    return loss(reader, vectors, batch) + _VECTOR_WEIGHT * distance


@torch.no_grad()
def beliefs(reader: TurnReader, vectors: Tensor, batch: Batch) -> list[Tensor]:
    """The probabilities of a batch's roles, types, choices and attacks, on the reader's device."""
    return list(Probabilities(reader)(*_inputs(reader, vectors, batch)))


def decoded_scores(reader: TurnReader, encode: Encode, dev: Sequence[Batch]) -> ArgumentScores:
    """Roles and links between whole sentences, decoded as the miner decodes them."""
    turns = [example.turn for batch in dev for example in batch]
    read = [beliefs(reader, encode(batch), batch) for batch in dev]
    believed = [turn for lot in read for turn in zip(*(x.cpu().numpy() for x in lot), strict=True)]
    predicted: list[str] = []
    wanted: list[Edge] = []
    linked: list[Edge] = []
    for number, (roles, _, choice, attack) in enumerate(believed):
        chosen, claims = decode(roles, choice, DECODING)
        predicted += [ROLES[role] for role in chosen]
        wanted += _edges(number, turns[number].links)
        linked += _edges(number, {pair: attack[pair] > 0.5 for pair in claims.items()})
    expected = [ROLES[role] for turn in turns for role in turn.roles]
    return with_links(score_labels(ROLES, expected, predicted), wanted, linked)


def sentences(batch: Batch) -> list[list[int]]:
    return [tokens for example in batch for tokens in example.tokens]


def _edges(turn: int, links: dict[tuple[int, int], bool]) -> list[Edge]:
    return [
        ((turn, premise), (turn, claim), "attack" if is_attack else "support")
        for (premise, claim), is_attack in links.items()
    ]


def _inputs(reader: TurnReader, vectors: Tensor, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
    overlap, cues = (_stacked(reader, batch, field) for field in ("overlap", "cues"))
    return vectors.to(cues.device, non_blocking=True), overlap, cues


def _stacked(reader: TurnReader, batch: Batch, field: str) -> Tensor:
    stacked = torch.stack([getattr(example, field) for example in batch])
    return stacked.to(reader.role.weight.device, non_blocking=True).float()


def _cross_entropy(logits: Tensor, wanted: Tensor) -> Tensor:
    return -(logits.log_softmax(-1) * wanted).sum()
