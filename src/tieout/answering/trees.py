"""A boosted-tree classifier over named features, stored as ONNX."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tieout.modelfolder import open_session


class Trees:
    def __init__(self, onnx: bytes) -> None:
        self.onnx, self._session = onnx, open_session(onnx, threads=1)
        names = self._session.get_modelmeta().custom_metadata_map["features"]
        self.names: tuple[str, ...] = tuple(json.loads(names))
        """The features, in the order of the columns that `predict` expects."""

    @classmethod
    def load(cls, path: Path) -> "Trees":
        return cls(path.read_bytes())

    def save(self, path: Path) -> None:
        path.write_bytes(self.onnx)

    def predict(self, matrix: NDArray[np.floating], **more: NDArray[Any]) -> NDArray[np.float32]:
        """The probability for each row. `more` are the further inputs that some models have."""
        return np.asarray(1 / (1 + np.exp(-self.margins(matrix, **more))), np.float32)

    def margins(self, matrix: NDArray[np.floating], **more: NDArray[Any]) -> NDArray[np.float32]:
        rows = np.asarray(matrix, np.float32).reshape(-1, len(self.names))
        return np.asarray(self._session.run(None, {"features": rows, **more})[0][:, 0])
