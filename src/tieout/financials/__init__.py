"""Line items and statements: what each figure of a report is, and how the figures relate."""

from tieout.financials.accounts import Financials, MixedBases
from tieout.financials.breakdowns import Breakdown
from tieout.financials.line_items import LineItem

__all__ = ["Breakdown", "Financials", "LineItem", "MixedBases"]
