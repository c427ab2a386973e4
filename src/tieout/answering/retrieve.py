"""Scoring each candidate fact for its chance of being an operand."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tieout.answering.fact_features import Candidates
from tieout.answering.question import Question
from tieout.answering.trees import Trees
from tieout.answering.word_index import Line
from tieout.modelfolder import ModelFolder

if TYPE_CHECKING:
    from tokenizers import Tokenizer

RETRIEVER_FILE, RETRIEVER_TOKENIZER_FILE = "retriever.onnx", "retriever-tokenizer.json"
_RERANKED_LINES = 12
_MAX_PAIR_TOKENS = 256

LineScorer = Callable[[str, Sequence[str]], NDArray[np.floating]]
"""The cross-encoder: a probability for each templated line, given the question."""


@dataclass(frozen=True, slots=True)
class Retriever:
    trees: Trees | None
    cross_encoder: LineScorer | None = None

    def score(self, question: Question, candidates: Candidates) -> NDArray[np.float32]:
        scores = np.ones(len(candidates.matrix), np.float32)
        if self.trees:
            scores = self.trees.predict(candidates.select(self.trees.names))
        if not self.cross_encoder:
            return scores
        lines = candidates.lines
        ranked = np.argsort(-best_in_line(lines, scores), kind="stable")
        read = ranked[:_RERANKED_LINES] if self.trees else ranked
        by_line = np.zeros(len(lines), np.float32)
        by_line[read] = self.cross_encoder(joined(question), [templated(lines[n]) for n in read])
        by_fact = np.repeat(by_line, [len(line.facts) for line in lines])
        return np.sqrt(scores * by_fact) if self.trees else by_fact


def first_facts(lines: Sequence[Line]) -> NDArray[np.int64]:
    """Where each line's facts begin among the facts of all the lines."""
    return np.cumsum([0, *(len(line.facts) for line in lines[:-1])])


def best_in_line(lines: Sequence[Line], scores: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.maximum.reduceat(scores, first_facts(lines))


def joined(question: Question) -> str:
    return " ".join((*question.history, question.text))


def cell_lead_in(line: Line, column: str) -> str:
    """The paper's template for a cell, up to its value. It words every row alike."""
    return f"the {line.text} of {column} is"


def templated(line: Line) -> str:
    if line.table is None:
        return line.text
    return " ".join(f"{cell_lead_in(line, fact.column)} {fact.printed} ;" for fact in line.facts)


def encode_pairs(
    tokenizer: "Tokenizer", pairs: Sequence[tuple[str, str]]
) -> dict[str, NDArray[np.int64]]:
    """The cross-encoder's inputs for some questions, each with a templated line."""
    tokenizer.enable_truncation(_MAX_PAIR_TOKENS)
    tokenizer.enable_padding()
    encodings = tokenizer.encode_batch(list(pairs))
    return {
        "ids": np.array([each.ids for each in encodings]),
        "mask": np.array([each.attention_mask for each in encodings]),
    }


class CrossEncoder:
    """The paper's retriever, from a model folder."""

    def __init__(self, folder: ModelFolder) -> None:
        self._tokenizer = folder.tokenizer_in(RETRIEVER_TOKENIZER_FILE)
        self._session = folder.session(RETRIEVER_FILE)

    def __call__(self, question: str, lines: Sequence[str]) -> NDArray[np.floating]:
        inputs = encode_pairs(self._tokenizer, [(question, line) for line in lines])
        return np.asarray(1 / (1 + np.exp(-self._session.run(None, inputs)[0])))
