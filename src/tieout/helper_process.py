"""Work that another core does meanwhile. Whatever a helper leaves undone, its caller does itself.

PDFium allows one thread at a time, and so does Python. `multiprocessing` would run the caller's own
script again, and a fork is unsafe beside threads, so a helper is a fresh interpreter.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, TypeVar

from tieout.modelfolder import thread_count

Result = TypeVar("Result")
_SERVE = "from tieout.helper_process import serve; serve()"


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def spare_cores() -> int:
    """Beside the caller's. An application that embeds Python has no interpreter to start."""
    is_python = os.path.basename(sys.executable or "").lower().startswith("python")  # noqa: PTH119
    return min(thread_count() or usable_cores(), usable_cores()) - 1 if is_python else 0


@contextmanager
def helping(
    take: Callable[[Result], object], job: Callable[..., Iterable[Result]], *arguments: object
) -> Iterator[Callable[[], None]]:
    """Run a module's function in a helper until the block ends, and `take` each thing it yields.

    The block is given a function that waits for the helper to finish.
    """
    try:
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError:
        yield lambda: None
        return
    order = (job, arguments)
    talk = threading.Thread(target=_talk, args=(process.stdin, process.stdout, order, take))
    talk.start()
    try:
        yield talk.join
    finally:
        process.kill()
        process.wait()
        talk.join()


def _talk(orders: IO[bytes], results: IO[bytes], order: object, take: Callable[..., Any]) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError), results:
        with orders:
            pickle.dump(order, orders)
        while True:
            take(pickle.load(results))


def serve() -> None:
    """A helper's whole life. It fails in silence, since its caller will meet the same fault."""
    gc.disable()
    with suppress(Exception, KeyboardInterrupt):
        job, arguments = pickle.load(sys.stdin.buffer)
        for result in job(*arguments):
            sys.stdout.buffer.write(pickle.dumps(result))
            sys.stdout.buffer.flush()
    os._exit(0)
