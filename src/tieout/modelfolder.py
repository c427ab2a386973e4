"""A model on disk: a folder with config.json, a tokenizer, weights and a card."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tieout.errors import InputError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent / "models"


def write_config(folder: Path, kind: str, settings: dict[str, Any]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    config = {"format_version": FORMAT_VERSION, "kind": kind} | settings
    (folder / "config.json").write_text(json.dumps(config, indent=1) + "\n", encoding="utf-8")


class ModelFolder:
    """Without a path, the shipped model of that `kind`: "answerer", "matcher" or "miner"."""

    def __init__(self, path: str | os.PathLike[str] | None, kind: str) -> None:
        self.path = SHIPPED / kind if path is None else Path(path)
        self.remedy = f"Give a folder that `tieout train {kind}` wrote."
        try:
            self.config: dict[str, Any] = json.loads(self.file("config.json").read_bytes())
            found = self.config["kind"], self.config["format_version"]
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{self.path} has a damaged config.json. {self.remedy}") from error
        if found[0] != kind:
            raise InputError(f"{self.path} holds a model of kind {found[0]}. {self.remedy}")
        if found[1] != FORMAT_VERSION:
            raise InputError(f"{self.path} has model format {found[1]}. Upgrade tieout to load it.")

    def file(self, name: str) -> Path:
        if not (self.path / name).is_file():
            raise InputError(f"{self.path} has no {name}. {self.remedy}")
        return self.path / name

    @contextmanager
    def loading(self) -> Iterator[None]:
        """ONNX Runtime and the tokenizers report a damaged file with a bare Exception."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"{self.path} has a damaged file. {self.remedy}") from error

    @cached_property
    def tokenizer(self) -> "Tokenizer":
        return self.tokenizer_in("tokenizer.json")

    def tokenizer_in(self, name: str) -> "Tokenizer":
        from tokenizers import Tokenizer

        with self.loading():
            return Tokenizer.from_file(str(self.file(name)))

    def session(self, name: str) -> "InferenceSession":
        with self.loading():
            return open_session(self.file(name), thread_count())


def thread_count() -> int:
    """As OMP_NUM_THREADS sets it, or 0."""
    threads = os.environ.get("OMP_NUM_THREADS", "")
    return int(threads) if threads.isdecimal() else 0


def open_session(model: Path | bytes, threads: int) -> "InferenceSession":
    """An ONNX model, ready to run. With 0 threads it uses every core."""
    import onnxruntime

    # For a program that loaded ONNX Runtime before tieout could turn its telemetry off.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads would otherwise spin, and starve the Python code between two runs.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
