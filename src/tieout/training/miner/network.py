"""The miner's two networks: one reads a sentence, the other a whole turn."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from tieout.arguments.inputs import CLAIM, NEITHER, ROLES
from tieout.training.miner.corpus import TYPE_OUTPUTS

MOST_TOKENS = 80
_FARTHEST = 10
_NEVER = -30.0

Outputs = tuple[Tensor, Tensor, Tensor, Tensor]


class SentenceEncoder(nn.Module):
    def __init__(self, transformer: nn.Module) -> None:
        super().__init__()
        self.transformer = transformer

    def forward(self, input_ids: Tensor) -> Tensor:
        """One sentence's tokens [1, tokens] to the mean of their vectors [1, width]."""
        unmasked = torch.zeros(1, 1, 1, 1)
        states: Tensor = self.transformer(input_ids, attention_mask=unmasked).last_hidden_state
        return states.mean(1)

    def packed(self, sentences: Sequence[Tensor]) -> Tensor:
        """The same for many sentences, [sentences, width], laid end to end in rows of one length.

        That wastes little on padding, and bfloat16 kernels are compiled anew for each shape.
        """
        places = _pack([len(sentence) for sentence in sentences])
        rows = max(row for row, _ in places) + 1
        ids, positions, owners = torch.zeros(3, rows, MOST_TOKENS, dtype=torch.long)
        for number, (sentence, (row, first)) in enumerate(zip(sentences, places, strict=True), 1):
            place = row, slice(first, first + len(sentence))
            ids[place], positions[place], owners[place] = (
                sentence,
                torch.arange(len(sentence)),
                number,
            )
        mask = (owners[:, None, :, None] != owners[:, None, None]) * -1e4
        with torch.autocast("cpu", torch.bfloat16):
            output = self.transformer(ids, attention_mask=mask, position_ids=positions)
        weights = (owners.flatten() == torch.arange(1, len(sentences) + 1)[:, None]).float()
        states = output.last_hidden_state.float().flatten(0, 1)
        vectors: Tensor = weights @ states / weights.sum(1, keepdim=True)
        return vectors


def _pack(lengths: Sequence[int]) -> list[tuple[int, int]]:
    """The row and first column of each sentence: longest first, into the first row with room."""
    used = [0] * len(lengths)
    places = {}
    for number in sorted(range(len(lengths)), key=lambda number: -lengths[number]):
        row = next(row for row, full in enumerate(used) if full + lengths[number] <= MOST_TOKENS)
        places[number] = row, used[row]
        used[row] += lengths[number]
    return [places[number] for number in range(len(lengths))]


class TurnReader(nn.Module):
    """Gives each sentence of a turn a role and a type, and lets it choose the claim it is for."""

    def __init__(self, width: int, hidden: int = 64, dropout: float = 0.3) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.project = nn.Linear(width, 2 * hidden)
        self.context = nn.LSTM(2 * hidden + 4, hidden, bidirectional=True, batch_first=True)
        self.role = nn.Linear(4 * hidden, len(ROLES))
        self.kind = nn.Linear(4 * hidden, len(TYPE_OUTPUTS))
        self.as_premise = nn.Linear(4 * hidden, hidden)
        self.as_claim = nn.Linear(4 * hidden, hidden)
        self.distance = nn.Embedding(2 * _FARTHEST + 1, hidden)
        self.relate = nn.Linear(6, hidden)
        self.link = nn.Linear(hidden, 2)
        nn.init.normal_(self.distance.weight, std=0.3)

    def forward(self, vectors: Tensor, overlap: Tensor) -> Outputs:
        """Logits for turns of n sentences, from vectors [turns, n, width], overlap [turns, n, n].

        Roles [turns, n, 3], types [turns, n, types], each row's choice of claim [turns, n, n],
        and whether it would attack that claim [turns, n, n].
        """
        positions = torch.arange(vectors.shape[1])
        offsets = positions[None] - positions[:, None]
        directions = functional.normalize(vectors, dim=-1)
        similarity = directions @ directions.transpose(1, 2)
        own = functional.gelu(self.project(self.dropout(vectors)))
        cohesion = _cohesion(offsets, similarity, overlap)
        around, _ = self.context(torch.cat([self.dropout(own), cohesion], -1))
        states = self.dropout(torch.cat([own, around], -1))
        roles = self.role(states)
        beliefs = roles.softmax(-1).detach()
        features = [
            similarity * 2,
            overlap * 4,
            _between(beliefs[..., CLAIM], offsets).log1p(),
            _between(beliefs[..., NEITHER], offsets).log1p(),
            beliefs[:, None, :, CLAIM].expand_as(overlap),
            beliefs[:, None, :, NEITHER].expand_as(overlap),
        ]
        pairs = (
            self.as_premise(states)[:, :, None]
            + self.as_claim(states)[:, None]
            + self.distance(offsets.clamp(-_FARTHEST, _FARTHEST) + _FARTHEST)
            + self.relate(torch.stack(features, -1))
        )
        choice, attack = self.link(functional.gelu(pairs)).unbind(-1)
        return roles, self.kind(states), choice.masked_fill(offsets == 0, _NEVER), attack


def _cohesion(offsets: Tensor, *likenesses: Tensor) -> Tensor:
    """How like the sentence before it and the one after it each sentence is."""
    return torch.stack(
        [(x * (offsets == step)).sum(-1) for x in likenesses for step in (-1, 1)], -1
    )


def _between(beliefs: Tensor, offsets: Tensor) -> Tensor:
    """The expected number of sentences of one role strictly between each two sentences."""
    through = beliefs.cumsum(1)
    ahead = ((through - beliefs)[:, None] - through[:, :, None]) * (offsets > 0)
    return (ahead + ahead.transpose(1, 2)).clamp(min=0)
