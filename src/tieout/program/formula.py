"""Programs as arithmetic that a person, Python or a spreadsheet can redo."""

from collections.abc import Callable

from tieout.program.language import Constant, Expression, Figure, Program, Row, nest
from tieout.program.syntax import decimal_text
from tieout.report.records import Fact

_COMPARISON, _SUM, _PRODUCT, _POWER, _ATOM = range(5)
_INFIX = {
    "greater": (">", _COMPARISON),
    "add": ("+", _SUM),
    "subtract": ("-", _SUM),
    "multiply": ("*", _PRODUCT),
    "divide": ("/", _PRODUCT),
    "exp": ("**", _POWER),
}
_SUFFIXES = {1e3: "e3", 1e6: "e6", 1e9: "e9", 1e12: "e12"}


def in_full(fact: Fact) -> str:
    """A Python literal for the full value that keeps the printed digits: 391035e6."""
    if fact.scale in _SUFFIXES:
        return decimal_text(fact.number) + _SUFFIXES[fact.scale]
    return decimal_text(fact.value)


def formula(program: Program, spell: Callable[[Fact], str] = in_full) -> str:
    """Python arithmetic for the program, with each fact written by `spell`."""

    def number(text: str) -> tuple[str, int]:
        return (f"({text})" if text.startswith("-") else text), _ATOM

    def within(part: Expression, binding: int) -> str:
        text, own = render(part)
        return text if own >= binding else f"({text})"

    def render(part: Expression) -> tuple[str, int]:
        if isinstance(part, Constant):
            return number(decimal_text(part.value))
        if isinstance(part, Figure):
            unsigned = part.bare and part.fact.value < 0
            return number(f"abs({spell(part.fact)})" if unsigned else spell(part.fact))
        if isinstance(part, Row):
            return " + ".join(within(Figure(fact), _ATOM) for fact in part.facts), _SUM
        first = part.operands[0]
        if isinstance(first, Row):
            if part.operator == "table_sum" or len(first.facts) == 1:
                return render(first)
            if part.operator == "table_average":
                return f"{within(first, _ATOM)} / {len(first.facts)}", _PRODUCT
            cells = ", ".join(spell(fact) for fact in first.facts)
            return f"{part.operator.removeprefix('table_')}({cells})", _ATOM
        sign, binding = _INFIX[part.operator]
        left = within(first, binding + (part.operator == "exp"))
        return f"{left} {sign} {within(part.operands[1], binding + 1)}", binding

    return render(nest(program))[0]
