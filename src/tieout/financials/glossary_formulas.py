"""A glossary entry for the whole company: its line, or its formula over the statements' lines."""

import ast

from tieout.financials.accounts import Financials, MixedBases
from tieout.program.execute import ProgramError, execute
from tieout.program.language import INFIX_OPERATORS, Call, Constant, Expression, flatten
from tieout.text.period import DAY, Period

_DAYS_IN_A_YEAR = 365


def worked_out(
    financials: Financials, key: str, period: Period, using: tuple[str, ...] = ()
) -> Expression | None:
    """`using` are the entries being worked out, which may not be their own ingredients."""
    if line := financials.item(key):
        return financials.amount(line, period)
    for formula in () if key in using else financials.glossary.entries[key].formulas:
        tree = ast.parse(formula, mode="eval").body
        if (found := _part(financials, tree, period, (*using, key))) and _holds(financials, found):
            return found
    return None


def growth(financials: Financials, key: str, period: Period) -> Expression | None:
    """On a year earlier. There is none from a loss."""
    earlier = financials.report.calendar.shifted(period, -12)
    now, before = (worked_out(financials, key, each) for each in (period, earlier))
    if not (now and before) or execute(flatten(before)) <= 0:
        return None
    found = Call("subtract", (Call("divide", (now, before)), Constant(1)))
    return found if _holds(financials, found) else None


def _holds(financials: Financials, expression: Expression) -> bool:
    try:
        execute(financials.on_one_basis(flatten(expression)))
    except (MixedBases, ProgramError):
        return False
    return True


def _part(
    financials: Financials, node: ast.expr, period: Period, using: tuple[str, ...]
) -> Expression | None:
    def inner(part: ast.expr, when: Period = period) -> Expression | None:
        return _part(financials, part, when, using)

    match node:
        case ast.Constant(value=int() | float() as value):
            return Constant(value)
        case ast.Name(id="days"):
            return Constant(_DAYS_IN_A_YEAR if period.months == 12 else period.days)
        case ast.Name(id=key):
            return worked_out(financials, key, period, using)
        case ast.Call(func=ast.Name(id="optional"), args=[part]):
            return inner(part)
        case ast.Call(func=ast.Name(id="prior"), args=[part]):
            return inner(part, financials.report.calendar.shifted(period, -12))
        case ast.Call(args=[part]) if period.start:
            opening, closing = inner(part, Period(None, period.start - DAY)), inner(part)
            both = opening and closing and Call("add", (opening, closing))
            return both and Call("divide", (both, Constant(2)))
        case ast.BinOp(left=left, op=operator, right=right):
            one, two = inner(left), inner(right)
            if one and two:
                return Call(INFIX_OPERATORS[type(operator)], (one, two))
            if one and _is_optional(right):
                return one
            return two if _is_optional(left) and isinstance(operator, ast.Add) else None
    return None


def _is_optional(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_optional(node.left) and _is_optional(node.right)
    return isinstance(node, ast.Call) and ast.unparse(node.func) == "optional"
