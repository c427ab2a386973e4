"""Batches, the loss and the training loop."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from tieout.arguments.inputs import word_overlap
from tieout.training.miner.corpus import LabelledTurn
from tieout.training.miner.network import Outputs, SentenceEncoder, TurnReader

_SENTENCES_A_STEP = 40
_WARM_UP = 0.06
_TYPE_WEIGHT = 0.4
_LINK_WEIGHT = 0.7


class Example:
    """A labelled turn as tensors."""

    def __init__(self, turn: LabelledTurn, tokenizer: Tokenizer) -> None:
        self.tokens = [torch.tensor(tokenizer.encode(text).ids) for text in turn.sentences]
        self.overlap = torch.from_numpy(word_overlap(turn.sentences))
        self.roles = torch.tensor(turn.roles)
        self.types = torch.tensor(turn.types)
        self.links = torch.zeros_like(self.overlap)
        self.attacks = torch.zeros_like(self.overlap)
        for pair, attacks in turn.links.items():
            self.links[pair], self.attacks[pair] = 1.0, float(attacks)


def fit(
    encoder: SentenceEncoder,
    reader: TurnReader,
    examples: Sequence[Example],
    optimizer: torch.optim.Optimizer,
    epochs: int,
    shuffler: random.Random,
) -> Iterator[int]:
    """Pauses after each epoch to yield its number."""
    plan = [_batches(examples, shuffler) for _ in range(epochs)]
    steps = sum(map(len, plan))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
    )
    parameters = [p for group in optimizer.param_groups for p in group["params"]]
    for epoch, batches in enumerate(plan, 1):
        reader.train()
        for batch in batches:
            outputs = _forward(encoder, reader, batch)
            torch.autograd.backward(_loss(outputs, batch) / _SENTENCES_A_STEP)
            nn.utils.clip_grad_norm_(parameters, 2.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        reader.eval()
        yield epoch


@torch.no_grad()
def role_loss(encoder: SentenceEncoder, reader: TurnReader, examples: Sequence[Example]) -> float:
    """The mean cross-entropy of a sentence's role."""
    batches = _batches(examples, random.Random(0))
    roles = torch.cat([_forward(encoder, reader, batch)[0].flatten(0, 1) for batch in batches])
    expected = torch.cat([example.roles for batch in batches for example in batch])
    return float(functional.cross_entropy(roles, expected))


def _forward(encoder: SentenceEncoder, reader: TurnReader, batch: list[Example]) -> Outputs:
    vectors = encoder.packed([sentence for example in batch for sentence in example.tokens])
    overlap = torch.stack([example.overlap for example in batch])
    outputs: Outputs = reader(vectors.view(*overlap.shape[:2], -1), overlap)
    return outputs


def _batches(examples: Sequence[Example], shuffler: random.Random) -> list[list[Example]]:
    """Turns of equal length go together, so the reader needs neither padding nor masks."""
    by_length = defaultdict(list)
    for example in shuffler.sample(list(examples), len(examples)):
        by_length[len(example.tokens)].append(example)
    batches = []
    for length, turns in sorted(by_length.items()):
        size = max(1, round(_SENTENCES_A_STEP / length))
        batches += [turns[first : first + size] for first in range(0, len(turns), size)]
    return shuffler.sample(batches, len(batches))


def _loss(outputs: Outputs, batch: list[Example]) -> Tensor:
    roles, types, choice, attack = outputs
    links = torch.stack([example.links for example in batch])
    attacks = torch.stack([example.attacks for example in batch])
    roles_loss = functional.cross_entropy(
        roles.flatten(0, 1), torch.cat([example.roles for example in batch]), reduction="sum"
    )
    type_loss = functional.cross_entropy(
        types.flatten(0, 1), torch.cat([example.types for example in batch]), reduction="sum"
    )
    choice_loss = -(choice.log_softmax(-1) * links / links.sum(-1, keepdim=True).clamp(min=1)).sum()
    attack_loss = functional.binary_cross_entropy_with_logits(
        attack, attacks, weight=links, reduction="sum"
    )
    return roles_loss + _TYPE_WEIGHT * type_loss + _LINK_WEIGHT * (choice_loss + attack_loss)
