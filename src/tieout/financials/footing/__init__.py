"""Footing: whether a report's figures agree with each other, and with the earlier filings'."""

from tieout.financials.footing.all_checks import foot
from tieout.financials.footing.findings import Finding, Footing, Suspect

__all__ = ["Finding", "Footing", "Suspect", "foot"]
