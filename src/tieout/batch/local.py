"""Jobs in worker processes on this machine.

The standard pools give up on every job when one worker dies, so each worker has its own pipe.
"""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from tieout.batch.requests import Row
from tieout.batch.work import ONE_THREAD, Job, Settings, answer_job
from tieout.helper_process import usable_cores

# Each worker holds the model and a report, and a container may see cores that it cannot use.
_MOST_BY_DEFAULT = 8


def run_locally(
    jobs: Sequence[Job], settings: Settings, workers: int | None = None
) -> Generator[Row]:
    """Rows as they are answered. A job whose worker dies gives no more of them."""
    waiting = deque(jobs)
    size = workers or min(usable_cores(), _MOST_BY_DEFAULT)
    pool: list[_Worker] = []
    try:
        while waiting or pool:
            while waiting and len(pool) < size:
                pool.append(_Worker(settings))
                pool[-1].give(waiting.popleft())
            ready = wait([worker.pipe for worker in pool])
            for worker in [worker for worker in pool if worker.pipe in ready]:
                try:
                    row = worker.pipe.recv()
                except (EOFError, OSError):
                    pool.remove(worker.stopped())
                    continue
                if row:
                    yield row
                elif waiting:
                    worker.give(waiting.popleft())
                else:
                    pool.remove(worker.stopped())
    finally:
        for worker in pool:
            worker.stopped()


class _Worker:
    def __init__(self, settings: Settings) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, settings), daemon=True)
        # Ctrl-C reaches every process of a terminal. A worker inherits this and leaves it to us.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self.process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
        theirs.close()

    def give(self, job: Job) -> None:
        # A dead worker is noticed when its pipe is read.
        with suppress(OSError):
            self.pipe.send(job)

    def stopped(self) -> "_Worker":
        self.process.kill()
        self.process.join()
        self.pipe.close()
        return self


def _serve(pipe: Connection, settings: Settings) -> None:
    os.environ.update(ONE_THREAD)
    with suppress(EOFError, OSError):
        while True:
            for row in answer_job(pipe.recv(), settings):
                pipe.send(row)
            pipe.send(None)
