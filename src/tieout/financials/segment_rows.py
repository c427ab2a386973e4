"""The rows of the segments' grid: each breakdown of the whole company, under its own heading."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tieout.financials.accounts import Financials
from tieout.financials.breakdowns import Breakdown
from tieout.financials.grid_rows import GridRow, RowMaker, Value
from tieout.financials.line_items import LineItem
from tieout.financials.part_names import are_regions, plain_name
from tieout.financials.precision import print_the_same
from tieout.financials.wording_rules import key_list, standard_label
from tieout.program.execute import execute
from tieout.program.language import flatten
from tieout.text.period import Period

Printings = list[Breakdown]
"""One breakdown, as each table or filing prints it."""

_ROUNDING = 0.002
_CLOSE = 0.02
_LEAST_SHARE, _MOST_SHARE = 0.9, 1.5
"""Of the company's figure. Segments leave out the head office, and may sell to each other."""

_PartName = tuple[bool, frozenset[str], int]
"""Whether a row only reconciles, its name, and which it is of the rows so named."""


def shown_breakdowns(financials: Financials) -> list[Printings]:
    """Those that cover the company, and that its statements do not print. Revenue comes first."""
    own = [
        each
        for each in financials.breakdowns
        if ("segment" in each.axes or (each.whole and each.whole.repeats))
        and not (each.within or each.parts[0].statement)
    ]
    sales = [each for each in own if each.measure == "revenue" and _covers(each, financials)]
    found: list[Printings] = []
    for each in own:
        # Segments' profits need not come near the company's, so their names must vouch for them.
        is_named = _is_profit(each) and (not sales or any(_named_alike(each, b) for b in sales))
        if is_named or _covers(each, financials):
            if known := next((x for x in found if any(_overlap(b, each) for b in x)), None):
                known.append(each)
            else:
                found.append([each])
    return sorted(found, key=lambda alike: (alike[0].measure != "revenue", alike[0].measure))


def segment_rows(shown: Sequence[Printings], maker: RowMaker) -> list[GridRow]:
    # Segments are the parts that report a profit, whatever they are named for.
    sales = [own[0] for own in shown if own[0].measure == "revenue"]
    profits = [
        first
        for first, *_ in shown
        if _is_profit(first) and any(_named_alike(first, each) for each in sales)
    ]
    rows = []
    for own in shown:
        item = standard_label(maker.financials.glossary.entries[own[0].measure])
        rows += [GridRow(f"{item} by {_axis(own, profits)}", 0), *_parts(own, maker)]
    return rows


def _axis(printings: Printings, profits: Sequence[Breakdown]) -> str:
    first = printings[0]
    if any(_named_alike(first, each) for each in profits):
        return "segment"
    if are_regions([part.segment or "" for part in first.parts]):
        return "region"
    is_headed = any("segment" in each.axes for each in printings)
    return "segment" if is_headed and not (profits and first.measure == "revenue") else "product"


def _parts(printings: Printings, maker: RowMaker) -> list[GridRow]:
    """Each column is from one printing, so that a reorganisation counts nothing twice."""
    whole = _total_line(printings, maker.financials)
    totals = maker.printed(whole, "Total", 0).values if whole else {}
    printed = [
        [maker.printed(x, _name(x), 1) for x in (*b.parts, *b.reconciling)] for b in printings
    ]
    rows: dict[_PartName, GridRow] = {}
    names: dict[GridRow, _PartName] = {}
    for each, own in zip(printings, printed, strict=True):
        seen: Counter[object] = Counter()
        for row in own:
            seen[name := plain_name(row.label)] += 1
            names[row] = row.line in each.reconciling, name, seen[name]
            rows.setdefault(names[row], replace(row, values={}))
    shares = (_share(each, whole, maker.financials) for each in printings if whole)
    is_additive = any(math.isclose(share or 0, 1, rel_tol=_ROUNDING) for share in shares)
    for period in maker.periods:
        total = totals.get(period)
        given = [own for own in printed if any(period in row.values for row in own[:2])]
        whole_ones = [own for own in given if _adds_up(own, total, period)]
        # Where other columns add up, one that does not lacks a part or has one of another scope.
        if whole_ones or (total and is_additive):
            given = whole_ones[:1]
        given = [own for own in given if not _is_superseded(own, total, period)]
        best = min(given, key=lambda own: sum(period not in x.values for x in own), default=())
        for row in (row for row in best if period in row.values):
            rows[names[row]].values[period] = row.values[period]
    filled = {p: v for p, v in totals.items() if any(p in r.values for r in rows.values())}
    return [
        *(rows[key] for key in sorted(rows, key=lambda key: key[0])),
        GridRow("Total", 0, None, filled, whole, "money", True),
    ]


