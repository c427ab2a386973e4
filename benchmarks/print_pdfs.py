"""Print the inline XBRL filings of a folder to PDF, so that their tags can score the PDF reader.

    python benchmarks/print_pdfs.py FILINGS PDFS

NAME.html or NAME.html.gz becomes NAME.pdf. Needs Chromium on PATH.
"""

import argparse
import gzip
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-pdf-header-footer",
)
# A filing may name remote images. This policy lets it load nothing and run nothing.
LOAD_NOTHING = (
    b'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy"'
    b" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
)
TIMEOUT_SECONDS = 600


def print_pdf(browser: str, html: bytes, target: Path) -> None:
    # Chromium refuses to start its sandbox as root.
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch, "filing.html")
        page.write_bytes(LOAD_NOTHING + html)
        command = [
            browser,
            *FLAGS,
            *(["--no-sandbox"] if as_root else []),
            f"--user-data-dir={Path(scratch, 'profile')}",
            f"--print-to-pdf={target.resolve()}",
            page.as_uri(),
        ]
        subprocess.run(command, check=True, capture_output=True, timeout=TIMEOUT_SECONDS)


def main() -> None:
    parser = argparse.ArgumentParser(description="Print inline XBRL filings to PDF.")
    parser.add_argument("filings", type=Path)
    parser.add_argument("pdfs", type=Path)
    options = parser.parse_args()
    browser = next(filter(None, map(shutil.which, BROWSERS)), None)
    if browser is None:
        sys.exit("Chromium is not on PATH. Install it, for example with: apt install chromium")
    options.pdfs.mkdir(parents=True, exist_ok=True)
    for path in sorted(options.filings.glob("*.html*")):
        target = options.pdfs / Path(path.name.removesuffix(".gz")).with_suffix(".pdf")
        html = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        if b"<ix:nonfraction" in html.lower() and not target.exists():
            print_pdf(browser, html, target)
            print(target, flush=True)


if __name__ == "__main__":
    main()
