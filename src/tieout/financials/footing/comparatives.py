"""A report's figures for earlier periods against the filings that first printed them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from tieout.financials.counterparts import (
    Pair,
    note_pairs,
    note_tables,
    plain_words,
    statement_pairs,
)
from tieout.financials.filing_lines import Filing
from tieout.financials.footing.findings import Finding
from tieout.financials.precision import print_the_same

_LEAST_AGREEMENT = 0.5


def comparatives(filing: Filing, earlier: Sequence[Filing]) -> Iterator[Finding]:
    """Each figure is set against the latest of the earlier filings that prints it."""
    if not earlier:
        return
    notes = note_tables(filing.others, filing.report.tables)
    seen: set[str] = set()
    for other in reversed(earlier):
        findings = list(_compared(statement_pairs(filing.primary, other.primary)))
        tables: dict[object, list[Finding]] = defaultdict(list)
        pairs = note_pairs(notes, note_tables(other.others, other.report.tables))
        for finding in _compared(filter(_are_one_line, pairs)):
            tables[tuple(fact.location.table for fact in finding.figures)].append(finding)
        # Notes that mostly differ are on different things, or were recast as a whole.
        for own in tables.values():
            if sum(not each.differs for each in own) >= _LEAST_AGREEMENT * len(own):
                findings += own
        for finding in findings:
            if finding.fact.id not in seen:
                seen.add(finding.fact.id)
                yield finding


def _are_one_line(pair: Pair) -> bool:
    """A row may have a namesake under another heading."""
    line, other = pair
    is_placed_alike = plain_words(line.parents) == plain_words(other.parents)
    return is_placed_alike or print_the_same(line.shared_with(other))


def _compared(pairs: Iterable[Pair]) -> Iterator[Finding]:
    for line, other in pairs:
        if not (line.parts or other.parts):
            shared = (pair for pair in line.shared_with(other) if pair[0].value or pair[1].value)
            yield from (Finding.of_pair("comparative", *pair) for pair in shared)
