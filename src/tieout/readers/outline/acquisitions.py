"""The day of an acquisition, which the text gives and the table of what was bought leaves out."""

import re

from tieout.text.period import MONTH_PATTERN

_DAY = rf"({MONTH_PATTERN}\s\d\d?,\s\d{{4}}|\d\d?\s{MONTH_PATTERN}\s\d{{4}})"
_BOUGHT = (
    r"(?:acquired|(?:completed|closed|consummated)\b.{0,50}?\b(?:acquisition|merger|purchase))"
)
_DAY_THEN_DEAL = re.compile(rf"\b(?:on|effective)\s{_DAY}.{{0,90}}?\b{_BOUGHT}")
_DEAL_THEN_DAY = re.compile(rf"\b{_BOUGHT}.{{0,90}}?\bon\s{_DAY}")
_ALLOCATION = re.compile(
    r"assets acquired|liabilities assumed|purchase (?:price|consideration)"
    r"|(?:acquisition|merger) date|date of (?:the )?(?:acquisition|merger)"
    r"|acquired intangible.{0,30}follow"
)
_OPENING = 1000


def acquisition_day(paragraph: str) -> str | None:
    """From "On May 3, 2024, we acquired", as a line of a caption: "as of may 3, 2024"."""
    lower = paragraph[:_OPENING].lower()
    if "acqui" not in lower and "merger" not in lower:
        return None
    match = _DAY_THEN_DEAL.search(lower) or _DEAL_THEN_DAY.search(lower)
    return f"as of {match[1]}" if match else None


def allocates_a_price(title: str) -> bool:
    """Whether a table lists what was bought, and names no year of its own."""
    return _ALLOCATION.search(title.lower()) is not None and not re.search(r"\b20\d\d\b", title)
