"""The lines of an income statement that wording alone cannot settle, from revenue to profit."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from tieout.financials.line_items import LineItem
from tieout.financials.per_share import per_share_keys
from tieout.financials.statement_outline import LOOSELY, Chosen, Outline, own_words, size_of
from tieout.financials.wording_rules import fitting, label_of, word_class
from tieout.report.records import PATH_SEPARATOR
from tieout.text.glossary import keywords

_PROFITS = ("gross_profit", "operating_income", "pretax_income", "net_income")
_BEFORE_TAX = ("operating_expenses", "noninterest_expense", "operating_income", "pretax_income")
_CHARGES = ("credit_provision", "operating_expenses", "noninterest_expense")
_LEAST_OF_A_LENDER = 0.1
"""Net interest income, as a share of the statement's largest figure."""
_SIDELINES = ("other_income", "interest_income", "equity_income", "investment_income")


def income_keys(outline: Outline) -> Chosen:
    return {
        **(_bank(outline) if _is_a_bank(outline) else _trade(outline)),
        "income_tax": _tax(outline),
        **_net_income(outline),
        **per_share_keys(outline.lines, outline.measurer),
    }


def _is_a_bank(outline: Outline) -> bool:
    """Any company may have net interest income, but only a lender lives on it."""
    interest = outline.landmarks.get("net_interest_income")
    if interest is None or "noninterest_income" in outline.landmarks:
        return interest is not None
    largest = max(size_of(line) for line in outline.fits if not line.parts)
    earlier = (outline.landmarks.get(key, interest) for key in _PROFITS)
    is_first = all(outline.places[line] >= outline.places[interest] for line in earlier)
    return is_first and interest.first.value > _LEAST_OF_A_LENDER * largest


def _bank(outline: Outline) -> Chosen:
    """A bank that prints no total has no revenue line: its fees are not its revenue."""
    interest = outline.landmarks["net_interest_income"]
    later = [line for line in outline.lines[outline.places[interest] :] if line.terms]
    worded = {r.key: x for x in reversed(later) for r, _ in fitting("bank", own_words(x))}
    totals = [x for x in outline.tops("revenue") if x.terms or x.is_total]
    revenue = max((x for x in totals if size_of(x) >= size_of(interest)), key=size_of, default=None)
    if revenue is None and (income := worded.get("revenue")) in outline.above(interest):
        charges = (x for key in _CHARGES for x in outline.candidates.get(key, ()))
        revenue = None if any(income in outline.above(x) for x in charges) else income
    profits = [x for x in outline.tops("operating_income") if x is not revenue]
    return {
        "revenue": revenue,
        "cost_of_revenue": None,
        # What a bank's securities earn is a part of its interest income.
        "investment_income": None,
        "operating_income": outline.best("operating_income", profits),
        **{k: outline.best(k) or worded.get(k) for k in ("noninterest_income", _CHARGES[-1])},
    }


def _trade(outline: Outline) -> Chosen:
    """Revenue and its cost, each of which may be printed in several lines with no total."""
    sales = [x for x in outline.tops("revenue") if "cost" not in keywords(x.parents)]
    ranks = outline.candidates["revenue"]
    best = max(sales, key=lambda x: (ranks[x] < LOOSELY, size_of(x)), default=None)
    best = _whole_revenue(outline, best) if best else _top_line(outline)
    cost = outline.best("cost_of_revenue")
    if len(businesses := _businesses(outline, sales)) > 1 and best in businesses:
        costs = _businesses(outline, outline.tops("cost_of_revenue"))
        costs = costs if len(costs) == len(businesses) else []
    else:
        businesses = _streams(outline, "revenue", best, _is_a_sale)
        # Beside plain "Revenue", other revenue is the IFRS name for other operating income.
        if [label_of(x.leaf).words for x in businesses] == [{"revenu"}, {"other", "revenu"}]:
            businesses.pop()
        businesses = [] if businesses and _is_a_sideline(outline, businesses) else businesses
        costs = _streams(outline, "cost_of_revenue", cost, _is_a_cost)
    # What an insurer pays for the goods that it sells is a small part of what its revenue costs.
    is_an_insurer = outline.candidates.get("claims") and "gross_profit" not in outline.landmarks
    return {
        "revenue": outline.together("revenue", businesses),
        "cost_of_revenue": None if is_an_insurer else outline.together("cost_of_revenue", costs),
    }


def _whole_revenue(outline: Outline, line: LineItem) -> LineItem:
    """One stream of several, as "Net sales" is beside "Membership fees", is not the whole."""
    total = outline.totals.get(line)
    if total is None or total.parts or outline.is_tagged("revenue", line):
        return line
    if outline.fits.get(total) or outline.measurer.worded(total):
        return line
    if "revenu" in label_of(own_words(total)).words:
        return total
    others = [term for term in total.terms if term.line is not line]
    is_sideline = all(outline.measurer.measure(x) in _SIDELINES for _, x in others)
    is_sum = all(sign > 0 and not _is_a_cost(x) for sign, x in others)
    is_takings = label_of(total.leaf).core <= word_class("TAKINGS")
    is_near = 2 * total.first.value > line.first.value
    return total if is_sum and is_takings and is_near and not is_sideline else line


def _top_line(outline: Outline) -> LineItem | None:
    """Revenue that is named for what was sold, or only "Total income": a profit's first term."""
    profit = next(filter(None, map(outline.best, _PROFITS)), None)
    while profit and profit.terms:
        profit = first = profit.terms[0].line
        core = label_of(own_words(first)).core
        if _is_a_sale(first) or (first.is_total and core and core <= word_class("TAKINGS")):
            return first
    return None


