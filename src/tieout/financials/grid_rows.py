"""A grid's rows, and filling one with a line's value in each period."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tieout.financials.accounts import Financials
from tieout.financials.glossary_formulas import worked_out
from tieout.financials.history import Combined
from tieout.financials.line_items import LineItem
from tieout.financials.wording_rules import standard_label
from tieout.program.execute import execute
from tieout.program.formula import formula
from tieout.program.language import Expression, Figure, Program, flatten
from tieout.report.records import Fact
from tieout.text.measures import Unit
from tieout.text.period import Period


@dataclass(frozen=True, slots=True)
class Value:
    period: Period
    """Its column's, except that opening and closing cash keep their dates."""
    value: float
    expression: Expression
    program: Program
    was: Fact | None = None
    """What an earlier filing printed, where it has been restated."""
    is_folded: bool = False
    """Whether the filing that the rest of its column is from no longer prints this line."""

    @property
    def is_printed(self) -> bool:
        return isinstance(self.expression, Figure)

    def to_dict(self) -> dict[str, Any]:
        return {
            "period": self.period.to_dict(),
            "value": self.value,
            "formula": formula(self.program),
            "operands": [fact.to_dict() for fact in self.program.facts],
            **({"restated_from": self.was.to_dict()} if self.was else {}),
            **({"folded": True} if self.is_folded else {}),
        }


@dataclass(frozen=True, slots=True, eq=False)
class GridRow:
    """A heading has no values."""

    label: str
    depth: int
    key: str | None = None
    values: dict[Period, Value] = field(default_factory=dict)
    """By the period of the column."""
    line: LineItem | None = None
    unit: Unit | None = None
    is_total: bool = False

    def to_dict(self) -> dict[str, Any]:
        values = {each.period: each.to_dict() for each in self.values.values()}
        about = {"label": self.label, "key": self.key, "depth": self.depth, "unit": self.unit}
        return about | {"values": list(values.values())}


class RowMaker:
    def __init__(self, financials: Financials, periods: Sequence[Period]) -> None:
        self.financials, self.periods = financials, periods
        report = financials.report
        restated = report.restated if isinstance(report, Combined) else ()
        self._earlier = {each.later.id: each.earlier for each in restated}

    def printed(self, line: LineItem, label: str, depth: int) -> GridRow:
        """With the signs that the report prints."""
        amounts = {p: self.financials.amount(line, p, as_printed=True) for p in self.periods}
        unit = line.first.unit or "money"
        is_total = not line.segment and (bool(line.terms) or label.lower().startswith("total"))
        return GridRow(label, depth, line.key, self._values(amounts), line, unit, is_total)

    def standard(self, key: str) -> GridRow:
        """A glossary entry, by its formula if it has no line."""
        entry, line = self.financials.glossary.entries[key], self.financials.item(key)
        values = self._values({p: worked_out(self.financials, key, p) for p in self.periods})
        is_total = bool(line.terms) if line else True
        return GridRow(standard_label(entry), 0, key, values, None, entry.unit or "money", is_total)

    def _values(self, amounts: dict[Period, Expression | None]) -> dict[Period, Value]:
        values = {}
        for column, amount in amounts.items():
            program = flatten(amount) if amount else None
            if amount and program and not any(fact.doubt for fact in program.facts):
                first, *others = program.facts
                is_balance = first.period and first.period.start is None
                period = first.period if first.period and is_balance else column
                was = None if others else self._earlier.get(first.id)
                value = float(f"{execute(program):.15g}")
                values[column] = Value(period, value, amount, program, was)
        return values
