"""Footing a report."""

from tieout.api.loading import Path, glossary_at
from tieout.financials import footing
from tieout.financials.history import combine
from tieout.readers.named_reports import read_reports


def foot(path: Path, *earlier: Path, glossary: Path | None = None) -> footing.Footing:
    """Check a report's totals and repeated figures, and its comparatives against earlier filings.

    Of several reports, or a folder of them, the latest is footed.
    """
    terms = glossary_at(glossary)
    return footing.foot(combine(read_reports([path, *earlier]), terms), terms)
