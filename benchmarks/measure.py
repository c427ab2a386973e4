"""Wall time and peak memory. The peers' interpreter imports this, so it needs no other package."""

import json
import math
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
TIEOUT = (sys.executable, "-c", "from tieout.cli import main; main()")
_CALL = "import json, sys, {module}; print(json.dumps({module}.{name}(*sys.argv[1:])))"
_RUNS = 3
_LONG_ENOUGH_SECONDS = 2
_LONGEST_STEP_SECONDS = 600
DEADLINE = "TIEOUT_BENCHMARK_ENDS"
"""The variable that tells each process when the whole run must end, in seconds since 1970."""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


FAILED = Cost(math.inf, 0.0)
Costs = dict[str, Cost]
"""By the name of the step."""


class Stopwatch:
    """Times the steps of a running process, and notes its peak memory after each."""

    def __init__(self, pid: int | None = None) -> None:
        self.costs: Costs = {}
        self._status = Path("/proc", str(pid or "self"), "status")

    @contextmanager
    def step(self, name: str, times: float = 1) -> Iterator[None]:
        """`times` is how often the block does what the name says."""
        self.costs[name] = FAILED
        with attempt(name):
            start = time.perf_counter()
            yield
            seconds = (time.perf_counter() - start) / times
            kibibytes = int(re.findall(r"VmHWM:\s+(\d+)", self._status.read_text())[0])
            self.costs[name] = Cost(seconds, _megabytes(kibibytes))


def seconds_left() -> float:
    return float(os.environ.get(DEADLINE, "inf")) - time.time()


@contextmanager
def attempt(name: str) -> Iterator[None]:
    """A block that fails or hangs is reported, and the run goes on."""

    def give_up(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, max(min(seconds_left(), _LONGEST_STEP_SECONDS), 0.001))
    try:
        yield
    except Exception as error:
        print(f"{name} failed: {error!r}", file=sys.stderr)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def command(*arguments: str | Path) -> Cost:
    """A `tieout` command from start to end. The memory is that of its largest process."""
    start = time.perf_counter()
    line = [*TIEOUT, *arguments]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        with attempt(f"tieout {arguments[0]}"):
            messages = process.stderr.read().decode() if process.stderr else ""
            # This peak is never below the caller's own, so the caller must stay small.
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                raise RuntimeError(messages)
            return Cost(time.perf_counter() - start, _megabytes(usage.ru_maxrss))
        process.kill()
    return FAILED


def apart(job: Callable[..., Costs | None], *arguments: object, python: str = "") -> Costs:
    """Call a function of this package in a fresh process, with its arguments as strings.

    One that dies gives no costs.
    """
    call = _CALL.format(module=job.__module__, name=job.__name__)
    line = [python or sys.executable, "-c", call, *map(str, arguments)]
    done = subprocess.run(line, stdout=subprocess.PIPE, cwd=ROOT, check=False)
    if done.returncode:
        print(f"{job.__name__} failed.", file=sys.stderr)
        return {}
    costs = json.loads(done.stdout.splitlines()[-1]) or {}
    return {name: Cost(*cost) for name, cost in costs.items()}


def typical(measure: Callable[[], Cost]) -> Cost:
    """The median of three runs, unless one is long enough to stand alone."""
    costs = [measure()]
    if costs[0].seconds < _LONG_ENOUGH_SECONDS:
        costs += [measure() for _ in range(_RUNS - 1)]
    return sorted(costs)[len(costs) // 2]


def _megabytes(kibibytes: int) -> float:
    return kibibytes * 1024 / 1e6
