"""A report's figures for earlier periods against the filings that first printed them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from tieout.financials.counterparts import (
    Pair,
    note_pairs,
    note_tables,
    statement_pairs,
)
from tieout.financials.filing_lines import Filing
from tieout.financials.footing.findings import Finding
from tieout.financials.line_items import LineItem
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
        joined = list(statement_pairs(filing.primary, other.primary))
        kept = {line for _, line in joined}
        dropped = [line for line in other.primary if not (line in kept or line.parts)]
        findings = [_with_merged(each, dropped) for each in _compared(joined, is_split)]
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


def _with_merged(finding: Finding, dropped: Sequence[LineItem]) -> Finding:
    """A line may have taken in another, which the later statement no longer prints."""
    (sign, earlier), period = finding.terms[0], finding.fact.period
    if not (finding.differs and period):
        return finding
    facts = (x.printed(period) for x in dropped if x.table == earlier.location.table)
    sums = (replace(finding, terms=((sign, earlier), (sign, fact))) for fact in facts if fact)
    return next((each for each in sums if each.gap == 0), finding)


def _compared(pairs: Iterable[Pair], is_split: bool) -> Iterator[Finding]:
    """After a stock split, figures in shares are meant to differ."""
    for line, other in pairs:
        if not (line.parts or other.parts or (is_split and is_in_shares(line.first))):
            shared = (pair for pair in line.shared_with(other) if pair[0].value or pair[1].value)
            yield from (Finding.of_pair("comparative", *pair) for pair in shared)
