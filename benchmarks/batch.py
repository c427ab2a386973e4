"""Time and memory of `tieout batch`, for ten questions of each report, as reports are added.

    python benchmarks/batch.py FOLDER [--workers 2] [--files N]

Every run includes the largest file of each format, so that memory can grow only with their number.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tieout.batch.output import read_rows
from tieout.batch.requests import find_reports

QUESTIONS = """\
What was total revenue?
Revenue growth over the prior year?
What was net income?
> and a year earlier?
Gross margin?
Operating margin?
Diluted earnings per share?
Effective tax rate?
Free cash flow?
Cash as a share of total assets?
"""
SHARES = (1 / 8, 1 / 4, 1)
RSS_PER_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e6 / 1024


def largest_first(reports: list[Path]) -> list[Path]:
    by_size = sorted(reports, key=lambda report: report.stat().st_size)
    largest = {Path(report.name.removesuffix(".gz")).suffix: report for report in by_size}
    return list(dict.fromkeys([*largest.values(), *reports]))


def measure(reports: list[Path], workers: int, scratch: Path) -> str:
    questions, answers = scratch / "questions.txt", scratch / "answers.jsonl"
    questions.write_text(QUESTIONS, encoding="utf-8")
    command = [sys.executable, "-c", "from tieout.cli import main; main()", "batch", questions]
    command += [*reports, "-o", answers, "--overwrite", "--workers", str(workers)]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        _, status, usage = os.wait4(run.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit("The batch failed.")
    outcomes = [(row.get("answer") is not None, "error" in row) for row in read_rows(answers)]
    answered, failed = map(sum, zip(*outcomes, strict=True))
    return (
        f"| {len(reports)} | {len(outcomes)} | {answered} | {failed} | {seconds:.1f} "
        f"| {usage.ru_utime + usage.ru_stime:.1f} | {usage.ru_maxrss / RSS_PER_MEGABYTE:.0f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--files", type=int, help="use only the first so many")
    options = parser.parse_args()
    reports = largest_first(find_reports([options.folder], but=[])[: options.files])
    print("| Files | Questions | Answered | Failed | Seconds | CPU seconds | Largest process, MB |")
    print("|---:" * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for count in sorted({math.ceil(share * len(reports)) for share in SHARES}):
            print(measure(reports[:count], options.workers, Path(scratch)), flush=True)


if __name__ == "__main__":
    main()
