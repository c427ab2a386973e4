"""Which filings a company has made, from EDGAR's list of tickers and its pages of submissions."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from typing import Any

from tieout.errors import InputError
from tieout.fetching.edgar_client import Edgar, UnavailableError

RELEASE = "release"
FORMS = {
    "10-K": ("10-K", "10-K405", "10-KT", "10-KSB"),
    "10-Q": ("10-Q", "10-QT", "10-QSB"),
    "20-F": ("20-F",),
    RELEASE: ("8-K",),
}
"""What a user may ask for, and EDGAR's forms that count as it."""

# An 8-K's item for results of operations, which was number 12 until 2004.
_RESULTS_ITEMS = {"2.02", "12"}
_COLUMNS = "accessionNumber", "form", "filingDate", "reportDate", "items", "primaryDocument"
_ACCESSION = re.compile(r"\d{10}-\d\d-\d{6}", re.ASCII)
_PAGE = re.compile(r"CIK\d{10}-submissions-\d+\.json", re.ASCII)
_TICKER = re.compile(r"[A-Z0-9]{1,10}(?:-[A-Z0-9]{1,4})?")


@dataclass(frozen=True, slots=True, order=True)
class Filing:
    period: date
    """The end of the period reported on. For a release, its date."""
    filed: date
    accession: str
    kind: str
    """A key of `FORMS`."""
    is_amendment: bool
    document: str
    """The primary one's name. Filings before 2001 have none."""


def ticker_of(typed: str) -> str:
    """As EDGAR spells it: BRK.B is BRK-B."""
    ticker = re.sub(r"[./ ]", "-", typed.strip().removeprefix("$").upper())
    if not _TICKER.fullmatch(ticker):
        raise InputError(f"{typed!r} is not a ticker. Write it like AAPL or BRK.B, or give a CIK.")
    return ticker


def kind_of(typed: str) -> str:
    for kind in FORMS:
        if kind.replace("-", "").lower() == re.sub(r"[-\s]", "", typed).lower():
            return kind
    raise InputError(f"{typed!r} is not a form to fetch. Give one of {', '.join(FORMS)}.")


def ciks_by_ticker(edgar: Edgar) -> dict[str, int]:
    what = "the list of tickers"
    with _understanding(what):
        companies = json.loads(edgar.get("/files/company_tickers.json", what)).values()
        return {each["ticker"]: int(each["cik_str"]) for each in companies}


def latest_filings(edgar: Edgar, cik: int, kinds: Sequence[str], last: int) -> list[Filing]:
    """Those of each kind's last periods, with their amendments, oldest first."""
    found: set[Filing] = set()
    what = f"the list of filings of CIK {cik}"
    with _understanding(what):
        for page in _pages(edgar, cik, what):
            found.update(_filings(page))
            if all(len(_periods(found, kind)) >= last for kind in kinds):
                break
    since = {kind: min(_periods(found, kind)[-last:], default=date.max) for kind in kinds}
    return sorted(each for each in found if each.period >= since.get(each.kind, date.max))


def _periods(filings: set[Filing], kind: str) -> list[date]:
    return sorted({each.period for each in filings if each.kind == kind and not each.is_amendment})


def _pages(edgar: Edgar, cik: int, what: str) -> Iterator[Any]:
    """Newest first. An older page is asked for only when it is needed."""
    filings = json.loads(edgar.get(f"/submissions/CIK{cik:010}.json", what))["filings"]
    yield filings["recent"]
    for page in sorted(filings.get("files", ()), key=lambda page: page["filingTo"], reverse=True):
        yield json.loads(edgar.get(f"/submissions/{_checked(_PAGE, page['name'])}", what))


def _filings(page: Any) -> Iterator[Filing]:
    rows = zip(*(page[name] for name in _COLUMNS), strict=True)
    for accession, form, filed, period, items, document in rows:
        kind = next((k for k, forms in FORMS.items() if form.removesuffix("/A") in forms), None)
        if kind and (kind != RELEASE or _RESULTS_ITEMS & set((items or "").split(","))):
            yield Filing(
                date.fromisoformat(period or filed),
                date.fromisoformat(filed),
                _checked(_ACCESSION, accession),
                kind,
                form.endswith("/A"),
                str(document or ""),
            )


def _checked(pattern: re.Pattern[str], text: str) -> str:
    """These become parts of addresses and of file names."""
    if not pattern.fullmatch(text):
        raise ValueError(text)
    return text


@contextmanager
def _understanding(what: str) -> Iterator[None]:
    try:
        yield
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
        raise UnavailableError(
            f"EDGAR sent {what} in a form that tieout does not know. Try again later."
        ) from error
