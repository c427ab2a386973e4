"""One filing's line items: its statements first, and then its notes and prose."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tieout.financials.breakdowns import Breakdown, find_breakdowns
from tieout.financials.gathering import gather, unprinted_totals
from tieout.financials.line_items import LineItem
from tieout.financials.line_keys import assign_keys
from tieout.financials.measurer import Measurer
from tieout.financials.precision import print_the_same
from tieout.financials.statement_lines import statement_lines
from tieout.financials.statement_outline import DEBT_KINDS
from tieout.financials.statement_tables import is_parent_only, primary_statements
from tieout.financials.wording_rules import label_of
from tieout.report.records import Report
from tieout.text.glossary import Glossary

_LIABILITIES = ("liabilities", "current_liabilities", "noncurrent_liabilities")
_PROFITS = ("net_income", "consolidated_net_income", "pretax_income", "operating_income")


@dataclass(frozen=True, slots=True, eq=False)
class Filing:
    report: Report
    primary: list[LineItem]
    others: list[LineItem]
    breakdowns: list[Breakdown]
    keyed: dict[str, LineItem]

    @classmethod
    def of(cls, report: Report, glossary: Glossary) -> "Filing":
        measurer = Measurer(glossary)
        primary = _primary_lines(report, measurer)
        others = _other_lines(report, primary, measurer)
        breakdowns = find_breakdowns(primary + others, report, measurer)
        return cls(report, primary, others, breakdowns, {x.key: x for x in primary if x.key})

    @property
    def lines(self) -> list[LineItem]:
        return self.primary + self.others


def _primary_lines(report: Report, measurer: Measurer) -> list[LineItem]:
    """The lines of the primary statements, each statement followed by its unprinted totals."""
    found: list[LineItem] = []
    for kind, sheets in primary_statements(report).items():
        lines = statement_lines(kind, sheets)
        lines += unprinted_totals(lines)
        lines += assign_keys(kind, lines, measurer)
        found += lines
    keyed: set[str] = set()
    for line in found:
        line.key = None if line.key in keyed else line.key
        keyed.add(line.key or "")
        line.measure = line.measure or measurer.measure(line)
        line.inverted = _is_inverted(line, found, measurer)
    return found


def _other_lines(report: Report, primary: Sequence[LineItem], measurer: Measurer) -> list[LineItem]:
    taken = {fact.id for line in primary for fact in line.facts}
    lines = gather((fact for fact in report.facts if fact.id not in taken), report)
    lines += unprinted_totals(lines)
    tables = {line.table for line in lines}
    parent_only = {at for at in tables if at is not None and is_parent_only(report.tables[at])}
    by_figure: dict[object, list[LineItem]] = defaultdict(list)
    for line in (line for line in primary if not line.parts):
        for fact in line.facts:
            by_figure[abs(fact.value), fact.period].append(line)
    for line in lines:
        line.measure = measurer.measure(line)
        line.inverted = _is_inverted(line, (), measurer)
        line.is_parent_only = line.table in parent_only or any(
            member.endswith(":ParentCompanyMember") for member in line.first.members
        )
        if not (line.parts or line.is_parent_only or line.first.is_change):
            alike = (o for f in line.facts for o in by_figure.get((abs(f.value), f.period), ()))
            line.repeats = _repeated(line, list(dict.fromkeys(alike)))
    return lines


def _repeated(line: LineItem, alike: Sequence[LineItem]) -> LineItem | None:
    """Of the statements' lines with the same figures, the one that is worded most like it."""
    words = label_of(line.leaf).core

    def likeness(other: LineItem) -> tuple[bool, bool, int]:
        is_same = line.measure is not None and other.measure == line.measure
        return is_same, other.key is not None, len(words & label_of(other.leaf).core)

    same = [other for other in alike if print_the_same(line.shared_with(other))]
    return max(same, key=likeness, default=None)


def _is_owed(line: LineItem, statements: Sequence[LineItem]) -> bool:
    """Whether it is among liabilities that are printed in brackets, as British ones are."""
    totals = [x for x in statements if x.key in _LIABILITIES and x.first.value < 0]
    return bool(totals) and (
        line in totals
        or line.measure in DEBT_KINDS
        or any(term.line is line for total in totals for term in total.terms)
    )


def _is_after_tax(total: LineItem) -> bool:
    return bool(total.terms) and total.terms[0].line.key == "pretax_income"


def _is_inverted(line: LineItem, statements: Sequence[LineItem], measurer: Measurer) -> bool:
    """A cost that is added on the way to a profit is printed with its sign turned."""
    if line.statement == "balance" and _is_owed(line, statements):
        return line.first.value < 0
    key = next((x.key for x in statements if x.key and line in x.parts), line.measure)
    entry = measurer.glossary.entries.get(key or "")
    if entry is None or not (entry.outflow or entry.key == "income_tax"):
        return False
    profits = _PROFITS[:2] if entry.key == "income_tax" else _PROFITS
    # Tax may go first into a subtotal, such as income from continuing operations.
    totals = [total for total in statements if total.key in profits or _is_after_tax(total)]
    totals += [term.line for total in totals for term in total.terms[:1] if not term.line.key]
    for total in totals:
        for term in (term for term in total.terms if term.line is line):
            return term.sign > 0
    return entry.outflow and sum(fact.value for fact in line.facts) < 0
