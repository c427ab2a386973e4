"""The program generator: a pretrained encoder and an LSTM pointer decoder with step memory.

Shapes: B examples, T tokens, N pointers, F features, R relations, L decoded tokens, H width.
"""

import math
from collections.abc import Set
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from tieout.answering.beam_search import ANCHORS
from tieout.answering.encoder_input import POINTER_FEATURES, SEGMENTS
from tieout.answering.question_terms import Convention
from tieout.answering.settings import Settings
from tieout.program.grammar import FIRST_MEMORY, MAX_STEPS, RESERVED, STEP_LENGTH

ENCODED = ("token_keys", "token_values", "token_bias", "options", "summary")
_HEADS = 4
_RELATION_WIDTH = 64
_DROPOUT = 0.1
_STATE_SIZE = 5.0
"""About how much larger a layer's output is than a word's embedding."""


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, hidden), nn.GELU(), nn.Dropout(_DROPOUT), nn.Linear(hidden, outputs)
    )


class Encoder(nn.Module):
    """Reads the evidence, and gives a vector for each token that the decoder may choose."""

    def __init__(
        self,
        backbone: PreTrainedModel,
        frozen_layers: int,
        features: int,
        width: int,
        settings: Settings,
    ) -> None:
        super().__init__()
        size, self.frozen_layers = backbone.config.hidden_size, frozen_layers
        self.backbone, self.fact_features = backbone, settings.fact_features
        self._kept: dict[tuple[int, ...], Tensor] = {}
        self._known: set[tuple[int, ...]] = set()
        self.segments = nn.Embedding(SEGMENTS, size)
        self.conventions = nn.Embedding(len(Convention), size)
        self.features = _mlp(features, 128, size)
        self.heading_weight = nn.Parameter(torch.tensor(0.5))
        # The additions start small, so that they do not drown the pretrained embeddings.
        for weight in (self.segments.weight, self.conventions.weight):
            nn.init.normal_(weight, std=0.005)
        with torch.no_grad():
            for parameter in self.features[-1].parameters():
                parameter.mul_(0.1)
        self.dropout = nn.Dropout(_DROPOUT)
        self.tokens = nn.Linear(size, 2 * width)
        self.summary = nn.Linear(size, width)
        self.pointers = nn.Sequential(_mlp(3 * size + features, width, width), nn.LayerNorm(width))
        self.reserved = nn.Parameter(torch.randn(RESERVED, width) / 2)

    def keep_for(self, inputs: Set[tuple[int, ...]]) -> None:
        """The frozen layers will read each of these runs of token ids only once."""
        lengths, size = [*map(len, inputs)], self.backbone.config.hidden_size
        # As many small blocks, it would pin down five times as much memory.
        block = self.reserved.new_empty(sum(lengths), size, dtype=torch.half)
        self._kept, self._known = dict(zip(inputs, torch.split(block, lengths), strict=True)), set()

    def forward(
        self,
        ids: Tensor,
        mask: Tensor,
        segments: Tensor,
        convention: Tensor,
        spans: Tensor,
        features: Tensor,
    ) -> tuple[Tensor, ...]:
        """Gives the tensors named in `ENCODED`; `options` is [B, RESERVED + N, H]."""
        return self.with_states(ids, mask, segments, convention, spans, features)[1:]

    def with_states(
        self,
        ids: Tensor,
        mask: Tensor,
        segments: Tensor,
        convention: Tensor,
        spans: Tensor,
        features: Tensor,
    ) -> tuple[Tensor, ...]:
        """The last layer's vector for each token, and then what `forward` gives."""
        places = torch.arange(ids.shape[1], device=ids.device)
        at = ((spans[..., :1] == places) & (places > 0)).float()
        name, heading = (
            ((spans[..., n : n + 1] <= places) & (places < spans[..., n + 1 : n + 2])).float()
            * mask[:, None]
            for n in (1, 3)
        )
        words = self.backbone.get_input_embeddings()(ids)
        added = self.conventions(convention)[:, None]
        if self.fact_features:
            headings = heading @ words / heading.sum(-1, keepdim=True).clamp(min=1).sqrt()
            facts = self.features(features) + self.heading_weight * headings
            shared = at.transpose(1, 2)
            added = added + shared @ facts / shared.sum(-1, keepdim=True).clamp(min=1)
            added = added + self.segments(segments)
        else:
            # Only the last two features stay: they say what kind of pointer this is.
            kinds = torch.arange(features.shape[-1], device=ids.device) - features.shape[-1]
            features = features * (kinds >= POINTER_FEATURES.index("bare") - len(POINTER_FEATURES))
            name, heading = name * 0, heading * 0
        bias = (1 - mask[:, None, None].float()) * -1e4
        read = self._read(ids, words, added, bias)
        states = self.dropout(read)
        views = [
            each @ states / each.sum(-1, keepdim=True).clamp(min=1) for each in (name, heading)
        ]
        pointers = self.pointers(torch.cat([at @ states, *views, features], -1))
        options = torch.cat([self.reserved.expand(ids.shape[0], -1, -1), pointers], 1)
        asked = ((segments < 3) * mask).float()[:, None]
        summary = self.summary(asked @ states / asked.sum(-1, keepdim=True))
        keys, values = (_split_heads(each) for each in self.tokens(states).chunk(2, -1))
        return read, keys, values, bias, options, summary

    def _read(self, ids: Tensor, words: Tensor, added: Tensor, bias: Tensor) -> Tensor:
        """What is added enters above the frozen layers, so no gradient has to pass through them."""
        backbone: Any = self.backbone
        if torch.is_autocast_enabled(bias.device.type):
            # A float32 mask would promote the attention scores, at a tenth of a step's time.
            bias = bias.bfloat16()
        if not self.frozen_layers:
            states = self._frozen(words + added, bias)
        else:
            below = self._remembered(ids, words, bias) if self._kept else self._frozen(words, bias)
            states = below + _STATE_SIZE * added
        for layer in backbone.encoder.layer[self.frozen_layers :]:
            states = layer(states, bias)
        return states

    def _remembered(self, ids: Tensor, words: Tensor, bias: Tensor) -> Tensor:
        lengths = (bias == 0).sum(-1).flatten().tolist()
        keys = [tuple(row[:length]) for row, length in zip(ids.tolist(), lengths, strict=True)]
        states = torch.zeros_like(words)
        if new := [at for at, key in enumerate(keys) if key not in self._known]:
            states[new] = self._frozen(words[new], bias[new]).float()
        for row, key in zip(states, keys, strict=True):
            if key in self._known:
                row[: len(key)] = self._kept[key]
            elif key in self._kept:
                self._kept[key][:] = row[: len(key)]
                self._known.add(key)
        return states

    def _frozen(self, words: Tensor, bias: Tensor) -> Tensor:
        backbone: Any = self.backbone
        states: Tensor = backbone.embeddings(inputs_embeds=words)
        for layer in backbone.encoder.layer[: self.frozen_layers]:
            states = layer(states, bias)
        return states


