"""Time every feature through every interface, and print the tables. See docs/benchmarks.md."""

import argparse
import compileall
import math
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from benchmarks import inputs, library, peers
from benchmarks.inputs import GROWTH, QUESTIONS, Case
from benchmarks.interfaces import INTERFACES, ask_all, reading
from benchmarks.measure import DEADLINE, FAILED, ROOT, apart, seconds_left
from benchmarks.table import Table

_EXAMPLE = [ROOT / "examples/larkspur-10k.html", ROOT / "examples/larkspur-call.txt"]
_READING_PEERS = {".htm": peers.edgartools, ".html": peers.edgartools, ".pdf": peers.pdfplumber}


def main() -> None:
    options, features, readers = _options(), Table(), Table()
    os.environ[DEADLINE] = str(time.time() + 60 * options.minutes)
    # An installed package comes compiled, and a clone may not.
    compileall.compile_dir(ROOT / "src", quiet=1)
    with tempfile.TemporaryDirectory() as scratch, suppress(KeyboardInterrupt):
        for name, job in _jobs(options, features, readers, scratch):
            if seconds_left() <= 0:
                print(f"Out of time at {name}.", file=sys.stderr)
                break
            print(name, file=sys.stderr)
            job()
    print("\n\n".join(table.markdown() for table in (features, readers) if table))


def _jobs(
    options: argparse.Namespace, features: Table, readers: Table, scratch: str
) -> Iterator[tuple[str, Callable[[], None]]]:
    """What to time, with its name. The slowest comes last, where a time limit costs least."""

    def through(name: str, column: str, case: Case) -> None:
        features.add(column, name, INTERFACES[name](case))

    def read(column: str, report: Path) -> None:
        readers.add(column, "Python", reading(library.facts, report))
        if options.peer_python and (peer := _READING_PEERS.get(report.suffix.lower())):
            readers.add_peer(column, peer.__name__, reading(peer, report, options.peer_python))

    def interfaces(column: str, case: Case) -> Iterator[tuple[str, Callable[[], None]]]:
        for name in options.interfaces:
            yield f"{column}, through {name}", partial(through, name, column, case)

    usual = dict(_case(files, 1, scratch) for files in (*options.input, *options.tenfold))
    for column, case in usual.items():
        yield from interfaces(column, case)
    more = dict(_case([report], 1, scratch) for report in options.reading)
    for column, case in ((usual if options.peer_python else {}) | more).items():
        yield f"{column}, reading", partial(read, column, case.report)
    for files in options.tenfold:
        yield from interfaces(*_case(files, GROWTH, scratch))
    if options.folder:
        yield "the folder", partial(_folder, options.folder, Path(scratch), features)
    calls = {column: str(case.call) for column, case in usual.items() if case.call}
    if options.ppef and calls:
        yield "PPEF", partial(_ppef, options.ppef, calls, features)
    if options.finqa:
        yield "FinQA", partial(_finqa, options.finqa, features)


def _case(files: Sequence[Path], times: int, scratch: str) -> tuple[str, Case]:
    """The head of its column, and its files."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    report, *call = copies = [folder / file.name.removesuffix(".gz") for file in files]
    for file, copy in zip(files, copies, strict=True):
        apart(inputs.copy, file, copy, times)
    apart(inputs.write_draft, files[0], draft := folder / "draft.md", times)
    sizes = " + ".join(f"{copy.stat().st_size / 1e3:,.0f}" for copy in copies if copy.exists())
    return f"{f'{times} × ' * (times > 1)}{report.name}, {sizes} kB", Case(report, draft, *call)


def _folder(folder: Path, scratch: Path, table: Table) -> None:
    table.add(f"{folder.name}/", "batch", {"ask, ten": ask_all(folder, scratch / "all", QUESTIONS)})


def _ppef(base: str, calls: dict[str, str], table: Table) -> None:
    costs = apart(peers.ppef, base, *calls.values())
    for column, call in calls.items():
        table.add_peer(column, "PPEF", {"mine": costs.get(call, FAILED)})


def _finqa(data: Path, table: Table) -> None:
    table.add("FinQA", "Python", apart(library.finqa, data))
    table.add_peer("FinQA", "FinQANet-large", apart(peers.finqanet))


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    for name, about in (("--input", "one column"), ("--tenfold", "and one at ten times the size")):
        add(
            name,
            type=_existing,
            nargs="+",
            action="append",
            default=[],
            metavar=("REPORT", "CALL"),
            help=about,
        )
    add("--reading", type=_existing, nargs="+", default=[], help="more reports, only to be read")
    add("--minutes", type=float, default=math.inf, help="stop then, and print what was timed")
    add("--folder", type=_existing, help="a folder of reports, for one batch")
    add("--interfaces", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    add("--peer-python", type=_program, help="an interpreter with edgartools and pdfplumber")
    add("--finqa", type=_existing, help="a FinQA file, to time beside FinQANet-large")
    add("--ppef", metavar="T5", help="time PPEF on this model, such as google/flan-t5-base")
    options = parser.parse_args()
    if sys.platform != "linux":
        parser.error("Peak memory is read from /proc. Run this on Linux.")
    if any(len(files) > 2 for files in (*options.input, *options.tenfold)):
        parser.error("Give a report and at most one call. Repeat the option for more.")
    if (options.finqa or options.ppef) and not find_spec("transformers"):
        parser.error("--finqa and --ppef need torch. Run: pip install '.[train]'")
    if not (options.input or options.tenfold or options.reading or options.folder or options.finqa):
        options.tenfold = [_EXAMPLE]
    return options


def _existing(name: str) -> Path:
    if not Path(name).exists():
        raise argparse.ArgumentTypeError(f"{name} does not exist.")
    return Path(name).absolute()


def _program(name: str) -> str:
    return str(_existing(shutil.which(name) or name))


if __name__ == "__main__":
    main()
