"""One figure's printings against each other: the same line, period and scope in two tables."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain

from tieout.financials.filing_lines import Filing
from tieout.financials.footing.findings import Finding, is_cell
from tieout.financials.footing.keystroke_slips import slip_evidence
from tieout.financials.line_items import LineItem
from tieout.financials.precision import print_the_same, significant_digits
from tieout.financials.statement_tables import own_name
from tieout.financials.wording_rules import label_of
from tieout.text.glossary import keywords

_MOST_COMPARED = 40
_SLIP_BESIDE_A_TIE = 1.4
_SLIP_ALONE = 2.6
_FEW_DIGITS = 3


def repeated_figures(filing: Filing, _earlier: Sequence[Filing]) -> Iterator[Finding]:
    """Like wording does not show like scope, so two lines are one only if their figures say so."""
    named: dict[Hashable, list[LineItem]] = defaultdict(list)
    lines = filter(_is_comparable, filing.lines)
    sizes = {line: {abs(fact.value) for fact in line.facts} - {0} for line in lines}
    for line, own in sizes.items():
        words = label_of(own_name(line.name_in_row)).core
        alike = named[words, line.first.unit, line.first.basis, line.is_parent_only]
        namesakes = (
            each
            for each in alike[:_MOST_COMPARED]
            if words and each.table != line.table and (each.statement or own & sizes[each])
        )
        yield from _against_own(line, chain(namesakes, filter(None, [line.repeats])))
        alike.append(line)


def _against_own(line: LineItem, others: Iterable[LineItem]) -> list[Finding]:
    """A line that agrees with one of its namesakes is a printing of that one."""
    differing: list[Finding] = []
    for found in filter(None, (_compared(line, other) for other in others)):
        if not any(each.differs for each in found):
            return found
        differing = differing or found
    return differing


def _is_comparable(line: LineItem) -> bool:
    return not line.parts and is_cell(line.first) and not line.first.is_change


def _compared(line: LineItem, other: LineItem) -> list[Finding]:
    pairs = [(own, theirs) for own, theirs in line.shared_with(other) if own.value and theirs.value]
    findings = [Finding.of_pair("printing", *pair) for pair in pairs]
    apart = [finding for finding in findings if finding.differs]
    is_one_line = print_the_same([p for p, f in zip(pairs, findings, strict=True) if not f.differs])
    if len(apart) != 1:
        return findings if is_one_line and not apart else []
    has_one_scope = keywords(line.column) == keywords(other.column)
    is_the_companys = other.statement and not (line.parents or line.segment) and len(findings) == 1
    if not has_one_scope or not (is_one_line or is_the_companys):
        return []
    is_telling = all(significant_digits(fact) >= _FEW_DIGITS for fact in apart[0].figures)
    least = _SLIP_BESIDE_A_TIE if is_one_line else _SLIP_ALONE
    return findings if is_telling and slip_evidence(apart[0]) >= least else []
