"""A statement as a reader takes it in: its landmarks, its totals, and what each line may be."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tieout.financials.line_items import LineItem
from tieout.financials.measurer import Measurer
from tieout.financials.statement_lines import first_sides_total
from tieout.financials.statement_tables import own_name
from tieout.financials.wording_rules import Rule, fitting, label_of, word_class
from tieout.report.records import PATH_SEPARATOR
from tieout.text.glossary import Statement, keywords

Chosen = dict[str, LineItem | None]
"""By glossary key. None where the statement has no such line, whatever its wording suggests."""

BY_TAG, BY_NAME, LOOSELY = -1, 5, 9
"""Ranks beside those of the wording rules, which count from 0."""
DEBT_KINDS = ("short_term_debt", "current_maturities", "long_term_debt")
_SETTLED_BY_PLACE = ("net_income", "attributable_income", "noncontrolling_income", "equity")
_ACTIVITIES = ("operating", "investing", "financing")


class Outline:
    def __init__(self, kind: Statement, lines: list[LineItem], measurer: Measurer) -> None:
        self.kind, self.lines, self.measurer = kind, lines, measurer
        self.places = {line: at for at, line in enumerate(lines)}
        self.totals = {part: line for line in lines for part in line.parts}
        self.totals |= {
            term.line: line for line in lines for term in line.terms if term.line not in self.totals
        }
        amounts = [line for line in lines if line.first.unit in ("money", None)]
        self.fits = {line: fitting(kind, own_words(line)) for line in amounts}
        self.landmarks = {r.key: x for x in reversed(amounts) for r, _ in self.fits[x]}
        """The first line that is worded as each item."""
        top = first_sides_total(lines) if kind == "balance" else None
        if top and not label_of(top.leaf).core and top.terms:
            # Both sides may end in a bare double rule.
            self.landmarks["assets"] = top
            self.fits[top] = fitting(kind, "Total assets")
        self.candidates: dict[str, dict[LineItem, int]] = defaultdict(dict)
        """For each item, the lines that may be it, with their ranks. The lowest is the best."""
        for line in lines:
            if not line.first.members or line.parts:
                for key, rank in self._readings(line):
                    self.candidates[key].setdefault(line, rank)

    def tops(self, key: str) -> list[LineItem]:
        """The lines that may be an item, less those that are only a part of another such."""
        ranks = self.candidates.get(key, {})
        tops = [x for x in ranks if all(ranks.get(up, 99) >= LOOSELY for up in self.above(x))]
        return [line for line in tops if ranks[line] == BY_TAG] or tops

    def best(self, key: str, among: Sequence[LineItem] | None = None) -> LineItem | None:
        """The best worded, and of equals the first."""
        ranks = self.candidates.get(key, {})

        def standing(line: LineItem) -> tuple[int, bool, bool]:
            # A row that is named only by its heading may be a subtotal of something else.
            return min(ranks[line], BY_NAME), not label_of(line.leaf).core, bool(line.parts)

        return min(self.tops(key) if among is None else among, key=standing, default=None)

    def is_tagged(self, key: str, line: LineItem) -> bool:
        return self.candidates.get(key, {}).get(line) == BY_TAG

    def above(self, line: LineItem) -> list[LineItem]:
        """The totals that a line goes into, nearest first."""
        found: list[LineItem] = []
        while (total := self.totals.get(line)) and total not in found:
            found.append(line := total)
        return found

    def sums(self, total: LineItem, line: LineItem) -> bool:
        return total in self.above(line)

    def together(self, key: str, lines: Sequence[LineItem]) -> LineItem | None:
        """The one line, or else a new one for the total that the statement leaves unprinted."""
        return self.sum_of(key, lines) if len(lines) > 1 else next(iter(lines), None)

    def sum_of(self, key: str, lines: Sequence[LineItem]) -> LineItem:
        name = self.measurer.glossary.entries[key].name.capitalize()
        printed = (part for line in lines for part in line.parts or (line,))
        parts = tuple(sorted(printed, key=self.places.__getitem__))
        return LineItem(parts[0].facts, name, "", "", parts, self.kind)

    def activity(self, line: LineItem) -> str | None:
        """Among cash flows, that of the next total. What follows the last is supplementary."""
        ends = [(self.landmarks.get(f"{name}_cash_flow"), name) for name in _ACTIVITIES]
        places = sorted((self.places[end], name) for end, name in ends if end)
        if len(places) < len(_ACTIVITIES) and not any(end and end.terms for end, _ in ends):
            return None
        # A spreadsheet may put each total above its lines.
        above = next((name for end, name in ends if end in self.above(line)), None)
        return above or next((name for at, name in places if at >= self.places[line]), "")

    def _readings(self, line: LineItem) -> Iterator[tuple[str, int]]:
        tagged, worded = self.measurer.tagged(line), self.measurer.worded(line)
        is_home = self.measurer.is_at_home
        is_by_place = tagged in (*_SETTLED_BY_PLACE, *DEBT_KINDS)
        if tagged and not is_by_place and is_home(tagged, self.kind):
            yield tagged, BY_TAG
        fits = self.fits.get(line, ())
        yield from ((rule.key, rank) for rule, rank in fits if self._is_within(line, rule))
        if worded and is_home(worded[0], self.kind) and self.measurer.allows(worded[0], line):
            key, is_loose = worded
            rule = self.measurer.rule(self.kind, key)
            if rule is None or self._is_within(line, rule, is_loose=is_loose):
                yield key, LOOSELY if is_loose else BY_NAME

    def _is_within(self, line: LineItem, rule: Rule, *, is_loose: bool = False) -> bool:
        """A loose wording, such as "Investments", is current only where the statement says so."""
        if rule.within is None:
            return True
        if self.kind == "cash_flow":
            return self.activity(line) in (rule.within, None)
        if rule.within == "continuing":
            words = label_of(line.parents).words
            return "discontinu" not in words and not {"other", "comprehensiv"} <= words
        if rule.within == "claims":
            return "asset" not in keywords(line.parents) or self._is_a_liability(line)
        if rule.within in ("assets", "liabilities"):
            return self._is_a_liability(line) == (rule.within == "liabilities")
        if rule.summed:
            return self._is_a_liability(line) and (self._term(line) or "noncurrent") == rule.within
        return (self._term(line) or ("" if is_loose else "current")) == rule.within

    def _is_a_liability(self, line: LineItem) -> bool:
        """By the nearest heading or total that names one side, or else by its place."""
        totals = (up.leaf for up in self.above(line))
        for name in (*reversed(line.parents.split(PATH_SEPARATOR)), *totals):
            words = label_of(name).words
            is_owed, is_owned = not words.isdisjoint(word_class("OWED")), "asset" in words
            if is_owed != is_owned and label_of(name).order != ("net", "asset"):
                return is_owed
        if (assets := self.landmarks.get("assets")) and self.places[assets]:
            return self.places[line] > self.places[assets]
        return not label_of(line.leaf).words.isdisjoint(word_class("OWED") | word_class("BORROWED"))

    def _term(self, line: LineItem) -> str | None:
        """Whether a line of a balance sheet is current, by its headings, totals or own words."""
        totals = [up.leaf for up in self.above(line)]
        for name in (*reversed(line.parents.split(PATH_SEPARATOR)), *totals):
            words = label_of(name).head
            if "noncurrent" in words or {"long", "term"} <= words:
                return "noncurrent"
            if "current" in words:
                return "current"
        label = label_of(line.leaf)
        total = "current_liabilities" if self._is_a_liability(line) else "current_assets"
        if end := self.landmarks.get(total):
            # A utility lists its long-term debt first, above the lines that make the total.
            start = min((self.places[x] for x in self.lines if self.sums(end, x)), default=0)
            start = start if start < self.places[end] else 0
            return "current" if start <= self.places[line] < self.places[end] else "noncurrent"
        if not label.head.isdisjoint(word_class("SOON")):
            return "current"
        return "noncurrent" if {"long", "noncurrent"} & label.head else None


def own_words(line: LineItem) -> str:
    return line.leaf if line.parts else own_name(line.first.label)


def size_of(line: LineItem) -> float:
    return sum(abs(part.first.value) for part in line.parts or (line,))
