"""Which of a report's breakdowns a query means."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from tieout.answering.matching.line_index import NEAR
from tieout.answering.matching.line_rules import Slot
from tieout.answering.planning.proposals import FormulaProposer
from tieout.answering.planning.timings import timings
from tieout.financials.line_items import LineItem
from tieout.questions.query import Phrase, Query, said_in
from tieout.questions.tokens import entries, has, tokenize
from tieout.text.glossary import keywords

_AXES = ("segment", "region", "product")
_LIKELY, _MANY_PARTS = 0.3, 4


@dataclass(frozen=True, slots=True)
class Group:
    """The lines that make up one figure."""

    parts: dict[str, LineItem]
    whole: LineItem | None
    is_of_subject: bool
    """Whether the parts are the subject's own. Otherwise only their names serve."""
    signals: dict[str, float]
    reconciling: tuple[LineItem, ...] = ()

    def chance(self, weights: Mapping[str, float]) -> float:
        """That it is the one meant, by a logistic model with a weight for each signal."""
        margin = sum(weights.get(name, 0) * value for name, value in self.signals.items())
        return 1 / (1 + math.exp(-margin))


class Groups:
    def __init__(self, query: Query, formulas: FormulaProposer) -> None:
        self.query, self.describer, self.index = query, formulas.describer, formulas.describer.index
        self.words = f"{query.segment} {said_in(query.subject)}".strip()
        needs = self.describer.needs.of(self.words)
        tokens, named = [need.token for need in needs], [n for n in needs if not n.is_loose]
        items = entries(tokens)
        self.scope = [n for n in named if not (n.entry or n.token.plays("margin", "profit"))]
        is_computed = has(tokens, "margin") or any(entry.is_metric for entry in items)
        self.is_plain = isinstance(query.subject, Phrase) and not is_computed
        usual = "operating_income" if has(tokens, "margin", "profit") else "revenue"
        self.key = items[-1].key if items else usual
        self.wholes = formulas.rank(Slot(self.words or usual, is_whole=True))[:12]

    def all(self) -> list[Group]:
        described = map(self._described, (*self._declared(), *self._summed()))
        groups = [each for each in described if each.signals["printed"] > 0.5]
        if any(each.signals.get("within_scope") for each in groups):
            groups = [each for each in groups if not each.signals["scope_unmet"]] or groups
        counts = {token.value for token in tokenize(self.query.hints, self.index.glossary)}
        groups = [each for each in groups if len(each.parts) in counts] or groups
        rivals = len({frozenset(each.parts) for each in groups})
        for each in groups:
            peers = (other for other in groups if other.is_of_subject == each.is_of_subject)
            most = min(max(len(peer.parts) for peer in peers), _MANY_PARTS)
            each.signals.update(coarse=max(1 - len(each.parts) / most, 0), rivals=math.log(rivals))
        return groups

    def _declared(self) -> Iterator[Group]:
        by = self.query.by
        for each in self.index.financials.breakdowns:
            is_own = self.is_plain and each.measure == self.key
            within = set(keywords(each.within or ""))
            is_within_scope = any(within.intersection(w) for n in self.scope for w, _ in n.wordings)
            is_other_axis = by in _AXES and by not in each.axes
            if (
                (is_own or each.measure in ("revenue", "operating_income"))
                and (is_within_scope or not within)
                and not (is_other_axis and by == "region")
            ):
                signals = {
                    "within_scope": is_within_scope,
                    "other_axis": is_other_axis,
                    "regions_unasked": by not in ("", "region") and "region" in each.axes,
                    "parts_of_profit": each.measure == "operating_income",
                }
                parts = {_name(part, each.within): part for part in each.parts}
                yield Group(parts, each.whole, is_own, {**signals}, each.reconciling)

    def _summed(self) -> Iterator[Group]:
        """Any line that other lines add up to, as the kinds of inventory do."""
        if not self.is_plain or not self.words or self.query.by == "segment":
            return
        for line in (pick.line for pick in self.wholes if self._odds_of(pick.line) >= _LIKELY):
            parts = {_name(part, None, line): part for part in self.index.parts_of(line)}
            places = (b.parts for b in self.index.financials.breakdowns if "region" in b.axes)
            is_regional = any(set(each) == set(parts.values()) for each in places)
            is_placed = self._is_hinted(line) if self.query.by == "region" else not is_regional
            if len(parts) > 1 and is_placed:
                yield Group(parts, line, True, {"summed": 1})

    def _odds_of(self, whole: LineItem | None) -> float:
        """That a line prints the figure whose parts are wanted."""
        sizes = {fact.value for fact in whole.facts} if whole else ()
        return max((p.score for p in self.wholes if p.line.first.value in sizes), default=0)

    def _is_hinted(self, line: LineItem) -> bool:
        """Whether its table has a word that named the parts: "end market"."""
        needs = self.describer.needs.of(self.query.hints)
        return any(need.closeness[self.index.row_of[line]] >= NEAR for need in needs)

    def _described(self, group: Group) -> Group:
        query, index, lines = self.query, self.index, list(group.parts.values())
        printed = (
            odds * sum(all(index.amount(line, p, False) for p in periods) for line in lines)
            for odds, periods in timings(query.when, query.trend, index.report)
        )
        rows = [index.row_of[x] for x in (*lines, group.whole) if x in index.row_of]
        (phrase,) = self.describer.matcher.encode([f"{query.hints} {self.words}"])
        names, breakdowns = {line.segment for line in lines}, index.financials.breakdowns
        signals = {
            "bias": 1,
            "borrowed": not group.is_of_subject,
            "printed": max(printed, default=0) / len(lines) if group.is_of_subject else 1,
            "scope_unmet": any(np.median(need.closeness[rows]) < NEAR for need in self.scope),
            "whole_doubted": 1 - self._odds_of(group.whole) if group.is_of_subject else 0,
            "holds_a_total": any(line.is_total for line in lines) and not lines[0].is_total,
            "recurs": math.log1p(sum(names == {p.segment for p in b.parts} for b in breakdowns)),
            "kind_unmet": bool(query.by)
            and query.by not in _AXES
            and not self._is_hinted(lines[0]),
            "likeness": 4 * float((self.describer.vectors[rows] @ phrase).mean()),
        }
        return replace(group, signals=group.signals | signals)


def _name(part: LineItem, within: str | None, whole: LineItem | None = None) -> str:
    if whole and not part.segment:
        return part.column if part.leaf == whole.leaf else part.label
    name = part.segment or part.label
    return name.removeprefix(within or "").removesuffix(within or "").strip() or name
