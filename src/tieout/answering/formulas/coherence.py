"""The odds that operands were meant to go together."""

import re
from collections.abc import Sequence
from itertools import product

from tieout.answering.formulas.catalog import NEAR, OWN, Catalog
from tieout.answering.formulas.plans import Combined
from tieout.answering.formulas.slot_picks import Filling, Pick
from tieout.answering.formulas.values import size_of
from tieout.financials import LineItem

_TOTAL_COLUMN = re.compile("total|consolidated", re.I)


def coherence(plan: Combined, left: Filling, right: Filling, catalog: Catalog) -> float:
    if not left.picks or not right.picks:
        return 1
    if (
        left.values == right.values
        or _counts_twice(plan, left, right)
        or _mixes_rates(plan, left, right)
    ):
        return 0
    if plan.operator == "add" and _holds_the_other(left, right, catalog):
        return 0.05
    if not _share_their_scope(left.picks[-1], right.picks[0]):
        return 0.1
    first, second = left.picks[-1].line, right.picks[0].line
    is_near = _place(first) == _place(second)
    if plan.bond == "none":
        return 1 if is_near else 0.97
    if first.first.unit != second.first.unit:
        return 0.3
    if plan.bond == "part" and not _fits_inside(plan, left, right):
        return 0.15
    concept = first.first.concept
    is_parallel = first.leaf == second.leaf or (concept and concept == second.first.concept)
    if plan.bond == "part" and catalog.is_term(first.first, second.first):
        return 1
    return 1 if is_near else 0.9 if is_parallel else 0.75


def odds_of_total(
    total: LineItem, totals: Sequence[LineItem], part: Pick, catalog: Catalog
) -> float:
    """Of several totals, the one of the asked item, or else the largest that is called a total."""
    asked = [need.entry for need in part.candidates.needs if need.entry]
    named = [line for line in totals if catalog.entries[line] in asked]
    called = [line for line in totals if line.is_total or _TOTAL_COLUMN.search(line.column)]
    best = max(named or called or totals[:1], key=lambda line: abs(line.first.value))
    return 1 if total is best else 0.4


def _place(line: LineItem) -> tuple[int | None, int | None]:
    return line.table, line.first.location.sentence


def _counts_twice(plan: Combined, left: Filling, right: Filling) -> bool:
    first, second = (
        {(pick.line.first.value, pick.periods, bool(pick.line.parts)) for pick in side.picks}
        for side in (left, right)
    )
    if plan.operator == "add":
        return bool(first & second)
    if plan.operator == "divide" and len(first) == len(second) == 1:
        return size_of(left.values[0]) == size_of(right.values[0])
    return first == second and (plan.operator == "greater" or len(first) == 1)


def _holds_the_other(left: Filling, right: Filling, catalog: Catalog) -> bool:
    pairs = product(*([pick.line.first for pick in side.picks] for side in (left, right)))
    return any(catalog.is_term(a, b) or catalog.is_term(b, a) for a, b in pairs)


def _mixes_rates(plan: Combined, left: Filling, right: Filling) -> bool:
    """A percentage over an amount, or an amount over a percentage, is never what was asked."""
    units = [
        side.unit or (side.picks[0].line.first.unit if len(side.picks) == 1 else None)
        for side in (left, right)
    ]
    is_rate = [unit in ("fraction", "ratio", "days") for unit in units]
    return plan.operator == "divide" and "money" in units and any(is_rate) and units[1] != "days"


def _share_their_scope(first: Pick, second: Pick) -> bool:
    """A word that both slots ask for must not be in one line's name and far from the other's."""
    one, other = first.closeness(), second.closeness()
    pairs = (sorted((one[word], other[word])) for word in one.keys() & other.keys())
    return not any(far < NEAR and close > OWN for far, close in pairs)


def _fits_inside(plan: Combined, left: Filling, right: Filling) -> bool:
    part, whole = (left, right) if plan.operator == "divide" else (right, left)
    # One segment may earn more than the group, but not many times more.
    slack = 1.5 if part.picks[0].feature("near_revenue") < NEAR else 1
    return size_of(part.values[0]) <= slack * size_of(whole.values[0])
