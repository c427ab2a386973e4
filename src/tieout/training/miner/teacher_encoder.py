"""The teacher's sentence vectors: a frozen encoder, too slow to ship, reads them in context."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from tieout.arguments.network_inputs import even_runs
from tieout.training.folders import Log
from tieout.training.miner.miner_networks import load_encoder, pool

SPREAD = 0.3
"""The standard deviation that each dimension of the vectors is given."""

# A frozen encoder's middle layers tell roles apart about as well as its later ones.
_LAYERS = 6
_WINDOW_CHARACTERS = 1000
_WINDOWS_A_BATCH = 8
_BATCHES_A_MESSAGE = 50
_MOST_TOKENS = 512


@torch.no_grad()
def teacher_vectors(name: str, turns: Sequence[Sequence[str]], log: Log) -> list[Tensor]:
    """For each turn, [sentences, width]."""
    transformer, tokenizer = load_encoder(name, _LAYERS)
    transformer.bfloat16()
    # The space makes a sentence's first word the token that it is in running text.
    windows = [
        [f" {sentence}" for sentence in turn[run]]
        for turn in turns
        for run in even_runs(list(map(len, turn)), _WINDOW_CHARACTERS)
    ]
    order = sorted(range(len(windows)), key=lambda number: len("".join(windows[number])))
    read: dict[int, Tensor] = {}
    for batch, first in enumerate(range(0, len(order), _WINDOWS_A_BATCH)):
        if batch % _BATCHES_A_MESSAGE == 0:
            log(f"the teacher has read {first} of {len(order)} windows")
        numbers = order[first : first + _WINDOWS_A_BATCH]
        vectors = _read(transformer, tokenizer, [windows[number] for number in numbers])
        read.update(zip(numbers, vectors, strict=True))
    every = torch.cat([read[number] for number in range(len(windows))])
    every = (every - every.mean(0)) / every.std(0).clamp(min=1e-3) * SPREAD
    return list(torch.split(every, list(map(len, turns))))


def _read(transformer: Any, tokenizer: Any, windows: list[list[str]]) -> list[Tensor]:
    inputs = tokenizer(
        windows,
        is_split_into_words=True,
        padding=True,
        truncation=True,
        max_length=_MOST_TOKENS,
        return_tensors="pt",
    )
    vectors = []
    for row, states in enumerate(transformer(**inputs).last_hidden_state):
        owners = torch.tensor([-1 if owner is None else owner for owner in inputs.word_ids(row)])
        vectors.append(pool(states.float(), owners, len(windows[row])))
    return vectors
