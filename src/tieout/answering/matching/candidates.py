"""The lines that a slot may mean, with the named features from which the scorer learns which."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from numpy.typing import ArrayLike

from tieout.answering.matcher import Matcher
from tieout.answering.matcher_input import LineText
from tieout.answering.matching.cues import Cues, cues_of
from tieout.answering.matching.line_index import NEAR, OWN, Flags, Floats, LineIndex, Rows
from tieout.answering.matching.line_places import Place
from tieout.answering.matching.line_rules import Rules, Slot
from tieout.answering.matching.line_traits import against_rivals, traits_of
from tieout.answering.matching.needs import Need, Needs
from tieout.answering.matching.report_spelling import ReportSpelling
from tieout.financials import Financials
from tieout.financials.line_items import LineItem
from tieout.questions.query import Query, Reading
from tieout.questions.reader import read
from tieout.questions.times import Clock
from tieout.questions.tokens import says_total
from tieout.questions.wording import stems
from tieout.report.records import Report
from tieout.text.glossary import Glossary, keywords
from tieout.text.period import Period

Columns = dict[str, ArrayLike]

OWN_PLACES = [Place.HEAD, Place.PARENTS, Place.COLUMN, Place.MARKS]
_BY_WORDS, _BY_LIKENESS = 40, 8
"""How many candidates are found each way."""
_IN_HEAD = 0.94
_UNASKED_COSTS = np.array([0.05, 0.02, 0.03, 0.03])
_HEADINGS = frozenset(stems("headings"))


@dataclass(frozen=True, slots=True)
class Candidates:
    lines: list[LineItem]
    needs: list[Need]
    rows: Rows
    features: dict[str, Floats]
    cues: Cues
    is_spending: bool
    """Whether the slot calls its line a cost, whatever the report calls it."""
    is_bare: bool
    """Whether the slot names one item of the glossary, and nothing that could narrow it."""

    def matrix(self, names: Sequence[str]) -> Floats:
        return np.array([self.features[name] for name in names], np.float32).T


@dataclass(frozen=True, slots=True)
class Pick:
    """One of a slot's candidates, with the odds that it is the line meant."""

    slot: Slot
    candidates: Candidates
    at: int
    score: float
    periods: tuple[Period | None, ...] = ()

    @property
    def line(self) -> LineItem:
        return self.candidates.lines[self.at]

    def feature(self, name: str) -> float:
        return float(self.candidates.features[name][self.at])

    def closeness(self) -> dict[str, float]:
        """How near the line comes to each of the slot's words."""
        row = self.candidates.rows[self.at]
        return {need.text: float(need.closeness[row]) for need in self.candidates.needs}


