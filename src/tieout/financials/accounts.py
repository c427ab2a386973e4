"""A company's line items, and what each amounts to in any period that its reports can give."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tieout.errors import InputError
from tieout.financials.amounts import derivation, figure, printed_for, signed_sum
from tieout.financials.bases import Bases
from tieout.financials.breakdowns import Breakdown
from tieout.financials.filing_lines import Filing
from tieout.financials.history import Combined
from tieout.financials.line_items import LineItem, Term
from tieout.financials.part_names import plain_name
from tieout.financials.precision import TELLING_DIGITS, same_size, significant_digits
from tieout.financials.statement_lines import link_totals
from tieout.financials.wording_rules import KINDS, label_of
from tieout.program.execute import execute
from tieout.program.language import Expression, Program, flatten, nest
from tieout.report.records import Fact, Report
from tieout.text.glossary import Glossary, Statement
from tieout.text.period import DAY, Period

if TYPE_CHECKING:
    from tieout.financials.statement_grids import By, Grid


class MixedBases(ValueError):
    """A calculation would set restated figures against ones that were not. Says which."""


class Financials:
    def __init__(self, report: Report, glossary: Glossary) -> None:
        self.report, self.glossary = report, glossary
        found = report if isinstance(report, Combined) else Filing.of(report, glossary)
        self.items: Sequence[LineItem] = found.lines
        """Every line: the statements' first, then those of the notes and the prose."""
        self.breakdowns: Sequence[Breakdown] = found.breakdowns
        self.bases = report.bases if isinstance(report, Combined) else Bases()
        self._keyed = {line.key: line for line in self.items if line.key}
        self._linked: set[int] = set()

    @cached_property
    def statements(self) -> dict[Statement, list[LineItem]]:
        """The printed lines of each primary statement that the reports have, in their order."""
        printed = [line for line in self.items if line.statement and not line.parts]
        found = {kind: [line for line in printed if line.statement == kind] for kind in KINDS}
        return {kind: lines for kind, lines in found.items() if lines}

    def item(self, key: str, segment: str | None = None) -> LineItem | None:
        """The company's line for a glossary key, or that of the part with the given name.

        The company's comes from the primary statements. Only where its statement is missing may
        it be any line so worded, if all such lines agree.
        """
        if segment is not None:
            name = plain_name(segment)
            return _agreed([x for x in self.measuring(key) if plain_name(x.segment) == name])
        kind = self.glossary.entries[key].statement
        if key in self._keyed or kind is None or kind in self.statements:
            return self._keyed.get(key)
        own = (x for x in self.measuring(key) if not (x.segment or x.column or x.first.members))
        return _agreed([line for line in own if line.table is not None])

    def measuring(self, key: str) -> list[LineItem]:
        """The reported lines that measure an item, for the company or any part of it."""
        return self._measuring.get(key, [])

    def line_of(self, fact: Fact) -> LineItem | None:
        return self._lines.get(fact.id)

    def printings(self, fact: Fact) -> list[Fact]:
        """The fact, and then the others that print the same figure."""
        is_telling = significant_digits(fact) >= TELLING_DIGITS
        alike = self._figures.get((abs(fact.value), fact.period), []) if is_telling else []
        return [fact, *(each for each in alike if each.id != fact.id)]

    def totals_of(self, line: LineItem) -> Iterator[LineItem]:
        """The lines that a line adds up to: down its column, nearest first, and then across."""
        beside = self._tables.get(line.table, []) if line.table is not None else []
        if beside and not line.statement:
            self._link(line.table or 0)
        lines = self.statements[line.statement] if line.statement else beside
        totals = {term.line: total for total in lines for term in total.terms}
        seen = [line]
        while (total := totals.get(seen[-1])) and total not in seen:
            seen.append(total)
        seen += [b.whole for b in self.breakdowns if b.whole and line in b.parts]
        return iter(list(dict.fromkeys(seen))[1:])

    def amount(
        self, line: LineItem, period: Period | None = None, *, as_printed: bool = False
    ) -> Expression | None:
        """The line in a period, or in its latest: printed, or derived, and in today's shares.

        Costs and outflows are positive, unless `as_printed`. None where the reports cannot give it.
        """
        try:
            return self.checked_amount(line, period, as_printed=as_printed)
        except MixedBases:
            return None

    def checked_amount(
        self, line: LineItem, period: Period | None = None, *, as_printed: bool = False
    ) -> Expression | None:
        """As `amount`, but raises `MixedBases` where only a recast stands in the way."""
        period = period or max(
            filter(None, (f.period for f in line.facts)), key=_reach, default=None
        )
        if line.parts:
            return self._sum_of_parts(line, period, as_printed)
        terms = self._terms(line, period)
        if not terms:
            return None
        if reason := self.bases.recast(line, [fact for _, fact in terms]):
            raise MixedBases(reason)
        signed = [(sign, self._figure(line, fact, as_printed)) for sign, fact in terms]
        amount = self.bases.in_todays_shares(signed_sum(signed))
        is_of_two_files = len({fact.location.file for _, fact in terms}) > 1
        if is_of_two_files and line.measure == "revenue" and execute(flatten(amount)) < 0:
            raise MixedBases(f'"{line.label}" would be negative, so the filings\' bases differ.')
        return amount

    def grids(self, *, by: "By | None" = None, standard: bool = False) -> list["Grid"]:
        """The three statements and the segment tables, with a column for each period.

        `by` keeps only years or only quarters, derived where need be. `standard` gives the same
        lines for every company, with costs and outflows positive.
        """
        from tieout.financials.statement_grids import statement_grids

        return statement_grids(self, by, standard)

    def to_dict(self, *, by: "By | None" = None, standard: bool = False) -> dict[str, Any]:
        """Without `by`, every period that is printed or can be derived."""
        grids = self.grids(by=by or "all", standard=standard)
        about = {"company": self.report.company, "period": self.report.period_name}
        return about | {"statements": [grid.to_dict() for grid in grids]}

    def grid(self, kind: str, *, by: "By | None" = None, standard: bool = False) -> "Grid":
        """One of the grids: "income", "balance", "cash_flow" or "segments"."""
        grids = {grid.kind: grid for grid in self.grids(by=by, standard=standard)}
        if kind not in grids:
            raise InputError(f"{self.report.name} has no {kind!r}. Use one of {', '.join(grids)}.")
        return grids[kind]

    def on_one_basis(self, program: Program) -> Program:
        """The program in today's shares. Raises `MixedBases` if it reaches across a recast."""
        if not isinstance(self.report, Combined):
            return program
        facts: dict[LineItem, list[Fact]] = defaultdict(list)
        for fact in program.facts:
            if line := self.line_of(fact):
                facts[line.repeats or line].append(fact)
        for line, own in facts.items():
            if reason := self.bases.recast(line, own):
                raise MixedBases(reason)
        return flatten(self.bases.in_todays_shares(nest(program)))

    def _terms(self, line: LineItem, period: Period | None) -> list[tuple[int, Fact]]:
        # A sentence that names no period speaks of the report's own.
        is_undated = line.table is None and not any(fact.period for fact in line.facts)
        now = self.report.period
        if period is None or (is_undated and now and now.matches(period)):
            return [(1, line.first)]
        lines = [line, *self._reprints.get(line, ())]
        if fact := next(filter(None, (printed_for(each, period) for each in lines)), None):
            return [(1, fact)]
        if line.is_opening and line.statement and period.start:
            # A quarter opens with the cash that the one before closed with.
            sums = (x for x in self.statements[line.statement] if Term(1, line) in x.terms)
            closing = (x for x in sums if all(term.sign > 0 for term in x.terms))
            facts = (each.printed(Period(None, period.start - DAY)) for each in closing)
            return [(1, fact) for fact in facts if fact][:1]
        return derivation(line, line.facts, period, self.report.calendar)

    def _figure(self, line: LineItem, fact: Fact, as_printed: bool) -> Expression:
        """Filings and tables differ in the sign that they print on a cost."""
        own = self.line_of(fact) or line
        file = fact.location.file
        own = next((each for each in own.editions if each.first.location.file == file), own)
        inverted = own.inverted
        if own.repeats and self.line_of(own.repeats.first) is line:
            is_turned = sum(a.value * b.value for a, b in own.shared_with(own.repeats)) < 0
            inverted = own.repeats.inverted != is_turned
        return figure(fact, inverted=inverted != (as_printed and line.inverted))

    def _sum_of_parts(
        self, line: LineItem, period: Period | None, as_printed: bool
    ) -> Expression | None:
        """One filing's parts at a time, as the next may have split or merged them."""
        for edition in line.editions or (line,):
            if period and not edition.parts and (fact := printed_for(edition, period)):
                return self._figure(line, fact, as_printed)
            parts = [x for x in edition.parts if period is None or printed_for(x, period)]
            # A statement leaves a nil blank.
            if parts and (line.statement or len(parts) == len(edition.parts)):
                amounts = (self.checked_amount(x, period, as_printed=as_printed) for x in parts)
                return signed_sum((1, amount) for amount in amounts if amount)
        derived = [self.checked_amount(x, period, as_printed=as_printed) for x in line.parts]
        return signed_sum((1, each) for each in derived if each) if all(derived) else None

    def _link(self, table: int) -> None:
        """A note's totals are found when first asked for, as few ever are."""
        if table in self._linked:
            return
        self._linked.add(table)
        columns: dict[str, list[LineItem]] = defaultdict(list)
        for line in (line for line in self._tables[table] if not line.first.is_change):
            columns[line.column].append(line)
        for lines in columns.values():
            editions = [line.editions[0] if line.editions else line for line in lines]
            link_totals(lines, [{f.period: f for f in x.facts if f.period} for x in editions])

    @cached_property
    def _tables(self) -> dict[int | None, list[LineItem]]:
        tables: dict[int | None, list[LineItem]] = defaultdict(list)
        for line in (line for line in self.items if not (line.parts or line.statement)):
            tables[line.table].append(line)
        return tables

    @cached_property
    def _measuring(self) -> dict[str | None, list[LineItem]]:
        found: dict[str | None, list[LineItem]] = defaultdict(list)
        for line in self.items:
            if line.measure and line.first.basis == "reported" and not line.is_parent_only:
                found[line.measure].append(line)
        return found

    @cached_property
    def _lines(self) -> dict[str, LineItem]:
        printed = (
            (line, x) for line in self.items for x in line.editions or (line,) if not x.parts
        )
        return {fact.id: line for line, edition in printed for fact in edition.facts}

    @cached_property
    def _figures(self) -> dict[tuple[float, Period | None], list[Fact]]:
        found: dict[tuple[float, Period | None], list[Fact]] = defaultdict(list)
        for fact in self.report.facts:
            found[abs(fact.value), fact.period].append(fact)
        return found

    @cached_property
    def _reprints(self) -> dict[LineItem, list[LineItem]]:
        """Tables of five years or of quarters repeat a statement's line, with further periods."""
        found: dict[LineItem, list[LineItem]] = defaultdict(list)
        for line in self.items:
            if (own := line.repeats) and line.table is not None and not line.segment:
                is_named = label_of(line.leaf).core == label_of(own.leaf).core
                if is_named or (line.measure and line.measure == own.measure):
                    found[own].append(line)
        return found


def _agreed(lines: Sequence[LineItem]) -> LineItem | None:
    """The fullest of the lines, unless another gives a different figure for one of its periods."""
    best = max(lines, key=lambda line: len(line.facts), default=None)
    others = (line for line in lines if line is not best and not line.parts)
    pairs = (pair for line in others if best for pair in best.shared_with(line))
    return best if all(same_size(*pair) for pair in pairs) else None


def _reach(period: Period) -> tuple[date, int]:
    """The latest period, and of those that end together the shortest."""
    return period.end, -period.days