def _split_heads(vectors: Tensor) -> Tensor:
    return vectors.reshape(vectors.shape[0], vectors.shape[1], _HEADS, -1).transpose(1, 2)


class Decoder(nn.Module):
    """Scores the next token after every beginning of a program."""

    def __init__(self, relations: int, width: int, settings: Settings) -> None:
        super().__init__()
        self.width, self.pair_relations = width, float(settings.pair_relations)
        self.slots = nn.Embedding(STEP_LENGTH, width)
        self.taken = nn.Linear(relations, width)
        self.lstm = nn.LSTM(width, width, batch_first=True)
        self.look = nn.Linear(width, width)
        self.recall = nn.Linear(width, width)
        self.mix = nn.Sequential(_mlp(4 * width, 2 * width, width), nn.LayerNorm(width))
        self.query = nn.Linear(width, width)
        self.memory = nn.Linear(width, width)
        related = ANCHORS * relations + 1
        self.relation_weights = nn.Linear(width, related + 2 * _RELATION_WIDTH)
        self.relation_hidden = nn.Linear(related, _RELATION_WIDTH)
        self.option_hidden = nn.Linear(width, _RELATION_WIDTH)

    def forward(
        self,
        token_keys: Tensor,
        token_values: Tensor,
        token_bias: Tensor,
        options: Tensor,
        summary: Tensor,
        prefix: Tensor,
        taken: Tensor,
        relations: Tensor,
    ) -> Tensor:
        """Logits [B, M, RESERVED + N] for the last M positions, where `relations` is [B, M, N, _].

        The encoder's tensors may have a batch of one, which then serves every beam.
        """
        places = torch.arange(prefix.shape[1], device=prefix.device)
        wanted = places[prefix.shape[1] - relations.shape[1] :]
        chosen = prefix[..., None] == torch.arange(options.shape[1], device=prefix.device)
        inputs = chosen.float() @ options + self.slots(places % STEP_LENGTH) + summary
        inputs = inputs + self.taken(taken * self.pair_relations)
        history = self.lstm(inputs)[0]
        state, last = history[:, wanted], inputs[:, wanted]

        looks = _split_heads(self.look(state + last)) @ token_keys.transpose(2, 3)
        weights = (looks / math.sqrt(self.width / _HEADS) + token_bias).softmax(-1)
        seen = (weights @ token_values).transpose(1, 2).flatten(2)
        recalls = self.recall(state) @ inputs.transpose(1, 2) / math.sqrt(self.width)
        recalled = recalls.masked_fill(places > wanted[:, None], -1e4).softmax(-1) @ inputs
        state = self.mix(torch.cat([state, seen, recalled, last], -1))

        # A step's memory token is keyed by the state in which the decoder finished that step.
        step_ends = STEP_LENGTH * (1 + torch.arange(MAX_STEPS, device=prefix.device))
        memories = self.memory((step_ends[:, None] == places).float() @ history)
        query = self.query(state) / math.sqrt(self.width)
        logits = query @ options.transpose(1, 2)
        parts = [
            logits[..., :FIRST_MEMORY],
            logits[..., FIRST_MEMORY:RESERVED] + query @ memories.transpose(1, 2),
            logits[..., RESERVED:] + self._related(state, options, relations * self.pair_relations),
        ]
        return torch.cat(parts, -1)

    def _related(self, state: Tensor, options: Tensor, relations: Tensor) -> Tensor:
        weights = self.relation_weights(state)[:, :, None]
        shift, gain = weights[..., :_RELATION_WIDTH], weights[..., -_RELATION_WIDTH:]
        direct = weights[..., _RELATION_WIDTH:-_RELATION_WIDTH]
        hidden = self.relation_hidden(relations) + self.option_hidden(options[:, None, RESERVED:])
        return torch.sum(relations * direct, -1) + torch.sum((hidden + shift).relu() * gain, -1) / 8


class Generator(nn.Module):
    def __init__(
        self,
        backbone: PreTrainedModel,
        frozen_layers: int,
        features: int,
        relations: int,
        width: int,
        settings: Settings,
    ) -> None:
        super().__init__()
        self.encoder = Encoder(backbone, frozen_layers, features, width, settings)
        self.decoder = Decoder(relations, width, settings)
        self.is_operand = nn.Linear(width, 1)
