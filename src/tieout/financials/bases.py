"""Keeping a calculation on one basis, across the splits and recasts of several filings."""

from collections.abc import Sequence
from itertools import combinations

from tieout.financials.filing_lines import Filing
from tieout.financials.line_items import LineItem
from tieout.financials.precision import last_digit
from tieout.financials.splits import is_in_shares, split_factors
from tieout.program.language import Call, Constant, Expression, Figure
from tieout.report.records import Fact
from tieout.text.glossary import keywords

_MATERIAL = 0.02
_UNMOVED_BY_DISPOSALS = ("net_income", "consolidated_net_income", "eps", "basic_eps")
_MOVED_BY_DISPOSALS = ("inventory", "receivables", "goodwill", "ppe", "intangibles", "payables")


class Bases:
    """The filings are given oldest first, and are known by the file that a fact names."""

    def __init__(self, filings: Sequence[Filing] = ()) -> None:
        self._filings = filings
        self._order: dict[str | None, int] = {f.report.name: at for at, f in enumerate(filings)}
        self._splits = split_factors(filings)

    @property
    def filings(self) -> Sequence[Filing]:
        return self._filings

    def split_since(self, fact: Fact) -> float:
        """For a figure in shares or per share, how many shares each has since become."""
        factor = self._splits[self._place(fact)]
        return factor if factor != 1 and is_in_shares(fact) else 1.0

    def in_todays_shares(self, part: Expression) -> Expression:
        """With each figure from before a split adjusted for it, unless it already is."""
        if isinstance(part, Figure) and (factor := self.split_since(part.fact)) != 1:
            divides = (part.fact.unit == "per_share") == (factor > 1)
            size = Constant(round(max(factor, 1 / factor), 9))
            return Call("divide" if divides else "multiply", (part, size))
        if not isinstance(part, Call):
            return part
        first = part.operands[0]
        if isinstance(first, Figure) and self.in_todays_shares(first) == part:
            return part
        return Call(part.operator, tuple(map(self.in_todays_shares, part.operands)))

    def recast(self, line: LineItem, facts: Sequence[Fact]) -> str | None:
        """Why these facts of a line cannot be computed with each other, if they cannot."""
        first, last = min(map(self._place, facts)), max(map(self._place, facts))
        if first == last:
            return None
        editions = {self._place(edition.first): edition for edition in line.editions}
        is_restated = self._is_restated(editions, first, last)
        if not (is_restated or self._follows_a_disposal(line, editions, first, last)):
            return None
        earlier, later = (self._filings[at].report.name for at in (first, last))
        return (
            f'"{line.label}" is on different bases in {earlier} and {later}, as earlier periods '
            "were restated or recast. Give a filing that prints these periods on one basis."
        )

    def _place(self, fact: Fact) -> int:
        return self._order.get(fact.location.file, 0)

    def _is_restated(self, editions: dict[int, LineItem], first: int, last: int) -> bool:
        """A filing between two that differ is on the old basis, unless it has restated too."""
        changes = [
            (one, two, change)
            for one, two in combinations(sorted(editions), 2)
            if (change := self._change(editions[one], editions[two]))
        ]
        has_moved = any(two == first for _, two, _ in changes)
        return any(
            first < two <= last and (one >= first or (change > _MATERIAL and not has_moved))
            for one, two, change in changes
        )

    def _change(self, old: LineItem, new: LineItem) -> float:
        """In the oldest period that both print. If that one stands, so do those before it."""
        shared = [] if old.parts or new.parts else old.shared_with(new)
        pairs = {pair[0].period.end: pair for pair in shared if pair[0].period}
        if not pairs:
            return 0.0
        sizes, digits = zip(*map(self._size_and_digit, pairs[min(pairs)]), strict=True)
        gap = max(sizes) - min(sizes)
        return float(gap / max(sizes)) if gap > 1.001 * max(digits) else 0.0

    def _size_and_digit(self, fact: Fact) -> tuple[float, float]:
        factor = self.split_since(fact) ** (-1 if fact.unit == "per_share" else 1)
        return abs(fact.value) * factor, last_digit(fact) * factor

    def _follows_a_disposal(
        self, line: LineItem, editions: dict[int, LineItem], first: int, last: int
    ) -> bool:
        """Two filings with none of a line's periods in common may show that a business was sold."""
        earlier, later = self._filings[first], self._filings[last]
        is_flow = line.first.period is not None and line.first.period.start is not None
        if not is_flow or line.key in _UNMOVED_BY_DISPOSALS or not _has_discontinued(later):
            return False
        newer = (edition for at, edition in editions.items() if at > first)
        if first in editions and any(map(editions[first].shared_with, newer)):
            return False
        balances = [(earlier.keyed.get(key), later.keyed.get(key)) for key in _MOVED_BY_DISPOSALS]
        moved = sum(self._change(old, new) > _MATERIAL for old, new in balances if old and new)
        return moved > 1 or not _has_discontinued(earlier)


def _has_discontinued(filing: Filing) -> bool:
    lines = (line for line in filing.primary if line.statement == "income")
    sold = (line for line in lines if "discontinu" in keywords(line.leaf))
    return any(fact.value for line in sold for fact in line.facts)
