"""The lines of a cash flow statement that wording alone cannot settle."""

from tieout.financials.line_items import LineItem
from tieout.financials.statement_outline import Chosen, Outline, own_words
from tieout.financials.wording_rules import fitting, label_of, word_class
from tieout.report.records import last_step

_TOTALS = ("operating_cash_flow", "investing_cash_flow", "financing_cash_flow", "net_cash_flow")
_WRITTEN_OFF = "depreciation_and_amortization"


def cash_flow_keys(outline: Outline) -> Chosen:
    totals = {key: _total(outline, key) for key in _TOTALS}
    return totals | {"capex": _capex(outline), _WRITTEN_OFF: _written_off(outline)}


def _written_off(outline: Outline) -> LineItem | None:
    """A line that is confined to plant leaves out the amortization of intangibles."""
    line, rest = outline.best(_WRITTEN_OFF), outline.best("amortization")
    is_of_plant = line and label_of(line.leaf).head & word_class("PLANT")
    if line and rest and is_of_plant and rest is not line and not outline.sums(line, rest):
        return outline.sum_of(_WRITTEN_OFF, [line, rest])
    return line


def _total(outline: Outline, key: str) -> LineItem | None:
    """That of continuing operations only where there is no other."""
    tops = outline.tops(key)
    whole = [line for line in tops if "continu" not in label_of(own_words(line)).words]
    return outline.best(key, whole or tops)


def _capex(outline: Outline) -> LineItem | None:
    """The line so named, or else all that was spent on the several kinds of plant."""
    tops = outline.tops("capex")
    named = [x for x in tops if outline.is_tagged("capex", x) or _is_named(outline, x)]
    headed = [
        line
        for line in outline.lines
        if any(rule.key == "capex" for rule, _ in fitting("cash_flow", last_step(line.parents)))
        and outline.activity(line) in ("investing", None)
        and label_of(line.leaf).head & word_class("PLANT")
        and not (line.terms or line.parts)
    ]
    if named or not (tops or headed):
        return outline.best("capex", named)
    is_totalled = any(line.terms or line.parts for line in tops)
    return outline.together("capex", tops if is_totalled else list(dict.fromkeys(tops + headed)))


def _is_named(outline: Outline, line: LineItem) -> bool:
    return (outline.measurer.worded(line) or ("",))[0] == "capex"
