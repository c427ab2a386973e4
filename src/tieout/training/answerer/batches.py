"""Samples as padded tensors, in a seeded order."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tieout.answering.beam_search import Arrays, Context, encoder_inputs
from tieout.program.grammar import Grammar
from tieout.training.answerer.samples import Sample

Tensors = dict[str, Tensor]

_BATCHES_SORTED_TOGETHER = 30


@dataclass(frozen=True, slots=True)
class Lot:
    """The samples of one step, and the seed of their noise."""

    samples: Sequence[Sample]
    seed: int


def schedule(
    sets: Mapping[str, Sequence[Sample]], passes: Mapping[str, float], size: int, seed: int
) -> list[Lot]:
    """A stage's batches. Each set's passes are spread over the stage, and like lengths batched."""
    draw = random.Random(seed)
    timed = [
        (time, sample)
        for name, laps in passes.items()
        for sample in sets[name]
        for lap in range(int(np.ceil(laps)))
        if (time := (lap + draw.random()) / laps) < 1
    ]
    ordered = [sample for _, sample in sorted(timed, key=lambda pair: pair[0])]
    batches = []
    for start in range(0, len(ordered), size * _BATCHES_SORTED_TOGETHER):
        some = by_length(ordered[start : start + size * _BATCHES_SORTED_TOGETHER], size)
        batches += draw.sample(some, len(some))
    return [Lot(samples, draw.getrandbits(32)) for samples in batches]


def by_length(samples: Sequence[Sample], size: int) -> list[list[Sample]]:
    ordered = sorted(samples, key=lambda sample: len(sample.evidence.ids))
    return [ordered[at : at + size] for at in range(0, len(ordered), size)]


def collate(samples: Sequence[Sample], relation_names: Sequence[str]) -> Tensors:
    decoding = [_decoder_arrays(sample, relation_names) for sample in samples]
    return encoder_tensors(samples) | _padded(decoding)


def encoder_tensors(samples: Sequence[Sample]) -> Tensors:
    evidence = (sample.evidence for sample in samples)
    return _padded([{**encoder_inputs(each), "starts": each.starts} for each in evidence])


def _decoder_arrays(sample: Sample, relation_names: Sequence[str]) -> Arrays:
    path = [tokens[0] for tokens in sample.targets]
    grammar = Grammar(sample.evidence.pointers)
    allowed = np.stack([grammar.allowed(path[:at]) for at in range(len(path))])
    accepted = np.zeros_like(allowed)
    for at, tokens in enumerate(sample.targets):
        accepted[at, list(tokens)] = True
    return {
        **Context(sample.evidence, relation_names).inputs(path[:-1], len(path)),
        "path": np.array(path),
        "allowed": allowed,
        "accepted": accepted,
    }


def _padded(rows: Sequence[Arrays]) -> Tensors:
    return {name: _stacked([row[name] for row in rows]) for name in rows[0]}


def _stacked(arrays: Sequence[NDArray[Any]]) -> Tensor:
    shape = [max(sizes) for sizes in zip(*(array.shape for array in arrays), strict=True)]
    stacked = np.zeros((len(arrays), *shape), arrays[0].dtype)
    for at, array in enumerate(arrays):
        stacked[at : at + 1][(slice(None), *(slice(size) for size in array.shape))] = array
    return torch.from_numpy(stacked)
