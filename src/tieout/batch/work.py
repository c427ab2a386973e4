"""One report's share of a batch. Local workers and Ray's run this same code."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import tieout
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


@dataclass(frozen=True, slots=True)
class Settings:
    model: Path | None
    glossary: Path | None
    stamp: bytes
    """Differs where the version, the model or the glossary does."""

    @classmethod
    def stamped(cls, model: Path | None = None, glossary: Path | None = None) -> "Settings":
        from importlib.metadata import version

        from tieout.modelfolder import ModelFolder

        weights = sorted(filter(Path.is_file, ModelFolder(model, "answerer").path.iterdir()))
        stamp = hashlib.sha256(version("tieout").encode())
        for path in filter(None, (*weights, glossary)):
            with path.open("rb") as file:
                stamp.update(hashlib.file_digest(file, "sha256").digest())
        return cls(model and model.absolute(), glossary and glossary.absolute(), stamp.digest())

    def fingerprint(self, report: bytes) -> str:
        """Tells a later run whether an answer still holds."""
        return hashlib.sha256(self.stamp + report).hexdigest()[:16]


def answer_job(job: Job, settings: Settings) -> Iterator[Row]:
    """A row for each request, whatever goes wrong."""
    from tieout.export.answer_records import answer_record

    try:
        data = load(job[0].path)
        report = read_bytes(data, Path(job[0].path).name)
        document = tieout.Document(report, model=settings.model, glossary=settings.glossary)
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