def _name(line: LineItem) -> str:
    """A name cut from "Total freight revenues" takes a capital. "iPhone" does not."""
    name = line.segment or line.label
    return name[0].upper() + name[1:] if name.partition(" ")[0].islower() else name


def _total_line(printings: Printings, financials: Financials) -> LineItem | None:
    """The company's line if the parts add up to it, and otherwise a table's own total."""
    wholes = [(each, each.whole.repeats or each.whole) for each in printings if each.whole]
    company = financials.item(printings[0].measure)
    tries = [(each, _signed_alike(company, each), _ROUNDING) for each in printings if company]
    for each, line, slack in [*tries, *((each, line, _CLOSE) for each, line in wholes)]:
        if math.isclose(_share(each, line, financials) or 0, 1, rel_tol=slack):
            return line
    return next((line for _, line in wholes if line is company), None)


def _signed_alike(company: LineItem, breakdown: Breakdown) -> LineItem:
    """The cash flow statement prints with a minus what a note adds up without one."""
    own = breakdown.whole
    return own if own and own.repeats is company and own.inverted != company.inverted else company


def _covers(breakdown: Breakdown, financials: Financials) -> bool:
    """Not some of the parts, nor the parts of one of them, nor a part counted twice."""
    company = financials.item(breakdown.measure)
    if company is None or (share := _share(breakdown, company, financials)) is None:
        return True
    if breakdown.whole and breakdown.whole.repeats is company:
        return math.isclose(share, 1, rel_tol=_CLOSE)
    return _LEAST_SHARE <= share <= _MOST_SHARE


def _share(breakdown: Breakdown, line: LineItem, financials: Financials) -> float | None:
    """The parts' sum over the line, in the period where they come nearest to it."""
    shares = []
    for period in {fact.period for fact in breakdown.parts[0].facts}:
        amount = financials.amount(line, period)
        if period and amount and (whole := execute(flatten(amount))):
            parts, others = (
                sum(fact.value for each in lines if (fact := each.printed(period)))
                for lines in (breakdown.parts, breakdown.reconciling)
            )
            # Eliminations and corporate costs may be printed without their minus sign.
            shares += [abs((parts + sign * others) / whole) for sign in (1, -1)]
    return min(shares, key=lambda share: abs(share - 1), default=None)


def _is_profit(breakdown: Breakdown) -> bool:
    return breakdown.measure in key_list("parts", "profits")


def _named_alike(first: Breakdown, second: Breakdown) -> bool:
    one, two = ({plain_name(part.segment) for part in each.parts} for each in (first, second))
    return 2 * len(one & two) > max(len(one), len(two))


def _overlap(first: Breakdown, second: Breakdown) -> bool:
    """Whether they are one breakdown, printed twice or with a part renamed or added."""
    if first.measure != second.measure or _named_alike(first, second):
        return first.measure == second.measure
    pairs = zip(first.parts, second.parts, strict=False)
    is_as_long = len(first.parts) == len(second.parts)
    return is_as_long and all(print_the_same(a.shared_with(b)) for a, b in pairs)


def _is_superseded(rows: Sequence[GridRow], total: Value | None, period: Period) -> bool:
    """Whether the parts are of a total that has since been restated, as after a spin-off."""
    if total is None or total.was is None or _adds_up(rows, total, period):
        return False
    facts = (f for row in rows if period in row.values for f in row.values[period].program.facts)
    return all(fact.location.file != total.program.facts[0].location.file for fact in facts)


def _adds_up(rows: Sequence[GridRow], total: Value | None, period: Period) -> bool:
    parts = sum(row.values[period].value for row in rows if period in row.values)
    return total is not None and math.isclose(parts, total.value, rel_tol=_ROUNDING)
