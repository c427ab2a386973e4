"""Samples as padded tensors, in a seeded order."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor

from tieout.answering.beam_search import Context, encoder_inputs
from tieout.answering.encoder_input import Speller
from tieout.program.grammar import Grammar
from tieout.training.answerer.samples import Sample

_BATCHES_SORTED_TOGETHER = 60
_YEARS = range(1985, 2036)
_MAX_YEAR_SHIFT = 4


def schedule(
    sets: Mapping[str, Sequence[Sample]], passes: Mapping[str, float], size: int, seed: int
) -> list[list[Sample]]:
    """A stage's batches. Each set's passes are spread over the stage, and like lengths batched."""
    draw = random.Random(seed)
    timed = [
        (time, sample)
        for name, samples in sets.items()
        for sample in samples
        for lap in range(int(np.ceil(passes[name])))
        if (time := (lap + draw.random()) / passes[name]) < 1
    ]
    ordered = [sample for _, sample in sorted(timed, key=lambda pair: pair[0])]
    batches = []
    for start in range(0, len(ordered), size * _BATCHES_SORTED_TOGETHER):
        window = ordered[start : start + size * _BATCHES_SORTED_TOGETHER]
        window.sort(key=lambda sample: len(sample.evidence.ids))
        some = [window[at : at + size] for at in range(0, len(window), size)]
        batches += draw.sample(some, len(some))
    return batches


def collate(samples: Sequence[Sample], relation_names: Sequence[str]) -> dict[str, Tensor]:
    rows = [_arrays(sample, relation_names) for sample in samples]
    return {name: _padded([row[name] for row in rows]) for name in rows[0]}


def _arrays(sample: Sample, relation_names: Sequence[str]) -> dict[str, NDArray[Any]]:
    path = [tokens[0] for tokens in sample.targets]
    grammar = Grammar(sample.evidence.pointers)
    allowed = np.stack([grammar.allowed(path[:at]) for at in range(len(path))])
    accepted = np.zeros_like(allowed)
    for at, tokens in enumerate(sample.targets):
        accepted[at, list(tokens)] = True
    return {
        **encoder_inputs(sample.evidence),
        **Context(sample.evidence, relation_names).inputs(path[:-1], len(path)),
        "path": np.array(path),
        "allowed": allowed,
        "accepted": accepted,
    }


def _padded(arrays: Sequence[NDArray[Any]]) -> Tensor:
    shape = [max(sizes) for sizes in zip(*(array.shape for array in arrays), strict=True)]
    stacked = np.zeros((len(arrays), *shape), arrays[0].dtype)
    for at, array in enumerate(arrays):
        stacked[at : at + 1][(slice(None), *(slice(size) for size in array.shape))] = array
    return torch.from_numpy(stacked)


class Noise:
    """Hides some words and features, and shifts the years, so that pages cannot be memorised."""

    def __init__(self, tokenizer: Tokenizer, mask_id: int, share: float) -> None:
        self.mask_id, self.share = mask_id, share
        speller = Speller(tokenizer)
        self.structural = torch.tensor(
            [speller.first, speller.separator, *(speller.spell(mark)[0] for mark in "#%;")]
        )
        years = {year: ids[0] for year in _YEARS if len(ids := speller.spell(str(year))) == 1}
        shifts = range(-_MAX_YEAR_SHIFT, _MAX_YEAR_SHIFT + 1)
        self.shifted = torch.arange(tokenizer.get_vocab_size()).repeat(len(shifts), 1)
        for row, shift in enumerate(shifts):
            for year, token in years.items():
                self.shifted[row, token] = years.get(year + shift, token)

    def apply(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        if not self.share:
            return batch
        ids, features = batch["ids"], batch["features"]
        ids = self.shifted[torch.randint(len(self.shifted), (len(ids), 1)), ids]
        hidden = (torch.rand(ids.shape) < self.share) & ~torch.isin(ids, self.structural)
        kept = torch.rand(features.shape) >= self.share
        # The last two features say what a pointer is, and are never in doubt.
        kept[..., -2:] = True
        return batch | {"ids": ids.masked_fill(hidden, self.mask_id), "features": features * kept}
