"""A footing's figures and places in words, for the terminal, a workbook or an assistant."""

import math

from tieout.export.citations import column_words, heading_of, place_of, shortened
from tieout.financials.footing import Footing
from tieout.financials.precision import last_digit
from tieout.report.records import Fact, Report


def decimals_of(fact: Fact, finest: Fact | None = None) -> int:
    """Those of the fact, or those that it takes to show a finer figure in the fact's scale."""
    return max(round(math.log10(fact.scale / last_digit(finest or fact))), 0)


def as_printed(value: float, like: Fact, finest: Fact | None = None) -> str:
    """A value in the scale of a fact."""
    decimals = decimals_of(like, finest)
    text = f"{abs(value) / like.scale:,.{decimals}f}{'%' if '%' in like.printed else ''}"
    return f"({text})" if value < 0 else text


def time_of(fact: Fact) -> str:
    """The fact's column and period."""
    period = fact.period.describe() if fact.period else None
    return ", ".join(filter(None, (column_words(fact), period)))


def whereabouts(fact: Fact, report: Report) -> str:
    heading = shortened(heading_of(fact, report))
    return ", ".join(filter(None, (fact.location.file, place_of(fact), heading)))


def coverage_line(footing: Footing) -> str:
    tested, figures = footing.coverage()["all"].figures, footing.figures_in_tables
    share = f" ({100 * tested // figures}%)" if figures else ""
    return f"Tested {tested:,} of the {figures:,} figures in tables{share}"
