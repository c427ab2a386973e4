"""Beam search over the generator's tokens. Training and answering feed the network alike."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from tieout.answering.encoder_input import Evidence
from tieout.answering.fact_relations import relations
from tieout.program.grammar import END, RESERVED, START, Grammar
from tieout.program.language import Program

Arrays = Mapping[str, NDArray[Any]]

ANCHORS = 3
"""Candidates are compared with the last, the first and the last-but-one operand chosen."""
FLAGS = ("taken", "relations")
"""The decoder's inputs that are booleans until they reach it."""
_NEGLIGIBLE = np.log(2e-3)


class Network(Protocol):
    """The generator, in torch or in ONNX. Every array has a leading batch axis."""

    def encode(self, inputs: Arrays) -> Arrays: ...

    def decode(self, inputs: Arrays) -> NDArray[np.float32]: ...


def encoder_inputs(evidence: Evidence) -> Arrays:
    return {
        "ids": evidence.ids,
        "mask": np.ones_like(evidence.ids),
        "segments": evidence.segments,
        "convention": np.array(evidence.convention, np.int64),
        "spans": evidence.spans,
        "features": evidence.features.astype(np.float32),
    }


class Context:
    """What the decoder is told about the operands that it has chosen so far."""

    def __init__(self, evidence: Evidence, relation_names: Sequence[str]) -> None:
        named = relations(evidence.traits)
        pairs = np.stack([named[name] for name in relation_names], -1)
        # The extra row and column of zeros stand for "no operand", at index -1.
        self.pairs = np.pad(pairs, ((0, 1), (0, 1), (0, 0)))

    def inputs(self, prefix: Sequence[int], positions: int) -> Arrays:
        """For predicting the token after each of the last `positions` beginnings of the prefix."""
        tokens = [START, *prefix]
        chosen: list[int] = []
        anchors, steps = [], []
        used = np.zeros((len(tokens), len(self.pairs) - 1, 1), bool)
        for at, token in enumerate(tokens):
            pointer = max(token - RESERVED, -1)
            steps.append((chosen[-1] if chosen else -1, pointer))
            if pointer >= 0:
                chosen.append(pointer)
                used[at:, pointer] = True
            last = [-1, -1, *chosen]
            anchors.append((last[-1], chosen[0] if chosen else -1, last[-2]))
        against = self.pairs[np.array(anchors[-positions:]).T, :-1]
        return {
            "prefix": np.array(tokens),
            "taken": self.pairs[tuple(np.array(steps).T)],
            "relations": np.concatenate([*against, used[-positions:]], -1),
        }


def beam_search(
    network: Network, evidence: Evidence, relation_names: Sequence[str], width: int
) -> list[tuple[Program | None, float]]:
    """Programs with their probabilities, best first. None stands for "no answer here"."""
    grammar, context = Grammar(evidence.pointers), Context(evidence, relation_names)
    encoded = network.encode({name: each[None] for name, each in encoder_inputs(evidence).items()})
    live: list[tuple[float, tuple[int, ...]]] = [(0.0, ())]
    done: list[tuple[float, tuple[int, ...]]] = []
    while live:
        rows = [context.inputs(prefix, 1) for _, prefix in live]
        batch = {name: np.stack([row[name] for row in rows]) for name in rows[0]}
        batch |= {name: batch[name].astype(np.float32) for name in FLAGS}
        allowed = np.stack([grammar.allowed(prefix) for _, prefix in live])
        logits = np.where(allowed, network.decode({**encoded, **batch})[:, -1], -np.inf)
        logits -= np.logaddexp.reduce(logits, axis=1, keepdims=True)
        totals = logits + np.array([score for score, _ in live])[:, None]
        floor = max([totals.max(), *(score for score, _ in done)]) + _NEGLIGIBLE
        best = np.unravel_index(np.argsort(-totals, axis=None)[:width], totals.shape)
        grown = [
            (float(totals[beam, token]), (*live[beam][1], int(token)))
            for beam, token in zip(*best, strict=True)
            if totals[beam, token] > floor
        ]
        done += [(score, tokens[:-1]) for score, tokens in grown if tokens[-1] == END]
        live = [(score, tokens) for score, tokens in grown if tokens[-1] != END]
    return [
        (grammar.program(tokens) if tokens else None, float(np.exp(score)))
        for score, tokens in sorted(done, reverse=True)[:width]
    ]
