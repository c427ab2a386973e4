"""A boosted-tree classifier over named features, stored as ONNX."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from onnxruntime import InferenceSession


@dataclass(frozen=True)
class Trees:
    onnx: bytes

    @classmethod
    def load(cls, path: Path) -> "Trees":
        return cls(path.read_bytes())

    def save(self, path: Path) -> None:
        path.write_bytes(self.onnx)

    @cached_property
    def _session(self) -> "InferenceSession":
        from tieout.modelfolder import open_session

        return open_session(self.onnx, threads=1)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The features, in the order of the columns that `predict` expects."""
        return tuple(json.loads(self._session.get_modelmeta().custom_metadata_map["features"]))

    def predict(self, matrix: NDArray[np.floating]) -> NDArray[np.float32]:
        """The probability for each row."""
        rows = np.asarray(matrix, np.float32).reshape(-1, len(self.names))
        margins = self._session.run(None, {"features": rows})[0][:, 0]
        return np.asarray(1 / (1 + np.exp(-margins)), np.float32)