class Describer:
    def __init__(self, index: LineIndex, matcher: Matcher) -> None:
        self.index, self.matcher = index, matcher
        self._traits = cache(partial(traits_of, index))
        self.spelling = ReportSpelling(index)
        self.needs = Needs(index, self.spelling)
        lines = index.lines
        is_generic = [_HEADINGS.issuperset(keywords(line.parents)) for line in lines]
        self._under_generic_heading = np.array(is_generic, np.bool_) & ~index.is_prose
        self._rules = Rules(index)
        self.vectors = matcher.encode_lines(self._text_of(line) for line in lines)

    @classmethod
    def of(
        cls, report: Report, glossary: Glossary, matcher: Matcher, known: Financials | None = None
    ) -> "Describer":
        return cls(LineIndex(report, known or Financials(report, glossary), glossary), matcher)

    def readings(self, text: str, earlier: tuple[Query, ...] = ()) -> list[Reading]:
        """What a question may mean, once its slips of spelling are put right."""
        clock = Clock(self.index.report.calendar, self.index.report.period)
        return read(self.spelling.corrected(text), clock, self.index.glossary, earlier)

    def _text_of(self, line: LineItem) -> LineText:
        text = LineText.of(line.first, self.index.report)
        return LineText(line.name, "", text.title, text.section, text.unit) if line.parts else text

    def candidates(self, slot: Slot) -> Candidates | None:
        asked = self.needs.of(slot.words) if self.index.lines else []
        needs = [need for need in asked if not need.is_loose] or asked
        avoided = self.needs.of(slot.avoid)
        if not needs or not (allowed := self._rules.allowed(slot, needs, avoided)).any():
            return None
        hints, is_company = self.needs.of(slot.hints), self.spelling.is_company
        loose = [need for need in asked if need not in needs and not is_company(need.text)]
        (phrase,) = self.matcher.encode([" ".join(n.text for n in asked if n in needs + loose)])
        likeness = self.vectors @ phrase
        item = self._the_item(needs)
        cover = _cover(needs, np.arange(len(allowed))) * allowed
        alike = np.argsort(-(likeness + 2 * allowed))[: min(_BY_LIKENESS, allowed.sum())]
        is_near = np.maximum.reduce([need.closeness for need in needs]) >= NEAR
        worded = np.flatnonzero(allowed & is_near & (cover >= cover.max() - 0.6))
        extra = [self.index.row_of[item]] if item and allowed[self.index.row_of[item]] else []
        rows = np.union1d(worded, np.array([*alike, *extra], np.intp))
        unasked = self.unasked([*asked, *hints], rows)
        costs = np.minimum(unasked[:, OWN_PLACES, 0], 4)
        costs[self.index.is_prose[rows], 1] = 1.5
        fit = cover[rows] - costs @ _UNASKED_COSTS + 0.1 * _cover(loose + hints, rows)
        order = np.argsort(-fit, kind="stable")
        best = order[(np.arange(len(order)) < _BY_WORDS) | np.isin(rows[order], [*alike, *extra])]
        rows, lines = rows[best], [self.index.lines[row] for row in rows[best]]
        columns: Columns = {
            "fit": fit[best],
            "likeness": likeness[rows],
            "unmet_likeness": self.unmet_likeness(needs, rows),
            "is_the_item": [line is item for line in lines],
            "loose_words": len(loose),
            "hints": len(hints),
        }
        columns |= self._coverage(needs, rows) | _unasked_columns(unasked[best])
        columns |= self._glossary(slot, needs, lines) | self._kind(slot, asked, lines, rows)
        features = {name: np.full(len(rows), each, np.float32) for name, each in columns.items()}
        features |= against_rivals(features, lines)
        is_spending = any(n.token.plays("spending") or (n.entry and n.entry.outflow) for n in asked)
        is_bare = len(needs) == 1 and item is not None and _is_all_of_it(slot, item, asked)
        cues = cues_of(self.index, needs, rows)
        return Candidates(lines, needs, rows, features, cues, is_spending, is_bare)

    def _the_item(self, needs: list[Need]) -> LineItem | None:
        """The consolidated line of the last item named."""
        keys = [need.entry.key for need in needs if need.entry]
        return self.index.financials.item(keys[-1]) if keys else None

    def unasked(self, needs: list[Need], rows: Rows) -> Floats:
        """For each line, place and kind of weight, the words that the question does not explain."""
        index = self.index
        explained: dict[str, Flags] = defaultdict(lambda: np.zeros(len(rows), np.bool_))
        for need in needs:
            for wording, closeness in need.wordings:
                if (is_said := closeness[rows] >= NEAR).any():
                    for word in wording:
                        explained[word] |= is_said
            for word in need.words:
                explained[word][:] = True
        unasked = index.text_weights[index.places[rows]]
        for word, is_said in explained.items():
            if any(weights := index.weights(word)):
                there = index.where(word)[rows] & is_said[:, None]
                unasked -= there[:, :, None] * np.array(weights, np.float32)
        unasked[self._under_generic_heading[rows], Place.PARENTS] = 0
        return np.asarray(unasked.round(2), np.float32)

    def unmet_likeness(self, needs: Sequence[Need], rows: Rows) -> Floats:
        """For each line, how like it is to the least like of the words that it lacks."""
        likeness = self.vectors[rows] @ self.matcher.encode(need.text for need in needs).T
        is_met = np.array([need.closeness[rows] >= NEAR for need in needs]).T
        return np.asarray(np.where(is_met, 1, likeness).min(axis=1), np.float32)

    def _coverage(self, needs: list[Need], rows: Rows) -> Columns:
        closeness = np.array([need.closeness[rows] for need in needs])
        weights = np.array([need.weight for need in needs], np.float32)
        shares, missing = weights / weights.sum(), closeness < NEAR
        is_plain = np.array([need.entry is None for need in needs])
        return {
            "weakest_need": closeness.min(axis=0),
            "weakest_name": closeness[[need.is_name for need in needs]].min(axis=0, initial=1),
            "cover": shares @ closeness,
            "cover_head": shares @ (closeness > _IN_HEAD),
            "last_need": closeness[-1],
            "cover_near": shares @ ~missing,
            "strongest_need": closeness.max(axis=0),
            "missing": missing.sum(axis=0),
            "missing_weight": weights @ missing,
            "matched_weight": weights @ closeness,
            "matched_qualifiers": (closeness[is_plain] > OWN).sum(axis=0),
            "qualifiers": is_plain.sum(),
            "items": (~is_plain).sum(),
        }

    def _glossary(self, slot: Slot, needs: list[Need], lines: list[LineItem]) -> Columns:
        entries = [need.entry for need in needs if need.entry]
        keys = {entry.key for entry in entries}
        homes = {entry.statement for entry in entries if entry.statement}
        homes = {slot.statement} if slot.statement and slot.is_whole else homes
        return {
            "same_item": [line.measure in keys for line in lines],
            "other_item": [bool(line.measure) and line.measure not in keys for line in lines],
            "at_home": [line.statement in homes for line in lines],
        }

    def _kind(self, slot: Slot, asked: list[Need], lines: list[LineItem], rows: Rows) -> Columns:
        tokens = [need.token for need in asked]
        entries = [need.entry for need in reversed(asked) if need.entry]
        usual = next((e.unit or ("money" if e.statement else None) for e in entries), None)
        usual = (
            "fraction"
            if tokens[-1].plays("rate") or (tokens[0].plays("rate") and not usual)
            else usual
        )
        traits = [self._traits(line) for line in lines]
        table = np.array([list(each.values()) for each in traits], np.float32).T
        own = dict(zip(traits[0], table, strict=True))
        return own | {
            "asked_unit": [agreement(slot.unit, line.first.unit) for line in lines],
            "usual_unit": [agreement(usual, line.first.unit) for line in lines],
            "asks_total": says_total(tokens),
            "asks_change": slot.is_change,
            "is_whole": slot.is_whole,
        }


