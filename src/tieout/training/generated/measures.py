"""Things that have a value for a period: lines, and what is computed from them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

from tieout.program.language import Call, Expression, Figure
from tieout.report.records import Fact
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


def reader(facts: Mapping[Span, Fact], *, outflow: bool, additive: bool) -> Reader:
    """Reads a line. A span that is not printed is derived from those that are, if it can be."""

    def printed(span: Span) -> Expression | None:
        fact = facts.get(span) or facts.get(span.lasting(0))
        return Figure(fact, bare=outflow and fact.value < 0) if fact else None

    def at(span: Span) -> Expression | None:
        found = printed(span)
        if found is None and additive and span.months:
            found = next(filter(None, _derivations(span, printed)), None)
        return found

    return at


def _derivations(span: Span, printed: Reader) -> Sequence[Expression | None]:
    quarters = span.months // 3
    ways = []
    for more in range(1, 5 - quarters):
        longer = span.months + 3 * more
        before, after = Span(span.end - quarters, 3 * more), Span(span.end + more, 3 * more)
        ways.append(call("subtract", printed(span.lasting(longer)), printed(before)))
        ways.append(call("subtract", printed(after.lasting(longer)), printed(after)))
    if quarters > 1:
        ways.append(call("add", *(printed(Span(span.end - n, 3)) for n in range(quarters))))
    if span.kind == "trailing":
        so_far = span.lasting(3 * span.quarter)
        year_and_more = call("add", printed(span.back(span.quarter)), printed(so_far))
        ways.append(call("subtract", year_and_more, printed(so_far.back(4))))
    return ways
