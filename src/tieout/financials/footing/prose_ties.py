"""The figures in a report's sentences against the same figures in its tables."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tieout.financials.filing_lines import Filing
from tieout.financials.footing.findings import Finding, is_cell
from tieout.financials.footing.keystroke_slips import slip
from tieout.financials.line_items import LineItem
from tieout.financials.precision import TELLING_DIGITS, last_digit, significant_digits
from tieout.financials.wording_rules import label_of
from tieout.report.records import Fact, last_step
from tieout.text.glossary import keywords

_MOST_ALIKE = 200
_WIDEST_GAP = 0.1


def prose_against_tables(filing: Filing, _earlier: Sequence[Filing]) -> Iterator[Finding]:
    """A sentence may speak of any part of a line, so it differs only if it names a statement's."""
    cells = sorted((f for f in filing.report.facts if is_cell(f)), key=lambda f: abs(f.value))
    sizes = [abs(fact.value) for fact in cells]
    named: dict[frozenset[str], list[LineItem]] = defaultdict(list)
    for line in (line for line in filing.primary if not line.parts):
        named[label_of(line.leaf).core].append(line)
    for line in (line for line in filing.others if line.table is None):
        own = filing.keyed.get(line.measure or "")
        printed = named.get(label_of(line.leaf).core, []) + ([own] if own and not own.parts else [])
        for fact in (fact for fact in line.facts if fact.value and fact.unit):
            size, half = abs(fact.value), last_digit(fact) * 0.5001
            low, high = bisect_left(sizes, size - half), bisect_left(sizes, size + half)
            alike = cells[low : min(high, low + _MOST_ALIKE)]
            if cell := _source(fact, alike):
                yield Finding.of_pair("prose", fact, cell)
            elif line.leaf and not any(_may_be_meant(fact, cell) for cell in alike):
                yield from _contradiction(fact, line, printed)


def _source(fact: Fact, alike: Sequence[Fact]) -> Fact | None:
    """Of the cells that round to the figure, the one that is worded most like it."""
    words = frozenset(keywords(fact.label))
    least = 1 if significant_digits(fact) >= TELLING_DIGITS else max(len(words), 1)
    shared = {
        cell.id: len(words.intersection(keywords(f"{cell.label} {cell.column}")))
        for cell in alike
        if cell.unit == fact.unit and _is_of_its_time(fact, cell)
    }
    fits = (cell for cell in alike if shared.get(cell.id, 0) >= least)
    return max(fits, key=lambda cell: shared[cell.id], default=None)


def _may_be_meant(fact: Fact, cell: Fact) -> bool:
    """A sentence's periods are easily misread, so a cell of any period will do if so worded."""
    is_worded = not set(keywords(fact.label)).isdisjoint(keywords(last_step(cell.label)))
    return is_worded or (cell.period == fact.period and cell.unit == fact.unit)


def _is_of_its_time(fact: Fact, cell: Fact) -> bool:
    return fact.period is None or cell.period is None or fact.period.ends_with(cell.period)


def _contradiction(fact: Fact, line: LineItem, printed: Sequence[LineItem]) -> Iterator[Finding]:
    if fact.is_change or fact.basis != "reported" or fact.period is None:
        return
    for other in printed:
        cell = other.printed(fact.period)
        # The cash flow statement's line for an expense is often only a part of it.
        is_whole = other.statement != "cash_flow" or (other.key or "").endswith("cash_flow")
        if cell is None or cell.unit != fact.unit or not (cell.value and is_whole):
            continue
        finding = Finding.of_pair("prose", fact, cell)
        rest = [pair for pair in line.shared_with(other) if pair[0] is not fact]
        is_vouched = any(not Finding.of_pair("prose", *pair).differs for pair in rest)
        is_near = abs(finding.gap) <= _WIDEST_GAP * abs(cell.value)
        is_slip = significant_digits(fact) >= TELLING_DIGITS and slip(fact, finding.expected)
        # Writers round a figure the wrong way to make a sentence add up.
        if abs(finding.gap) > max(finding.tolerance, last_digit(fact)) and (
            is_vouched or (is_near and is_slip)
        ):
            yield finding
            return
