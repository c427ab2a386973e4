"""Time and memory for `tieout check` on a whole call, from the command's start to its end.

    python benchmarks/checking.py call.txt annual.html

Each run is a fresh process, so reading the report and loading the models are included. The second
line is the output for people, which also maps the call's arguments.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

COMMAND = [sys.executable, "-c", "from tieout.cli import main; main()", "check"]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: bytes


def measure(arguments: list[str]) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("tieout check failed.")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak, output)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("call", type=Path)
    parser.add_argument("reports", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=3, help="the median of so many (default 3)")
    options = parser.parse_args()
    files = [str(path) for path in (options.call, *options.reports)]
    for name, flags in (("--json", ["--json"]), ("for people", [])):
        costs = [measure([*files, *flags]) for _ in range(options.runs)]
        seconds, cpu, megabytes = (median(cost[at] for cost in costs) for at in range(3))
        counts = json.loads(costs[0].output)["counts"] if flags else ""
        print(
            f"{name:12}{seconds:7.1f} s{cpu:7.1f} CPU s{megabytes:6.0f} MB   {counts}", flush=True
        )


if __name__ == "__main__":
    main()
