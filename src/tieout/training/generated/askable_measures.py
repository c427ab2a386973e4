"""Things that have a value for a period: lines, and what is computed from them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

from tieout.financials import Financials, LineItem
from tieout.program.language import Call, Expression, Figure
from tieout.text.measures import Unit
from tieout.training.generated.askable_lines import Line
from tieout.training.generated.quarter_spans import Span

Reader = Callable[[Span], Expression | None]


@dataclass(frozen=True, slots=True, eq=False)
class Measure:
    names: tuple[str, ...]
    unit: Unit | None
    spans: tuple[Span, ...]
    """Those for which the report prints what it takes."""
    at: Reader
    key: str = ""
    """Its entry in the glossary."""
    part: str = ""
    """The segment, product or geography that it belongs to."""
    lines: tuple[Line, ...] = ()
    """Where its figures stand."""
    definition: str = ""
    """Spelled out in the question."""
    is_dated: bool = True
    """False where the name holds the only date that matters, as in "debt due in 2027"."""

    @property
    def is_balance(self) -> bool:
        return not any(span.months for span in self.spans)

    @property
    def is_one_part(self) -> bool:
        """False for a part of a part, such as one drug in one country, which has two totals."""
        line = self.lines[0]
        return any(self.part in text for text in (line.leaf, line.column, line.parent))


def call(operator: str, *operands: Expression | None) -> Expression | None:
    """The operator applied from left to right, if every operand is there."""
    known = [operand for operand in operands if operand is not None]
    if len(known) < len(operands):
        return None
    return reduce(lambda left, right: Call(operator, (left, right)), known)


def reader(financials: Financials, item: LineItem, *, outflow: bool = False) -> Reader:
    """`outflow` takes the size of a line that the glossary does not know for one."""
    calendar = financials.report.calendar

    def at(span: Span) -> Expression | None:
        end = calendar.quarter(span.year, span.quarter).end
        found = financials.amount(item, calendar.ending(end, span.months))
        return _sizes(found) if found and outflow else found

    return at


def _sizes(part: Expression) -> Expression:
    if isinstance(part, Call):
        return Call(part.operator, tuple(map(_sizes, part.operands)))
    return Figure(part.fact, bare=part.fact.value < 0) if isinstance(part, Figure) else part