def _is_all_of_it(slot: Slot, item: LineItem, asked: list[Need]) -> bool:
    """A balance sheet's "Deferred revenue" may be only the current part of a total asked for."""
    is_part = item.statement == "balance" and not (item.is_total or item.parts or item.terms)
    is_narrowed = slot.avoid or slot.is_change or slot.is_guidance or slot.unit == "fraction"
    return not (is_narrowed or (is_part and says_total(need.token for need in asked)))


def _cover(needs: list[Need], rows: Rows) -> Floats:
    total = sum((need.weight * need.closeness[rows] for need in needs), np.zeros(len(rows)))
    return np.asarray(total / (sum(need.weight for need in needs) or 1), np.float32)


def agreement(wanted: str | None, found: str | None) -> float:
    if wanted is None:
        return 0
    if found is None:
        return 0 if wanted in ("count", "ratio", "days") else -0.5
    return 1 if wanted == found or {wanted, found} == {"fraction", "ratio"} else -1


def _unasked_columns(unasked: Floats) -> Columns:
    words, segments = unasked.transpose(2, 1, 0)
    counted = (Place.HEAD, Place.PARENTS, Place.COLUMN, Place.CONCEPT, Place.TITLE)
    return {f"unasked_{place.name.lower()}": words[place] for place in counted} | {
        "unasked_own": words[OWN_PLACES].sum(axis=0),
        "segments_own": segments[OWN_PLACES].max(axis=0),
        "segments_around": segments[[Place.KIN, Place.TITLE, Place.SECTION]].max(axis=0),
    }
