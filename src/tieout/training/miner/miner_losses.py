"""The miner's examples and batches, their losses, and their scores on dev."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from tieout.arguments.joint_decoding import decode
from tieout.arguments.network_inputs import PREMISE, ROLES, reader_inputs
from tieout.evaluation.argument_scores import ArgumentScores, Edge, with_links
from tieout.evaluation.label_scores import score_labels
from tieout.training.miner.finarg_corpus import LabelledTurn
from tieout.training.miner.miner_folder import DECODING, Probabilities
from tieout.training.miner.miner_networks import SentenceEncoder, TurnReader
from tieout.training.miner.teacher_encoder import SPREAD, TeacherEncoder

_SENTENCES_A_STEP = 48
_TYPE_WEIGHT = 0.4
_LINK_WEIGHT = 0.7
_VECTOR_WEIGHT = 1.5
_TEACHER_SHARE = 0.6


@dataclass(frozen=True, slots=True)
class Example:
    """A labelled turn of n sentences, as tensors."""

    turn: LabelledTurn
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
            turn=turn,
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
Encode = Callable[[Batch], Tensor]
"""Gives a batch's vectors, [turns, n, width]."""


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


def softened(example: Example, reader: TurnReader) -> Example:
    """Its labels mixed with the teacher's beliefs, since the annotators often disagree."""
    believed = labelled_by(reader, example)
    return replace(
        example,
        roles=example.roles.lerp(believed.roles, _TEACHER_SHARE),
        choices=example.choices.lerp(believed.choices, _TEACHER_SHARE),
    )


def labelled_by(reader: TurnReader, example: Example) -> Example:
    """The example with the teacher's beliefs in place of its labels."""
    roles, _, choice, attack = _beliefs(reader, kept_vectors, example)
    links = roles[:, PREMISE, None] * choice
    return replace(example, roles=roles, choices=links, links=links, attacks=attack)


def kept_vectors(batch: Batch) -> Tensor:
    return torch.stack([example.vectors for example in batch])


def teacher_vectors(teacher: TeacherEncoder, batch: Batch) -> Tensor:
    return torch.stack([teacher(example.turn.sentences) for example in batch])


def pupil_vectors(encoder: SentenceEncoder, batch: Batch) -> Tensor:
    vectors: Tensor = encoder.output(encoder.packed(sentences(batch)))
    return vectors.view(len(batch), -1, vectors.shape[-1])


def loss(reader: TurnReader, encode: Encode, batch: Batch) -> Tensor:
    wanted = partial(_stacked, reader, batch)
    roles, types, choice, attack = reader(*_inputs(reader, encode, batch))
    type_loss = functional.cross_entropy(types.mT, wanted("types"), reduction="sum")
    attack_loss = functional.binary_cross_entropy_with_logits(
        attack, wanted("attacks"), weight=wanted("links"), reduction="sum"
    )
    total = (
        _cross_entropy(roles, wanted("roles"))
        + _TYPE_WEIGHT * type_loss
        + _LINK_WEIGHT * (_cross_entropy(choice, wanted("choices")) + attack_loss)
    )
    return total / _SENTENCES_A_STEP


def pupil_loss(reader: TurnReader, encode: Encode, batch: Batch) -> Tensor:
    """Adds how far the vectors are from the teacher's."""
    vectors = encode(batch)
    distance = ((vectors - _stacked(reader, batch, "vectors")) / SPREAD).square().mean(-1).sum()
    return loss(reader, lambda _: vectors, batch) + _VECTOR_WEIGHT * distance / _SENTENCES_A_STEP


def decoded_scores(
    reader: TurnReader, encode: Encode, examples: Sequence[Example]
) -> ArgumentScores:
    """Roles and links between whole sentences, decoded as the miner decodes them."""
    expected = [ROLES[role] for example in examples for role in example.turn.roles]
    predicted: list[str] = []
    wanted: list[Edge] = []
    linked: list[Edge] = []
    for number, example in enumerate(examples):
        roles, _, choice, attack = (x.numpy() for x in _beliefs(reader, encode, example))
        chosen, claims = decode(roles, choice, DECODING)
        predicted += [ROLES[role] for role in chosen]
        wanted += _edges(number, example.turn.links)
        linked += _edges(number, {pair: attack[pair] > 0.5 for pair in claims.items()})
    return with_links(score_labels(ROLES, expected, predicted), wanted, linked)


def sentences(batch: Batch) -> list[list[int]]:
    return [tokens for example in batch for tokens in example.tokens]


def _edges(turn: int, links: dict[tuple[int, int], bool]) -> list[Edge]:
    return [
        ((turn, premise), (turn, claim), "attack" if is_attack else "support")
        for (premise, claim), is_attack in links.items()
    ]


@torch.no_grad()
def _beliefs(reader: TurnReader, encode: Encode, example: Example) -> list[Tensor]:
    return [x[0].cpu() for x in Probabilities(reader)(*_inputs(reader, encode, [example]))]


def _inputs(reader: TurnReader, encode: Encode, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
    overlap, cues = (_stacked(reader, batch, field) for field in ("overlap", "cues"))
    return encode(batch).to(cues.device), overlap, cues


def _stacked(reader: TurnReader, batch: Batch, field: str) -> Tensor:
    stacked = torch.stack([getattr(example, field) for example in batch])
    return stacked.to(reader.role.weight.device)


def _cross_entropy(logits: Tensor, wanted: Tensor) -> Tensor:
    return -(logits.log_softmax(-1) * wanted).sum()
