"""A batch from start to end."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from pathlib import Path

from tieout.batch.output import append, put_in_order, resume
from tieout.batch.requests import Request, Row, key_of
from tieout.batch.work import Job, Settings
from tieout.export.safe_writing import writing

Runner = Callable[[Sequence[Job], Settings], Generator[Row]]
Progress = Callable[[int, int], None]
"""Is told how many requests are done, and how many there are."""

_WORKER_DIED = (
    "The worker stopped on this report, perhaps for lack of memory. "
    "Run the command again, with fewer --workers."
)


def run_batch(
    requests: Sequence[Request],
    output: Path,
    settings: Settings,
    runner: Runner,
    *,
    overwrite: bool = False,
    progress: Progress = lambda done, total: None,
) -> int:
    """Leave one row in `output` for each request. Returns how many an earlier run had answered."""
    with writing(output):
        output.open("wb" if overwrite else "ab").close()
    answered = resume(output, requests, settings)
    pending = {each.key: each for each in requests if each.key not in answered}
    total = len(answered) + len(pending)
    progress(len(answered), total)
    if jobs := _jobs(list(pending.values())):
        with closing(runner(jobs, settings)) as rows:
            for row in rows:
                append(output, row)
                pending.pop(key_of(row), None)
                progress(total - len(pending), total)
    for request in pending.values():
        append(output, request.failed(request.problem or _WORKER_DIED))
    put_in_order(output, requests)
    return len(answered)


def _jobs(requests: Sequence[Request]) -> list[Job]:
    by_report: dict[str, list[Request]] = {}
    for request in requests:
        if not request.problem:
            by_report.setdefault(request.path, []).append(request)
    return list(by_report.values())