def _is_a_sideline(outline: Outline, streams: Sequence[LineItem]) -> bool:
    """As "Other revenue" is, where it is added to larger premiums or rents with no total."""
    total = outline.totals.get(streams[0])
    first = total.terms[0].line if total and total.terms else streams[0]
    is_after = first not in streams and not streams[0].is_total
    return is_after and first.first.value > sum(map(size_of, streams))


def _streams(
    outline: Outline, key: str, line: LineItem | None, is_alike: Callable[[LineItem], bool]
) -> list[LineItem]:
    """The line, with the like ones that stand next to it and go into the same total."""
    total = line and outline.totals.get(line)
    if not (line and total and total.terms) or line.is_total or outline.is_tagged(key, line):
        return [line] if line else []
    at = [term.line for term in total.terms].index(line)
    sign = total.terms[at].sign
    sides = (total.terms[:at][::-1], total.terms[at + 1 :])
    runs = (takewhile(lambda term: term.sign == sign and is_alike(term.line), s) for s in sides)
    return [line, *(term.line for run in runs for term in run)]


def _businesses(outline: Outline, lines: Sequence[LineItem]) -> list[LineItem]:
    """The lines, if each is under its own heading, as for "Homebuilding" and "Mortgages"."""
    heads = [label_of(line.parents.partition(PATH_SEPARATOR)[0]).core for line in lines]
    are_names = all(heads[:1]) and all(head.isdisjoint(word_class("NO_BUSINESS")) for head in heads)
    are_apart = len({outline.totals.get(line) for line in lines} - {None}) == len(lines)
    return list(lines) if len(set(heads)) == len(lines) and are_names and are_apart else []


def _is_a_sale(line: LineItem) -> bool:
    is_worded = label_of(line.name).words & word_class("STREAM")
    return bool(is_worded) and label_of(line.leaf).head.isdisjoint(word_class("NO_STREAM"))


def _is_a_cost(line: LineItem) -> bool:
    return line.leaf.lower().startswith(("cost of", "costs of"))


def _tax(outline: Outline) -> LineItem | None:
    """ "State taxes" among the expenses are not on income. Current and deferred tax add up."""
    profits = [line for key in _BEFORE_TAX for line in outline.candidates.get(key, ())]
    own = [
        line
        for line in outline.tops("income_tax")
        if {"incom", "provision"} & label_of(own_words(line)).words
        or not any(outline.sums(profit, line) for profit in profits)
    ]
    parts = outline.tops("part_of_income_tax")
    both = outline.sum_of("income_tax", parts) if len(parts) == 2 else None
    return outline.best("income_tax", own) or both


def _net_income(outline: Outline) -> Chosen:
    """The parent's share, which follows the minority's unless it is listed beside it."""
    plain, shares, minorities = (
        [line for line in outline.candidates.get(key, ()) if not _is_comprehensive(outline, line)]
        for key in ("net_income", "attributable_income", "noncontrolling_income")
    )
    minorities = [line for line in minorities if line not in plain]
    # The heading of discontinued operations may seem to reach as far as the bottom line.
    plain = [x for x in plain if x.terms or "discontinu" not in keywords(x.parents)] or plain[-1:]
    if not minorities:
        whole = [line for line in plain if _is_before_minorities(line)]
        return {
            "net_income": next((line for line in plain + shares if line not in whole), None),
            "consolidated_net_income": whole[0] if whole else None,
            "noncontrolling_income": None,
        }
    places, minority = outline.places, minorities[0]
    at = places[minority]
    after = [x for x in plain + shares if places[x] > at and x not in minorities]
    # The parent's share may bear the company's name and little else: "Brandt's net income".
    if (rest := outline.totals.get(minorities[-1])) and places[rest] == places[minorities[-1]] + 1:
        words = label_of(rest.leaf).words
        is_profit = words & word_class("INCOME") and words.isdisjoint(word_class("INTERIM"))
        after = after or [rest] * bool(is_profit)
    beside = [line for line in outline.fits if _is_listed_beside(outline, line, minority)]
    before = [line for line in shares if places[line] < at]
    beside += [line for line in before if places[line] == at - 1]
    after.sort(key=places.__getitem__)
    left = [line for line in after[:1] if line in shares and outline.sums(line, minority)]
    own = next(iter(left + beside + after + before), None)
    whole = [line for line in plain if places[line] < at and line is not own]
    return {
        "net_income": own,
        "noncontrolling_income": minority if len(minorities) == 1 else None,
        "consolidated_net_income": whole[-1] if whole else None,
    }


def _is_comprehensive(outline: Outline, line: LineItem) -> bool:
    if "attributabl" in keywords(line.parents) and "comprehensiv" not in keywords(line.name):
        return False
    earlier = (each for each in outline.lines[: outline.places[line] + 1] if not each.parts)
    return any("comprehensiv" in label_of(each.leaf).words for each in earlier)


def _is_listed_beside(outline: Outline, line: LineItem, minority: LineItem) -> bool:
    """As in "Profit attributable to: Owners of the parent; Non-controlling interests"."""
    is_listed = line.parents == minority.parents and "attributabl" in keywords(line.parents)
    is_next = abs(outline.places[line] - outline.places[minority]) == 1
    is_other = label_of(line.leaf).words & (word_class("MINORITY") | {"total"})
    return is_listed and is_next and not is_other and not line.terms


def _is_before_minorities(line: LineItem) -> bool:
    words = label_of(line.leaf).words
    return "after" not in words and not words.isdisjoint(word_class("MINORITY"))
