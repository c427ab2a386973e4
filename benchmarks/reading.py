"""Time from a file to all its facts, against other parsers and at ten times the size.

    python benchmarks/reading.py annual.html annual.pdf --peer-python peers/bin/python

The peer interpreter needs edgartools and pdfplumber. Each measurement is a fresh process with empty
caches; imports are not timed. Memory is how far the peak rose while the file was read. The large
file repeats the usual one, so its words are less varied than those of a real report of that size.
"""

import argparse
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

GROWTH = 10
PEERS = {".html": "edgartools", ".pdf": "pdfplumber"}


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    found: int
    """Facts for tieout, tables for a peer."""


def tieout_reader() -> Callable[[Path], int]:
    import charset_normalizer.api  # noqa: F401

    import tieout.readers.html
    import tieout.readers.interpret
    import tieout.readers.pdf

    return lambda path: len(tieout.readers.read(path).facts)


def edgartools_reader() -> Callable[[Path], int]:
    from edgar.documents import parse_html

    return lambda path: len(parse_html(path.read_text(errors="replace")).tables)


def pdfplumber_reader() -> Callable[[Path], int]:
    import pdfplumber

    def read(path: Path) -> int:
        tables = 0
        with pdfplumber.open(path) as document:
            for page in document.pages:
                page.extract_text()
                tables += len(page.extract_tables())
                page.close()
        return tables

    return read


READERS = {
    "tieout": tieout_reader,
    "edgartools": edgartools_reader,
    "pdfplumber": pdfplumber_reader,
}


def peak_megabytes() -> float:
    status = Path("/proc/self/status")
    if status.exists():
        # On Linux, getrusage counts the peak of the parent process too.
        return int(re.findall(r"VmHWM:\s+(\d+)", status.read_text())[0]) / 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def measure_here(reader: str, path: Path) -> Cost:
    read = READERS[reader]()
    memory, start = peak_megabytes(), time.process_time()
    found = read(path)
    return Cost(time.process_time() - start, peak_megabytes() - memory, found)


def measure(python: str, reader: str, path: Path, runs: int) -> Cost:
    command = [python, __file__, "--only", reader, str(path)]
    outputs = [subprocess.check_output(command, text=True) for _ in range(runs)]
    seconds, megabytes, found = zip(
        *(json.loads(out.splitlines()[-1]) for out in outputs), strict=True
    )
    return Cost(median(seconds), median(megabytes), found[0])


def copies(path: Path, folder: Path) -> tuple[Path, Path]:
    """The file unpacked, and the same with its content repeated."""
    from tieout.readers import load, unpack

    data = unpack(load(path), path.name)
    suffix = ".pdf" if data.startswith(b"%PDF") else ".html"
    usual, large = folder / f"usual{suffix}", folder / f"large{suffix}"
    usual.write_bytes(data)
    (repeat_pdf if suffix == ".pdf" else repeat_html)(data, large)
    return usual, large


def repeat_html(data: bytes, target: Path) -> None:
    start = re.search(rb"(?i)<body[^>]*>|^(?!(?s:.*)<body)", data).end()
    end = max(data.lower().rfind(b"</body>"), 0) or len(data)
    target.write_bytes(data[:start] + data[start:end] * GROWTH + data[end:])


def repeat_pdf(data: bytes, target: Path) -> None:
    import pypdfium2 as pdfium

    source, large = pdfium.PdfDocument(data), pdfium.PdfDocument.new()
    for _ in range(GROWTH):
        large.import_pages(source)
    large.save(target)


def compare(path: Path, peer_python: str | None, runs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        usual, large = copies(path, Path(folder))
        print(f"{path.name}, {usual.stat().st_size / 1e6:.1f} MB")
        ours = measure(sys.executable, "tieout", usual, runs)
        show("tieout", ours, f"{ours.found:,} facts")
        if peer_python:
            name = PEERS[usual.suffix]
            peer = measure(peer_python, name, usual, runs)
            show(name, peer, f"tieout is {peer.seconds / ours.seconds:.1f}x as fast")
        grown = measure(sys.executable, "tieout", large, 1)
        time_ratio = grown.seconds / ours.seconds
        memory_ratio = grown.megabytes / max(ours.megabytes, 1)
        remark = (
            f"{grown.found:,} facts, {time_ratio:.1f}x the time, {memory_ratio:.1f}x the memory"
        )
        show(f"tieout, {GROWTH}x size", grown, remark)


def show(name: str, cost: Cost, remark: str) -> None:
    print(f"  {name:18}{cost.seconds:8.3f} CPU s{cost.megabytes:7.0f} MB   {remark}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path, help="HTML or PDF reports")
    parser.add_argument("--peer-python", help="an interpreter with edgartools and pdfplumber")
    parser.add_argument("--runs", type=int, default=3, help="the median of so many (default 3)")
    parser.add_argument("--only", choices=READERS, help="measure one reader in this process")
    options = parser.parse_args()
    for path in options.files:
        if options.only:
            print(json.dumps(measure_here(options.only, path)))
        else:
            compare(path, options.peer_python, options.runs)


if __name__ == "__main__":
    main()
