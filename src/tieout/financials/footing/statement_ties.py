"""What must agree in the primary statements: the balance sheet's sides, and cash."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from tieout.financials.filing_lines import Filing
from tieout.financials.footing.findings import Finding
from tieout.financials.footing.keystroke_slips import slip_evidence
from tieout.financials.line_items import LineItem
from tieout.financials.statement_tables import own_name
from tieout.financials.wording_rules import fitting
from tieout.report.records import Fact
from tieout.text.glossary import Statement
from tieout.text.period import DAY, Period

_OPENING = re.compile(r"\b(?:beginning|start|opening)\b", re.IGNORECASE)
_CLOSING = re.compile(r"\b(?:end|ending|closing)\b", re.IGNORECASE)
_EXCHANGE = re.compile(r"exchange|currenc|translation", re.IGNORECASE)
_OTHER_CASH = re.compile(
    r"restrict|segregated|held.for.sale|discontinued|overdraft|escrow|custod|funds held", re.I
)
_MOST_OTHER_CASH = 12
_CLEAR_SLIP = 1.2


def balance_sheet_sides(filing: Filing, _earlier: Sequence[Filing]) -> Iterator[Finding]:
    # Where the total does not add up, a subtotal without a label may hold its key.
    totals = _worded(filing, "balance", "assets")
    assets = max(totals, key=lambda line: line.first.value, default=None)
    if assets is None:
        return
    if both := _worded(filing, "balance", "liabilities_and_equity"):
        yield from (Finding("balance", a, ((1, b),)) for a, b in assets.shared_with(both[-1]))
        return
    equity = filing.keyed.get("total_equity") or filing.keyed.get("equity")
    if equity and (liabilities := filing.keyed.get("liabilities")):
        # Redeemable shares may stand between the two.
        yield from _if_meant(
            [
                Finding("balance", fact, ((1 if owed.value > 0 else -1, owed), (1, own)))
                for fact, owed in assets.shared_with(liabilities)
                if fact.period and (own := equity.printed(fact.period))
            ]
        )


def cash_against_flows(filing: Filing, _earlier: Sequence[Filing]) -> Iterator[Finding]:
    lines = [x for x in filing.primary if x.statement == "cash_flow" and not x.parts]
    changes = _worded(filing, "cash_flow", "net_cash_flow")
    # Opening cash stands near the end, or else at the very top.
    after = [*lines[lines.index(changes[0]) + 1 :], lines[0]] if changes else lines
    opening = next((x for x in after if x.is_opening or _OPENING.search(x.label)), None)
    if opening is None or not (changes or "cash" in opening.name.lower()):
        return
    rest = lines[max(map(lines.index, (opening, *changes[:1]))) + 1 :]
    closing = next((x for x in rest if _CLOSING.search(x.label)), None)
    if closing is None:
        return
    if changes:
        between = lines[lines.index(changes[0]) + 1 : lines.index(closing)]
        exchange = [line for line in between if _EXCHANGE.search(line.label)]
        rolled = list(_rolled(closing, [changes[0], opening, *exchange]))
        # Other lines in between, such as cash held for sale, may belong in the sum too.
        is_simple = set(between) <= {opening, *exchange}
        yield from (each for each in _if_meant(rolled) if is_simple or not each.differs)
    yield from _if_meant([Finding("cash", a, ((1, b),)) for a, b in _balances(opening, closing)])
    if (cash := filing.keyed.get("cash")) and cash.statement == "balance":
        yield from _against_balance_sheet(closing, cash, filing)


def _worded(filing: Filing, kind: Statement, key: str) -> list[LineItem]:
    lines = (line for line in filing.primary if line.statement == kind and not line.parts)
    return [
        x for x in lines if any(r.key == key for r, _ in fitting(kind, own_name(x.first.label)))
    ]


def _if_meant(findings: Sequence[Finding]) -> Iterator[Finding]:
    """A relation that holds in no period may leave out a line, unless the gap is a slip."""
    holds = sum(not finding.differs for finding in findings)
    for finding in findings:
        if not finding.differs or holds > 1 or slip_evidence(finding) >= _CLEAR_SLIP:
            yield finding


def _rolled(closing: LineItem, lines: Sequence[LineItem]) -> Iterator[Finding]:
    """By column, as an opening balance is dated apart from the rest of its column."""
    for fact in closing.facts:
        place = fact.location
        cells = [
            cell
            for line in lines
            for cell in line.facts
            if (cell.location.table, cell.location.column) == (place.table, place.column)
        ]
        if len(cells) > 1:
            yield Finding("cash", fact, tuple((1, cell) for cell in cells))


def _balances(opening: LineItem, closing: LineItem) -> Iterator[tuple[Fact, Fact]]:
    """Each opening balance, with the closing balance of the period before."""
    for fact in opening.facts:
        if period := fact.period:
            day = Period(None, period.start - DAY) if period.start else period
            yield from ((fact, other) for other in closing.facts if _is_at(other, day))


def _is_at(fact: Fact, day: Period) -> bool:
    return fact.period is not None and fact.period.ends_with(day)


def _against_balance_sheet(closing: LineItem, cash: LineItem, filing: Filing) -> Iterator[Finding]:
    """The cash flow statement's cash may take in restricted cash, and be net of overdrafts."""
    worded = [fact for fact in filing.report.facts if _OTHER_CASH.search(fact.label)]
    others = [f for f in worded if f.value and re.search("cash|overdraft", f.label, re.IGNORECASE)]
    for held in cash.facts:
        day = held.period
        if day is None or not (fact := next((f for f in closing.facts if _is_at(f, day)), None)):
            continue
        near = {f.value: f for f in reversed(others) if _is_at(f, day) and f.value != fact.value}
        parts = list(near.values())[: -_MOST_OTHER_CASH - 1 : -1]
        findings = [
            Finding("cash", fact, ((1, held), *((_sign(part), part) for part in chosen)))
            for count in range(4)
            for chosen in combinations(parts, count)
        ]
        if tied := next((finding for finding in findings if not finding.differs), None):
            yield tied
        elif not (parts or _OTHER_CASH.search(closing.name)):
            yield findings[0]
        elif slip_evidence(best := max(findings[: len(parts) + 1], key=slip_evidence)) > 2:
            yield best


def _sign(fact: Fact) -> int:
    return -1 if "overdraft" in fact.label.lower() and fact.value > 0 else 1
