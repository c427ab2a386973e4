"""Arithmetic over one subject's values in several periods."""

from collections.abc import Sequence
from functools import reduce

from tieout.answering.planning.timings import Periods
from tieout.program.execute import ProgramError, execute
from tieout.program.language import Call, Constant, Expression, Figure, flatten
from tieout.questions.query import Trend


def trend_of(trend: Trend, values: Sequence[Expression], periods: Periods) -> Expression | None:
    """Values and periods are latest first."""
    new, old = values[0], values[-1]
    match trend:
        case "level":
            return new
        case "change":
            return Call("subtract", (new, old))
        case "growth":
            return Call("divide", (Call("subtract", (new, old)), _base(new, old)))
        case "multiple":
            return Call("divide", (new, old))
        case "share_of_change":
            return _share_of_change(new, old)
        case "cagr":
            return _cagr(new, old, periods)
        case "sum":
            return added(values)
        case "average":
            return Call("divide", (added(values), Constant(len(values))))


def added(parts: Sequence[Expression]) -> Expression:
    return reduce(lambda left, right: Call("add", (left, right)), parts)


def value_of(expression: Expression) -> float:
    """Not a number where there is no result."""
    try:
        return float(execute(flatten(expression)))
    except ProgramError:
        return float("nan")


def _cagr(new: Expression, old: Expression, periods: Periods) -> Expression | None:
    if not periods[0] or not periods[-1]:
        return None
    years = round((periods[0].end - periods[-1].end).days / 365.25 * 4) / 4
    power = Call("divide", (Constant(1), Constant(years)))
    return Call("subtract", (Call("exp", (Call("divide", (new, old)), power)), Constant(1)))


def _share_of_change(new: Expression, old: Expression) -> Expression | None:
    """From a part's share of its whole in two periods."""
    match new, old:
        case Call("divide", (part, whole)), Call("divide", (old_part, old_whole)):
            changes = Call("subtract", (part, old_part)), Call("subtract", (whole, old_whole))
            return Call("divide", changes)
    return None


def _base(new: Expression, old: Expression) -> Expression:
    """A swing from a loss to a profit is a rise."""
    swings = isinstance(old, Figure) and value_of(old) < 0 < value_of(new)
    return Figure(old.fact, bare=True) if swings and isinstance(old, Figure) else old
