"""From tickers to folders of reports."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tieout.errors import InputError
from tieout.export.safe_writing import replacing, writing
from tieout.fetching.edgar_client import Edgar, UnavailableError
from tieout.fetching.exhibits import release_document
from tieout.fetching.filings import (
    RELEASE,
    Filing,
    ciks_by_ticker,
    kind_of,
    latest_filings,
    ticker_of,
)
from tieout.fetching.requester import known_identity, user_agent

ADDRESS_VARIABLE = "TIEOUT_EDGAR_URL"

Progress = Callable[[Path, bool], None]
"""Is told of each file once it is in place, and whether it is new."""

_SUFFIXES = {"htm": ".html", "html": ".html", "txt": ".txt", "pdf": ".pdf"}
_DOCUMENT = re.compile(rf"\w[\w.-]*\.({'|'.join(_SUFFIXES)})", re.ASCII | re.IGNORECASE)
_PROBLEMS_SHOWN = 5


def fetch(
    ticker: str,
    *more: str,
    form: str | Sequence[str] = "10-K",
    last: int = 1,
    folder: str | os.PathLike[str] = ".",
    identity: str | None = None,
    address: str | None = None,
    progress: Progress = lambda path, is_new: None,
) -> list[Path]:
    """Save each company's reports for its `last` periods in FOLDER/TICKER, and give their paths.

    `form` is 10-K, 10-Q, 20-F or release, or several. `identity` is your name and email address.
    What EDGAR lacks is raised as an `InputError` once the rest is saved, and a block at once.
    """
    tickers = list(dict.fromkeys(map(ticker_of, (ticker, *more))))
    kinds = list(map(kind_of, [form] if isinstance(form, str) else form))
    if last < 1 or not kinds:
        raise InputError("That asks for no report. Give a form, and 1 or more for `last`.")
    agent = user_agent(identity or known_identity())
    edgar = Edgar(agent, address or os.environ.get(ADDRESS_VARIABLE))
    run = _Run(edgar, Path(folder), progress)
    ciks = {} if all(map(str.isdecimal, tickers)) else ciks_by_ticker(edgar)
    for each in tickers:
        with run.going_on(each):
            run.save_company(each, _cik(each, ciks), kinds, last)
    if problems := run.problems:
        others = len(problems) - _PROBLEMS_SHOWN
        raise InputError(" ".join(problems[:_PROBLEMS_SHOWN] + [f"{others} more."] * (others > 0)))
    return run.paths


class _Run:
    def __init__(self, edgar: Edgar, folder: Path, progress: Progress) -> None:
        self.edgar, self.folder, self.progress = edgar, folder, progress
        self.paths: list[Path] = []
        self.problems: list[str] = []

    @contextmanager
    def going_on(self, ticker: str) -> Iterator[None]:
        try:
            yield
        except UnavailableError as error:
            self.problems.append(f"{ticker}: {error}")

    def save_company(self, ticker: str, cik: int, kinds: Sequence[str], last: int) -> None:
        filings = latest_filings(self.edgar, cik, kinds, last)
        for filing, name in zip(filings, _names(filings), strict=True):
            with self.going_on(ticker):
                self._save(cik, filing, self.folder / ticker / f"{ticker}-{name}")
        if absent := [kind for kind in kinds if all(each.kind != kind for each in filings)]:
            raise UnavailableError(
                f"EDGAR lists no {' or '.join(absent)}. "
                "US companies file 10-K, 10-Q and release, and most others 20-F."
            )

    def _save(self, cik: int, filing: Filing, stem: Path) -> None:
        with writing(stem.parent):
            stem.parent.mkdir(parents=True, exist_ok=True)
            path = next(filter(Path.is_file, map(stem.with_suffix, _SUFFIXES.values())), None)
        is_new = path is None
        if path is None:
            what = f"the {filing.kind} filed on {filing.filed}"
            source, suffix = self._source(cik, filing, what)
            content = self.edgar.get(source, what)
            with replacing(path := stem.with_suffix(suffix)) as file:
                file.write(content)
        self.paths.append(path)
        self.progress(path, is_new)

    def _source(self, cik: int, filing: Filing, what: str) -> tuple[str, str]:
        """The document's path on EDGAR, and the suffix to save it under."""
        company, document = f"/Archives/edgar/data/{cik}", filing.document
        if filing.kind == RELEASE:
            index = self.edgar.get(f"{company}/{filing.accession}-index.html", what)
            # Without an exhibit, the figures are in the 8-K itself.
            document = release_document(index) or document
        if not document:
            return f"{company}/{filing.accession}.txt", ".txt"
        if not (named := _DOCUMENT.fullmatch(document)):
            raise UnavailableError(f"EDGAR names no HTML, PDF or text for {what}. See sec.gov.")
        folder = filing.accession.replace("-", "")
        return f"{company}/{folder}/{document}", _SUFFIXES[named[1].lower()]


def _cik(ticker: str, ciks: dict[str, int]) -> int:
    if ticker.isdecimal():
        return int(ticker)
    if ticker not in ciks:
        raise UnavailableError("EDGAR lists no such ticker. Check it, or give the company's CIK.")
    return ciks[ticker]


def _names(filings: Sequence[Filing]) -> Iterator[str]:
    """Made of dates alone, and never of a reply's text. A later filing changes no earlier name."""
    seen: Counter[str] = Counter()
    for filing in filings:
        name = f"{filing.kind}-{filing.period}" + f"-amended-{filing.filed}" * filing.is_amendment
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}-{seen[name]}"
