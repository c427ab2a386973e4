"""Time every feature through every interface, and print one table. See docs/benchmarks.md."""

import argparse
import compileall
import shutil
import sys
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from benchmarks import inputs, library, peers
from benchmarks.inputs import GROWTH, Case
from benchmarks.interfaces import INTERFACES, ask_all
from benchmarks.measure import ROOT, apart, typical
from benchmarks.table import Table

_EXAMPLE = [ROOT / "examples/larkspur-10k.html", ROOT / "examples/larkspur-call.txt"]
_READING_PEERS = {".htm": peers.edgartools, ".html": peers.edgartools, ".pdf": peers.pdfplumber}


def main() -> None:
    options, table = _options(), Table()
    # An installed package comes compiled, and a clone may not.
    compileall.compile_dir(ROOT / "src", quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        usual = dict(_case(files, 1, scratch) for files in (*options.input, *options.tenfold))
        grown = dict(_case(files, GROWTH, scratch) for files in options.tenfold)
        for column, case in (usual | grown).items():
            for name in options.interfaces:
                print(f"{column}, through {name}", file=sys.stderr)
                try:
                    table.add(column, name, INTERFACES[name](case))
                except SystemExit as failure:
                    print(f"Left out: {failure}", file=sys.stderr)
        if options.peer_python:
            _reading_peers(usual, options.peer_python, table)
        calls = {column: str(case.call) for column, case in usual.items() if case.call}
        if options.ppef and calls:
            costs = apart(peers.ppef, options.ppef, *calls.values())
            for column, call in calls.items():
                table.add_peer(column, "PPEF", {"mine": costs[call]})
        if options.folder:
            cost = ask_all(options.folder, Path(scratch))
            table.add(f"{options.folder.name}/", "batch", {"ask, ten": cost})
    if options.finqa:
        table.add("FinQA", "Python", apart(library.finqa, options.finqa))
        table.add_peer("FinQA", "FinQANet-large", apart(peers.finqanet))
    print(table.markdown())


def _case(files: Sequence[Path], times: int, scratch: str) -> tuple[str, Case]:
    """The head of its column, and its files."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    copies = [folder / file.name.removesuffix(".gz") for file in files]
    for file, copy in zip(files, copies, strict=True):
        apart(inputs.copy, file, copy, times)
    sizes = " + ".join(f"{copy.stat().st_size / 1e3:,.0f}" for copy in copies)
    return f"{f'{times} × ' * (times > 1)}{copies[0].name}, {sizes} kB", Case(*copies)


def _reading_peers(cases: dict[str, Case], python: str, table: Table) -> None:
    for column, case in cases.items():
        if peer := _READING_PEERS.get(case.report.suffix.lower()):
            cost = typical(lambda: apart(peer, case.report, python=python)["facts"])  # noqa: B023
            table.add_peer(column, peer.__name__, {"facts": cost})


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
    add("--folder", type=_existing, help="a folder of reports, for one batch")
    add("--interfaces", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    add("--peer-python", type=_program, help="an interpreter with edgartools and pdfplumber")
    add("--finqa", type=_existing, help="a FinQA file, to time beside FinQANet-large")
    add("--ppef", metavar="T5", help="time PPEF on this model, such as google/flan-t5-base")
    options = parser.parse_args()
    if sys.platform != "linux":
        parser.error("Peak memory is read from /proc. Run this on Linux.")
    if any(len(files) > len(Case._fields) for files in (*options.input, *options.tenfold)):
        parser.error("Give a report and at most one call. Repeat the option for more.")
    if (options.finqa or options.ppef) and not find_spec("transformers"):
        parser.error("--finqa and --ppef need torch. Run: pip install '.[train]'")
    if not (options.input or options.tenfold or options.folder or options.finqa):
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
