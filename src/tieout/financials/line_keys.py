"""Which line of a statement is revenue, net income, equity and so on, for the whole company."""

from tieout.financials.balance_keys import balance_keys
from tieout.financials.cash_flow_keys import cash_flow_keys
from tieout.financials.income_keys import income_keys
from tieout.financials.line_items import LineItem
from tieout.financials.measurer import Measurer
from tieout.financials.statement_outline import Outline
from tieout.text.glossary import Statement

_BY_PLACE = {"income": income_keys, "balance": balance_keys, "cash_flow": cash_flow_keys}
"""For the items that wording alone cannot settle."""


def assign_keys(kind: Statement, lines: list[LineItem], measurer: Measurer) -> list[LineItem]:
    """Sets `key` on the lines that have one. Returns the keyed totals that are left unprinted."""
    outline = Outline(kind, lines, measurer)
    placed = _BY_PLACE[kind](outline)
    chosen = {key: outline.best(key) for key in list(outline.candidates)} | placed
    ruled = {rule.key for fits in outline.fits.values() for rule, _ in fits}
    for key in sorted(chosen, key=lambda key: (key not in placed, key not in ruled)):
        if (line := chosen[key]) and key in measurer.glossary.entries and line.key is None:
            line.key = line.measure = key
    return [line for line in placed.values() if line and line not in outline.places]
