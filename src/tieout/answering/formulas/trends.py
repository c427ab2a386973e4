"""Arithmetic over periods, and the signs that it needs."""

import re
from collections.abc import Sequence

from tieout.answering.formulas.catalog import Catalog
from tieout.answering.formulas.plans import Periods, Trend, Trended
from tieout.answering.formulas.slot_features import Candidates
from tieout.answering.formulas.values import added
from tieout.answering.formulas.vocabulary import PROFITS
from tieout.financials import LineItem
from tieout.program.execute import ProgramError, execute
from tieout.program.language import Call, Constant, Expression, Figure, Row, flatten
from tieout.program.units import unit_of
from tieout.text.measures import Unit

_LOSS = re.compile(r"(?<!\()\b(?:loss|deficit)\b(?!\))", re.I)
_PAID_OUT = re.compile(
    r"\b(?:purchases?|payments?|repayments?|repurchases?|paid|expenditures|additions|acquisitions?"
    r"|costs?|expenses?|allowance|depreciation|amortization|distributions)\b",
    re.I,
)
_EITHER_WAY = re.compile(
    r"\b(?:income|gains?|benefit|proceeds|change|increase|decrease|accrued|prepaid)\b", re.I
)


def is_inverted(line: LineItem, found: Candidates, catalog: Catalog) -> bool:
    """Whether a line prints an outflow with a minus sign, or a loss without one."""
    own, needs = catalog.entries[line], found.needs
    if own and own.key == "income_tax":
        return not any("benefit" in need.words for need in needs) and line.inverted
    if line.table is None and _LOSS.search(line.leaf) and line.first.value > 0:
        return any(need.entry and need.entry.key in PROFITS for need in needs)
    if any(fact.value > 0 for fact in line.facts) or line.first.is_change:
        return False
    asked = [need.entry for need in needs if need.entry]
    if any(entry.outflow for entry in ([own] if own else asked)):
        return True
    if _EITHER_WAY.search(line.leaf):
        return False
    return found.is_spending or (not own and bool(_PAID_OUT.search(line.leaf)))


def measurable(trend: Trend, values: Sequence[Expression], unit: Unit | None) -> Trend | None:
    """A percentage moves by points, whichever way the question puts it."""
    if trend != "growth":
        return trend
    try:
        return "change" if (unit or unit_of(flatten(values[0]))) == "fraction" else trend
    except ProgramError:
        return None


def trend_of(
    trend: Trend, values: Sequence[Expression], periods: Periods, plan: Trended
) -> Expression | None:
    new, old = values[0], values[-1]
    old = old if plan.factor == 1 else Call("multiply", (old, Constant(plan.factor)))
    match trend:
        case "level":
            return new
        case "change" | "rise":
            return Call(
                "greater" if trend == "rise" else "subtract",
                (old, new) if plan.downward else (new, old),
            )
        case "growth":
            return Call("divide", (Call("subtract", (new, old)), _base(new, old)))
        case "multiple":
            return Call("divide", (new, old))
        case "share_of_change":
            return _share_of_change(new, old)
        case "cagr" if periods[0] and periods[-1]:
            years = round((periods[0].end - periods[-1].end).days / 365.25 * 4) / 4
            power = Call("divide", (Constant(1), Constant(years)))
            return Call("subtract", (Call("exp", (Call("divide", (new, old)), power)), Constant(1)))
        case "sum":
            return added(list(values))
        case "average":
            return Call("divide", (added(list(values)), Constant(len(values))))
    facts = [value.fact for value in values if isinstance(value, Figure)]
    if len(facts) < len(values):
        return None
    if all(isinstance(value, Figure) and value.bare for value in values):
        largest = Call(
            "table_min" if trend == "max" else "table_max", (Row(facts[0].label, tuple(facts)),)
        )
        return Call("multiply", (largest, Constant(-1)))
    return Call(f"table_{trend}", (Row(facts[0].label, tuple(facts)),))


def _share_of_change(new: Expression, old: Expression) -> Expression | None:
    """From a part's share of its whole in two periods."""
    match new, old:
        case Call("divide", (part, whole)), Call("divide", (old_part, old_whole)):
            changes = Call("subtract", (part, old_part)), Call("subtract", (whole, old_whole))
            return Call("divide", changes)
    return None


def _base(new: Expression, old: Expression) -> Expression:
    """A swing from a loss to a profit is a rise."""
    try:
        swings = execute(flatten(old)) < 0 < execute(flatten(new))
    except ProgramError:
        return old
    return Figure(old.fact, bare=True) if swings and isinstance(old, Figure) else old
