"""Which of a report's breakdowns a query means."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

from tieout.answering.matching.line_index import NEAR, OWN
from tieout.answering.matching.line_rules import Slot
from tieout.answering.planning.proposals import FormulaProposer
from tieout.answering.planning.timings import timings
from tieout.financials.line_items import LineItem
from tieout.questions.query import Phrase, Query, phrases_in, said_in
from tieout.questions.tokens import entries, has
from tieout.text.glossary import keywords

_AXES = ("segment", "region", "product")
_LIKELY = 0.5


@dataclass(frozen=True, slots=True)
class Group:
    """The lines that make up one figure."""

    parts: dict[str, LineItem]
    whole: LineItem | None
    is_of_subject: bool
    """Whether the parts are the subject's own. Otherwise only their names serve."""
    fit: float = 1.0
    reconciling: tuple[LineItem, ...] = ()


class Groups:
    def __init__(self, query: Query, formulas: FormulaProposer) -> None:
        self.query, self.formulas = query, formulas
        self.describer, self.index = formulas.describer, formulas.describer.index
        self.words = f"{query.segment} {said_in(query.subject)}".strip()
        needs = self.describer.needs.of(self.words)
        tokens, named = [need.token for need in needs], [n for n in needs if not n.is_loose]
        items = entries(tokens)
        self.scope = [n for n in named if not (n.entry or n.token.plays("margin", "profit"))]
        is_computed = has(tokens, "margin") or any(entry.is_metric for entry in items)
        self.is_plain = isinstance(query.subject, Phrase) and not is_computed
        usual = "operating_income" if has(tokens, "margin", "profit") else "revenue"
        self.key = items[-1].key if items else usual

    def best(self) -> list[Group]:
        """Likeliest first."""
        groups = chain.from_iterable(map(self._depths, (*self._declared(), *self._summed())))
        found = [self._weighed(self._narrowed(group)) for group in groups]
        return sorted((group for group in found if group.fit), key=lambda group: -group.fit)

    def _declared(self) -> Iterator[Group]:
        for each in self.index.financials.breakdowns:
            is_own = self.is_plain and each.measure == self.key
            if not is_own and each.measure not in ("revenue", "operating_income"):
                continue
            lines = [*each.parts[:1], *filter(None, [each.whole])]
            rows = [self.index.row_of[line] for line in lines if line in self.index.row_of]
            near = [need.closeness[rows].max(initial=0) for need in self.scope]
            within = set(keywords(each.within or ""))
            is_within_scope = any(within.intersection(w) for n in self.scope for w, _ in n.wordings)
            fit = 1.0 if is_own else 0.6 if each.measure == "operating_income" else 0.55
            fit *= 1 if is_within_scope or not within else 0
            fit *= min(near, default=1) if min(near, default=1) >= NEAR else 0.5 * (not is_own)
            fit *= 0.6 if self.scope and not within else 1
            if self.query.by in _AXES and self.query.by not in each.axes and not self.query.others:
                is_kindred = "region" not in (self.query.by, *each.axes)
                fit *= 0.8 if is_kindred and (within or self.query.by == "product") else 0
            # Regions are the segments only where the report has no others.
            fit *= 0.8 if self.query.by == "segment" and "region" in each.axes else 1
            is_companys = each.whole and (each.whole.repeats or each.whole.key)
            fit *= 1 if is_companys or within else 0.85
            parts = {_name(part, each.within): part for part in each.parts}
            yield Group(parts, each.whole, is_own, fit, each.reconciling)

    def _summed(self) -> Iterator[Group]:
        """Any line that other lines add up to, as the kinds of inventory do."""
        if not self.is_plain or not self.words or self.query.by == "segment":
            return
        picks = self.formulas.rank(Slot(self.words, is_whole=True))
        for pick in picks[:12]:
            terms = self.index.parts_of(pick.line)
            is_twin = pick.line.first.value == picks[0].line.first.value
            score = picks[0].score if is_twin else pick.score
            if len(terms) > 1 and score >= _LIKELY:
                parts = {_name(line, None, pick.line): line for line in terms}
                is_placed = self.query.by != "region" or self._hinted(pick.line) > 0
                yield Group(parts, pick.line, True, 0.75 * score * is_placed)

    def _depths(self, group: Group) -> Iterator[Group]:
        """The group, and the same with each subtotal opened into its own parts."""
        yield group
        opened = {
            _name(line, None, part) if line is not part else name: line
            for name, part in group.parts.items()
            for line in [each for each in self.index.parts_of(part) if each.leaf != part.leaf]
            or [part]
        }
        if len(opened) > len(group.parts) and self.query.by != "segment":
            yield replace(group, parts=opened)

    def _narrowed(self, group: Group) -> Group:
        """To the parts that the query names, if it names any. All of them must be there."""
        parts: dict[str, LineItem] = {}
        for phrase in (phrase for term in self.query.others for phrase in phrases_in(term)):
            needs = [need for need in self.describer.needs.of(phrase.words) if not need.entry]
            fits = {
                name: (sum(n.closeness[self.index.row_of[line]] > OWN for n in needs), -len(name))
                for name, line in group.parts.items()
                if name not in parts
            }
            best = max(fits, key=fits.__getitem__, default=None)
            if best is None or 2 * fits[best][0] <= len(needs):
                return replace(group, fit=0)
            parts[best] = group.parts[best]
        return replace(group, parts=parts) if parts else group

    def _weighed(self, group: Group) -> Group:
        sets = timings(self.query.when, self.query.trend, self.index.report)
        lines = list(group.parts.values())
        amount = self.index.amount
        counts = [
            (odds, sum(all(amount(x, p, False) for p in ps) for x in lines)) for odds, ps in sets
        ]
        printed = max((odds * count / len(lines) for odds, count in counts), default=0)
        printed = printed * (printed > 0.5) if group.is_of_subject else 1
        standing = 0.65 + 0.25 * self._hinted(lines[0]) + 0.02 * min(len(lines), 5)
        is_reported = lines[0].first.basis == "reported"
        return replace(group, fit=group.fit * printed * standing * (1 if is_reported else 0.7))

    def _hinted(self, line: LineItem) -> float:
        """How near the line's table comes to the words that named the parts: "end market"."""
        needs, row = self.describer.needs.of(self.query.hints), self.index.row_of.get(line)
        near = [need.closeness[row] >= NEAR for need in needs if row is not None]
        return float(sum(near) / len(near)) if near else 0


def _name(part: LineItem, within: str | None, whole: LineItem | None = None) -> str:
    if whole and not part.segment:
        return part.column if part.leaf == whole.leaf else part.label
    name = part.segment or part.label
    return name.removeprefix(within or "").removesuffix(within or "").strip() or name
