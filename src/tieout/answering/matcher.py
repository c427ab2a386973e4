"""How nearly a phrase, or the words around a spoken figure, name each line of a report."""

import os
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from tieout.answering.matcher_input import ROLES, SPARE_ROWS, LineText, Part, figure_parts, rows_of
from tieout.modelfolder import ModelFolder

Vectors = NDArray[np.float32]
"""One row for each input, of length 1, or 0 if it has no words. A dot product is a similarity."""

VOCABULARY, WEIGHTS = "vocabulary.txt", "weights.npz"


class Matcher:
    """A text is the sum of its words' and word pairs' vectors, each weighted by its role."""

    def __init__(
        self, vocabulary: Sequence[str], table: NDArray[np.int8], scales: Vectors, gains: Vectors
    ) -> None:
        if table.shape != (SPARE_ROWS + len(vocabulary), gains.shape[1]):
            raise ValueError(f"{len(vocabulary)} words do not fit a table of {table.shape}.")
        self._vocabulary = {word: row for row, word in enumerate(vocabulary, SPARE_ROWS)}
        self._table, self._scales = table, scales
        self._gains: dict[str, Vectors] = dict(zip(ROLES, gains, strict=True))

    @classmethod
    def load(cls, folder: str | os.PathLike[str] | None = None) -> "Matcher":
        """The shipped matcher, or the one that `tieout train matcher` wrote to a folder."""
        model = ModelFolder(folder, "matcher")
        with model.loading(), np.load(model.file(WEIGHTS)) as weights:
            vocabulary = model.file(VOCABULARY).read_text(encoding="utf-8").splitlines()
            return cls(vocabulary, weights["table"], weights["scales"], weights["gains"])

    def encode(self, phrases: Iterable[str]) -> Vectors:
        """Names for lines, or whole questions."""
        return self._encode([[("phrase", phrase)] for phrase in phrases])

    def encode_lines(self, lines: Iterable[LineText]) -> Vectors:
        return self._encode([line.parts for line in lines])

    def encode_figures(self, text: str, spans: Iterable[tuple[int, int]]) -> Vectors:
        """What the figures at these places of a text are about, whatever their digits."""
        return self._encode([figure_parts(text, *span) for span in spans])

    def _encode(self, inputs: Sequence[Sequence[Part]]) -> Vectors:
        vectors = np.zeros((len(inputs), self._table.shape[1]), np.float32)
        # The lines of a table share its title, headings and parents.
        known: dict[Part, Vectors] = {}
        for vector, parts in zip(vectors, inputs, strict=True):
            for part in parts:
                if part not in known:
                    known[part] = self._vector(*part)
                vector += known[part]
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        return vectors

    def _vector(self, role: str, text: str) -> Vectors:
        rows, weight = rows_of(text, self._vocabulary)
        total: Vectors = self._scales[rows] @ self._table[rows]
        return total * (np.float32(weight) * self._gains[role])
