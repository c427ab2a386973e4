"""One report's share of a batch. Local workers and Ray's run this same code."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import tieout
from tieout.assistant.endpoint import Assistant
from tieout.batch.requests import Request, Row
from tieout.errors import InputError
from tieout.readers import load, read_bytes

Job = Sequence[Request]
"""The requests that name one file."""

ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}
"""A worker's environment. Workers that each took every core would only hinder one another."""

_FIRST_VERSION = b"0.1.0"
_FIRST_MODEL = bytes.fromhex(
    "c5cd52f9a478cac9c51f92cad1bcb60dd5e00c34cd30886ac0a1f0598ca88a93"
    "0704ba65e301a836e0f2ae81aa198035389311b9c2d66fe7b9b52b99a19f24e3"
    "0014ba70c95a14f1f1cffad5d96e12cec7f1a2bfb537efd35be8aa0feea8dd6b"
    "90c146f89c3a2a90c9373c6bbb87efabdccfa9b0d1ebe00436afd19a3f214a63"
    "10dc51659c45c503ea5963ff86995c1ff9170a283b1aef298522f9607590cc01"
    "dd15b320d780ca60e37a017f4b528c58dd8a1720da3500b060b7c7e42c57ed07"
    "52986afa93dc5ea3f0bc0ee6d0c7f290c4abb670fcc2c42f5b8a55ed126a8879"
    "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"
)
"""The SHA-256 of each file of the model that shipped with that version."""


@dataclass(frozen=True, slots=True)
class Settings:
    model: Path | None
    glossary: Path | None
    stamp: bytes
    """Differs where the version, the model or the glossary does."""
    first_stamp: bytes
    """What version 0.1.0 made of the same options. Its stored answers are still taken."""
    assistant: Assistant | None = None

    @classmethod
    def stamped(
        cls,
        model: Path | None = None,
        glossary: Path | None = None,
        assistant: Assistant | None = None,
    ) -> "Settings":
        from importlib.metadata import version

        from tieout.modelfolder import ModelFolder

        weights = sorted(filter(Path.is_file, ModelFolder(model, "answerer").path.iterdir()))
        of_model, of_glossary = _digests(weights), _digests([glossary] if glossary else [])
        return cls(
            model and model.absolute(),
            glossary and glossary.absolute(),
            hashlib.sha256(version("tieout").encode() + of_model + of_glossary).digest(),
            hashlib.sha256(
                _FIRST_VERSION + (of_model if model else _FIRST_MODEL) + of_glossary
            ).digest(),
            assistant,
        )

    def fingerprint(self, report: bytes) -> str:
        """Tells a later run whether an answer still holds."""
        return _fingerprint(self.stamp, report)

    def fingerprints(self, report: bytes) -> set[str]:
        """Those that a stored answer about this report may have."""
        return {_fingerprint(stamp, report) for stamp in (self.stamp, self.first_stamp)}


def _fingerprint(stamp: bytes, report: bytes) -> str:
    return hashlib.sha256(stamp + report).hexdigest()[:16]


def _digests(paths: Sequence[Path]) -> bytes:
    return b"".join(hashlib.sha256(path.read_bytes()).digest() for path in paths)


def answer_job(job: Job, settings: Settings) -> Iterator[Row]:
    """A row for each request, whatever goes wrong."""
    from tieout.export.answer_records import answer_record

    try:
        data = load(job[0].path)
        report = read_bytes(data, Path(job[0].path).name)
        document = tieout.Document(
            report, model=settings.model, glossary=settings.glossary, assistant=settings.assistant
        )
    except Exception as error:
        yield from (request.failed(_explained(error)) for request in job)
        return
    about = {
        "company": report.company,
        "report_period": report.period_name,
        "fingerprint": settings.fingerprint(data),
    }
    for request in job:
        try:
            answer = document.ask(request.question, after=request.history)
            yield request.row(**answer_record(answer, report), **about)
        except Exception as error:
            yield request.failed(_explained(error))


def _explained(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    return f"tieout failed on this ({type(error).__name__}). Run `tieout ask` on it for details."
