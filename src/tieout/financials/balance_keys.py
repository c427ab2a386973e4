"""The lines of a balance sheet that wording alone cannot settle: plant, loans, debt, equity."""

from tieout.financials.line_items import LineItem
from tieout.financials.statement_outline import DEBT_KINDS, Chosen, Outline, own_words, size_of
from tieout.financials.wording_rules import label_of, word_class

_OF_ONE_TERM = ("long_term_investments", "noncurrent_liabilities")
_FINANCIAL_LIABILITIES = {
    "short_term_debt": "current_financial_liabilities",
    "long_term_debt": "noncurrent_financial_liabilities",
}
_CLOSE = 2
_NOT_PLANT = ("goodwill", "intangibles", "cash")


def balance_keys(outline: Outline) -> Chosen:
    # A minority that stands between liabilities and equity comes first, and is not the one.
    minority = outline.best(
        "noncontrolling_interest", outline.tops("noncontrolling_interest")[::-1]
    )
    total = minority and outline.totals.get(minority)
    beside = (
        [x for _, x in total.terms if x in outline.tops("noncontrolling_interest")] if total else []
    )
    minorities = beside or ([minority] if minority else [])
    several = (key for key in list(outline.candidates) if _is_split(outline, key))
    return {
        **dict.fromkeys(several),
        "assets": max(outline.tops("assets"), key=size_of, default=None),
        "liabilities_and_equity": outline.best("liabilities_and_equity"),
        "ppe": _net(outline, "ppe", _plant(outline)),
        **{key: _net(outline, key, outline.best(key)) for key in ("inventory", "receivables")},
        "loans": _loans(outline),
        "noncontrolling_interest": outline.together("noncontrolling_interest", minorities),
        **_equity(outline, minority),
        **_debt(outline),
    }


def _is_split(outline: Outline, key: str) -> bool:
    """Whether an item has a current line and a non-current one, of which neither is the whole."""
    line = outline.best(key)
    if line is None or line.terms or key in _OF_ONE_TERM or outline.measurer.rule("balance", key):
        return False
    items = (label_of(x.leaf).core - word_class("TERM") for x in outline.lines if x is not line)
    return label_of(line.leaf).core - word_class("TERM") in items


def _plant(outline: Outline) -> LineItem | None:
    """British "fixed assets" take in intangibles too."""
    others = [line for key in _NOT_PLANT for line in outline.candidates.get(key, ())]
    fits = outline.candidates.get("ppe", {})
    own = [line for line in fits if not any(outline.sums(line, other) for other in others)]
    tops = outline.tops("ppe")
    return outline.best("ppe", [line for line in tops if line in own] or own)


def _net(outline: Outline, key: str, line: LineItem | None) -> LineItem | None:
    """The line after the depreciation or the allowance that the next row takes from it."""
    if line is None or outline.is_tagged(key, line) or "net" in label_of(line.leaf).words:
        return line
    less = next(iter(outline.lines[outline.places[line] + 1 :]), None)
    if less is None or less not in outline.candidates.get("deduction", ()):
        return line
    total = outline.totals.get(less)
    if total and outline.sums(total, line) and "asset" not in label_of(own_words(total)).words:
        return total
    return outline.sum_of(key, [line, less]) if less.first.value < 0 else None


def _loans(outline: Outline) -> LineItem | None:
    """Before the allowance where both are printed, as banks quote their loans."""
    line, fits = outline.best("loans"), outline.candidates.get("loans", {})
    terms = [term.line for term in line.terms] if line else []
    gross = [term for term in terms if term in fits]
    is_net = any("allowanc" in label_of(term.leaf).head for term in terms)
    return gross[0] if is_net and len(gross) == 1 else line


def _equity(outline: Outline, minority: LineItem | None) -> Chosen:
    """The parent's share is the last total before the minority's."""
    fits = [x for x in outline.candidates.get("equity", ()) if x is not minority]
    fits = [x for x in fits if x.terms or x.is_total or x.parts] or fits
    fits = [line for line in fits if not line.parts] or fits
    whole = [line for line in fits if minority and _takes_in(outline, line, minority)]
    if whole:
        own = [line for line in fits if line not in whole and _takes_in(outline, whole[0], line)]
        return {"equity": own[-1] if own else None, "total_equity": whole[0]}
    # Equity less a minority that stands outside it is still the parent's.
    tops = [line for line in fits if not any(up in fits for up in outline.above(line))]
    later = [x for x in tops if minority and outline.places[x] > outline.places[minority]]
    own = [line for line in tops if line not in later[-1:] or len(tops) == 1]
    return {"equity": own[-1] if own else None}


def _takes_in(outline: Outline, total: LineItem, line: LineItem) -> bool:
    """By its figures or, where a slip keeps it from adding up, by closely following the line."""
    is_close = 0 < outline.places[total] - outline.places[line] <= _CLOSE
    is_whole = total.is_total and label_of(total.leaf).words.isdisjoint(word_class("OWNERS"))
    return outline.sums(total, line) if total.terms else is_whole and is_close


def _debt(outline: Outline) -> Chosen:
    """Each kind of debt, which may have several lines, and all of the debt together."""
    chosen: Chosen = {}
    every: list[LineItem] = []
    for key in DEBT_KINDS:
        fits = [line for line in outline.candidates.get(key, ()) if line not in every]
        if key == "short_term_debt":
            fits = [x for x in fits if x not in outline.candidates.get("current_maturities", ())]
        fits = [x for x in fits if not any(part in fits for part in x.parts)]
        fits = [x for x in fits if not any(up in (*fits, *every) for up in outline.above(x))]
        every += fits
        named = [line for line in fits if outline.measurer.worded(line) == (key, False)]
        chosen[key] = named[0] if len(named) == 1 else outline.together(key, fits)
    if not every:
        fitted = {key: outline.best(rule) for key, rule in _FINANCIAL_LIABILITIES.items()}
        chosen |= {key: x for key, x in fitted.items() if x and not (x.terms or x.parts)}
        every = [line for line in chosen.values() if line]
    printed = outline.candidates.get("debt", ()) if len(every) > 1 else ()
    total = next((x for x in printed if all(outline.sums(x, line) for line in every)), None)
    return chosen | {"debt": total or (outline.sum_of("debt", every) if every else None)}
