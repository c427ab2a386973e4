"""The matcher as torch trains it, starting from what an encoder knows of single words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from tieout.answering.matcher import VOCABULARY, WEIGHTS
from tieout.answering.matcher_input import ROLES, SPARE_ROWS, Part, rows_of, word_groups, words_of

_COMMON_TOKENS = 14_000
_LEAST_SOURCES = 10
_FIRST_GAINS = {"phrase": 1, "label": 1, "parent": 0.5, "column": 0.5, "title": 0.3}


def vocabulary_of(encoder: str, sure: Iterable[str], sources: Iterable[Iterable[str]]) -> list[str]:
    """The encoder's common words, all of the `sure` texts, and what several sources share."""
    tokens = AutoTokenizer.from_pretrained(encoder).get_vocab()
    common = (token for token, at in tokens.items() if at < _COMMON_TOKENS and token.isalpha())
    counts = Counter(entry for texts in sources for entry in _entries(texts))
    shared = {entry for entry, count in counts.items() if count >= _LEAST_SOURCES}
    return sorted({word for token in common for word in words_of(token)} | _entries(sure) | shared)


def _entries(texts: Iterable[str]) -> set[str]:
    wordings = map(words_of, set(texts))
    return {entry for words in wordings for entry in (*words, *word_groups(words))}


@torch.no_grad()
def word_vectors(encoder: str, words: Sequence[str], width: int) -> Tensor:
    """(words, at most width): the main directions of the encoder's reading of each word alone."""
    tokenizer, network = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder)
    tokens = tokenizer(list(words))["input_ids"]
    vectors = torch.empty(len(words), network.config.hidden_size)
    for length in set(map(len, tokens)):
        alike = torch.tensor([at for at, own in enumerate(tokens) if len(own) == length])
        for batch in torch.split(alike, 512):
            states = network(torch.tensor([tokens[at] for at in batch])).last_hidden_state
            vectors[batch] = functional.normalize(states.mean(1))
    vectors -= vectors.mean(0)
    spread, directions = torch.linalg.eigh(vectors.T @ vectors)
    # Half whitened, so that no one direction makes unrelated words look alike.
    return functional.normalize(vectors @ (directions * spread.clamp(1e-6) ** -0.25)[:, -width:])


def is_word(entry: str) -> bool:
    return " " not in entry and not entry.endswith("-")


class MatcherNetwork(nn.Module):
    """Computes what `Matcher` does. `words` has a row for each entry that `is_word`."""

    def __init__(self, vocabulary: Sequence[str], words: Tensor, dropout: float) -> None:
        super().__init__()
        self.vocabulary, self.dropout = vocabulary, dropout
        known = {entry: row for row, entry in enumerate(vocabulary, SPARE_ROWS)}
        self._rows_of = cache(lambda text: rows_of(text, known))
        self._roles = {role: at for at, role in enumerate(ROLES)}
        width = words.shape[1]
        table = torch.zeros(SPARE_ROWS + len(vocabulary), width)
        table[:SPARE_ROWS] = functional.normalize(torch.randn(SPARE_ROWS, width)) / 2**0.5
        table[[row for entry, row in known.items() if is_word(entry)]] = words
        self.table = nn.Parameter(table)
        self.log_weights = nn.Parameter(torch.zeros(len(table), 1))
        self.log_spare_weight = nn.Parameter(torch.zeros(1))
        self.log_gains = nn.Parameter(torch.tensor([[_first_gain(role)] for role in ROLES]).log())
        self.log_shapes = nn.Parameter(torch.zeros(len(ROLES), width))

    def forward(self, inputs: Sequence[Sequence[Part]]) -> Tensor:
        """(inputs, width), each of length 1."""
        places: dict[Part, int] = {}
        members = [places.setdefault(part, len(places)) for parts in inputs for part in parts]
        found = [self._rows_of(text) for _, text in places]
        every = torch.tensor([row for rows, _ in found for row in rows], dtype=torch.long)
        rows, at = torch.unique(every, return_inverse=True)
        kept = functional.dropout(torch.ones(len(at)), self.dropout, self.training)
        sums = _sums(self._vectors(rows), at, [len(rows) for rows, _ in found], kept)
        gains = self._gains()[[self._roles[role] for role, _ in places]]
        parts = sums * gains * torch.tensor([[weight] for _, weight in found])
        return functional.normalize(_sums(parts, torch.tensor(members), list(map(len, inputs))))

    def _vectors(self, rows: Tensor) -> Tensor:
        vectors = functional.embedding(rows, self.table, sparse=True)
        weights = functional.embedding(rows, self.log_weights, sparse=True).exp()
        # A spare row must stay random, because it stands for other words in every report.
        spare = vectors.detach() * self.log_spare_weight.exp()
        return torch.where(rows[:, None] < SPARE_ROWS, spare, vectors * weights)

    def _gains(self) -> Tensor:
        return (self.log_gains + self.log_shapes / 4).exp()

    @torch.no_grad()
    def save(self, folder: Path) -> None:
        vectors = self._vectors(torch.arange(len(self.table)))
        scales = vectors.abs().amax(1).clamp(1e-9) / 127
        table = (vectors / scales[:, None]).round().to(torch.int8)
        np.savez(folder / WEIGHTS, table=table, scales=scales, gains=self._gains())
        (folder / VOCABULARY).write_text("\n".join(self.vocabulary) + "\n", encoding="utf-8")


def _sums(table: Tensor, rows: Tensor, sizes: list[int], weights: Tensor | None = None) -> Tensor:
    starts = torch.tensor([0, *sizes[:-1]]).cumsum(0)
    return functional.embedding_bag(rows, table, starts, mode="sum", per_sample_weights=weights)


def _first_gain(role: str) -> float:
    side, *distances = role.split()
    if not distances:
        return _FIRST_GAINS.get(role, 0.15)
    return (1 if side == "before" else 0.5) * 0.7 ** sum(map(int, distances))
