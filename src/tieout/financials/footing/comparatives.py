"""A report's figures for earlier periods against the filings that first printed them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from tieout.financials.counterparts import (
    Pair,
    note_pairs,
    note_tables,
    statement_pairs,
)
from tieout.financials.filing_lines import Filing
from tieout.financials.footing.findings import Finding
from tieout.financials.splits import is_in_shares, split_factors

_LEAST_AGREEMENT = 0.5


def comparatives(filing: Filing, earlier: Sequence[Filing]) -> Iterator[Finding]:
    """Each figure is set against the latest of the earlier filings that prints it."""
    if not earlier:
        return
    notes = note_tables(filing.others, filing.report.tables)
    seen: set[str] = set()
    for other in reversed(earlier):
        is_split = split_factors([other, filing])[0] != 1
        findings = list(_compared(statement_pairs(filing.primary, other.primary), is_split))
        tables: dict[object, list[Finding]] = defaultdict(list)
        pairs = note_pairs(notes, note_tables(other.others, other.report.tables))
        for finding in _compared(pairs, is_split):
            tables[tuple(fact.location.table for fact in finding.figures)].append(finding)
        # Notes that mostly differ are on different things, or were recast as a whole.
        for own in tables.values():
            if sum(not each.differs for each in own) >= _LEAST_AGREEMENT * len(own):
                findings += own
        for finding in findings:
            if finding.fact.id not in seen:
                seen.add(finding.fact.id)
                yield finding


def _compared(pairs: Iterable[Pair], is_split: bool) -> Iterator[Finding]:
    """After a stock split, figures in shares are meant to differ."""
    for line, other in pairs:
        if not (line.parts or other.parts or (is_split and is_in_shares(line.first))):
            shared = (pair for pair in line.shared_with(other) if pair[0].value or pair[1].value)
            yield from (Finding.of_pair("comparative", *pair) for pair in shared)
