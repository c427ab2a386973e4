"""The miner's two networks: one reads a sentence, the other a whole turn."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from tieout.arguments.network_inputs import CLAIM, CUES, NEITHER, ROLES
from tieout.errors import InputError
from tieout.training.hardware import fastest_dtype
from tieout.training.miner.finarg_corpus import TYPE_OUTPUTS

MOST_TOKENS = 80
_OPENING_TOKENS = 4
_RIDGE = 0.15
_FARTHEST = 10
_NEVER = -30.0

Outputs = tuple[Tensor, Tensor, Tensor, Tensor]


def load_encoder(name: str, layers: int | None, dropout: float = 0.0) -> tuple[Any, Any]:
    """A BERT or RoBERTa, or its first layers, and its tokenizer."""
    try:
        # Fused attention slows the backward pass on a CPU, and AdamW's steps vanish in bfloat16.
        transformer = AutoModel.from_pretrained(
            name,
            use_safetensors=True,
            dtype=torch.float32,
            attention_probs_dropout_prob=0.0,
            hidden_dropout_prob=dropout,
            add_pooling_layer=False,
            attn_implementation="eager",
        )
        if layers:
            del transformer.encoder.layer[layers:]
        transformer.embeddings.requires_grad_(False)
        return transformer, AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise InputError(
            f"Cannot load a BERT encoder from {name}. Give a folder or a hub name with "
            "safetensors weights."
        ) from error


def pool(states: Tensor, owners: Tensor, count: Any) -> Tensor:
    """Tokens' states [tokens, width] to their sentences' vectors [count, 2 * width].

    The opening has a mean of its own, since "so", "but" and "for example" stand there.
    """
    every = (owners == torch.arange(count, device=owners.device)[:, None]).float()
    opening = every * (every.cumsum(1) <= _OPENING_TOKENS)
    return torch.cat(
        [x @ states / x.sum(1, keepdim=True).clamp(min=1) for x in (every, opening)], 1
    )


class SentenceEncoder(nn.Module):
    """Reads each sentence alone, and guesses the vector that the teacher would give it."""

    def __init__(self, transformer: Any, width: int) -> None:
        super().__init__()
        self.transformer = transformer
        self.output = nn.Linear(2 * transformer.config.hidden_size, width)

    def forward(self, input_ids: Tensor, positions: Tensor, owners: Tensor) -> Tensor:
        """What `encoder_inputs` gives, to [sentences, width]."""
        states = self._states(input_ids, positions, owners, torch.float32)
        vectors: Tensor = self.output(pool(states, owners.flatten(), owners.max() + 1))
        return vectors

    def packed(self, sentences: Sequence[list[int]]) -> Tensor:
        """The input of `output` for many sentences, laid end to end in rows of one length.

        That wastes little on padding, and bfloat16 kernels are compiled anew for each shape.
        """
        places = _pack([len(sentence) for sentence in sentences])
        rows = max(row for row, _ in places) + 1
        ids, positions, owners = inputs = np.zeros((3, rows, MOST_TOKENS), np.int64)
        owners[:] = -1
        for number, (sentence, (row, first)) in enumerate(zip(sentences, places, strict=True)):
            place = row, slice(first, first + len(sentence))
            ids[place], owners[place] = sentence, number
            positions[place] = np.arange(len(sentence))
        device = self.output.weight.device
        sent = torch.from_numpy(inputs).to(device, non_blocking=True)
        states = self._states(sent[0], sent[1], sent[2], fastest_dtype(device))
        return pool(states, sent[2].flatten(), len(sentences))

    @torch.no_grad()
    def align(self, batches: Sequence[Sequence[list[int]]], wanted: Tensor) -> None:
        """Fits `output` by ridge regression, so that the first steps do not wreck the layers."""
        pooled = torch.cat([self.packed(sentences) for sentences in batches]).cpu()
        centred = pooled - pooled.mean(0)
        gram = centred.T @ centred
        gram += _RIDGE * gram.diagonal().mean() * torch.eye(len(gram))
        weight = torch.linalg.solve(gram, centred.T @ wanted).T
        self.output.weight.copy_(weight)
        self.output.bias.copy_(wanted.mean(0) - weight @ pooled.mean(0))

    def _states(self, ids: Tensor, positions: Tensor, owners: Tensor, dtype: torch.dtype) -> Tensor:
        mask = (owners[:, None, :, None] != owners[:, None, None]).to(dtype) * -1e4
        with torch.autocast(ids.device.type, torch.bfloat16, enabled=dtype == torch.bfloat16):
            output = self.transformer(ids, attention_mask=mask, position_ids=positions)
        states: Tensor = output.last_hidden_state.float().flatten(0, 1)
        return states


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

    def __init__(self, width: int, hidden: int = 96, dropout: float = 0.4) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.project = nn.Linear(width, 2 * hidden)
        self.cued = nn.Linear(CUES, 2 * hidden)
        self.context = nn.LSTM(2 * hidden + 4 + CUES, hidden, bidirectional=True, batch_first=True)
        self.role = nn.Linear(4 * hidden, len(ROLES))
        self.kind = nn.Linear(4 * hidden, len(TYPE_OUTPUTS))
        self.as_premise = nn.Linear(4 * hidden, hidden)
        self.as_claim = nn.Linear(4 * hidden, hidden)
        self.distance = nn.Embedding(2 * _FARTHEST + 1, hidden)
        self.relate = nn.Linear(6, hidden)
        self.link = nn.Linear(hidden, 2)
        nn.init.normal_(self.distance.weight, std=0.3)

    def forward(self, vectors: Tensor, overlap: Tensor, cues: Tensor) -> Outputs:
        """Logits for turns of n sentences, from vectors [turns, n, width] and `reader_inputs`.

        Roles [turns, n, 3], types [turns, n, types], each row's choice of claim [turns, n, n],
        and whether it would attack that claim [turns, n, n].
        """
        positions = torch.arange(vectors.shape[1], device=vectors.device)
        offsets = positions[None] - positions[:, None]
        directions = functional.normalize(vectors, dim=-1)
        similarity = directions @ directions.transpose(1, 2)
        own = functional.gelu(self.project(self.dropout(vectors)) + self.cued(cues))
        cohesion = _cohesion(offsets, similarity, overlap)
        around, _ = self.context(torch.cat([self.dropout(own), cohesion, cues], -1))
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
