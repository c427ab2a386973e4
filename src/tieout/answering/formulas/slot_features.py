"""The named features from which the scorer learns which line a slot means."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tieout.answering.formulas.catalog import NEAR, OWN, Catalog, Flags, Floats
from tieout.answering.formulas.line_context import Place
from tieout.answering.formulas.line_features import ADJUSTED, OUTLOOK, Traits, against_rivals
from tieout.answering.formulas.line_filters import Rules
from tieout.answering.formulas.plans import Slot
from tieout.answering.formulas.slot_needs import Need, Needs, modifiers
from tieout.answering.formulas.spelling import Speller
from tieout.answering.formulas.vocabulary import HEADINGS, WHOLE, has_any
from tieout.financials import LineItem
from tieout.report.records import last_step
from tieout.text.glossary import keywords

Rows = NDArray[np.intp]
Columns = dict[str, ArrayLike]

MOST_CANDIDATES = 60

OWN_PLACES = [Place.HEAD, Place.PARENTS, Place.COLUMN, Place.MEMBERS]
_UNASKED_COSTS = np.array([0.05, 0.02, 0.03, 0.03])
_EARNING, _SPENDING = keywords("revenue sales"), keywords("expense cost")
RATE = re.compile(
    r"\b(?:rate|ratio|margin|yield|coupon|percentage|growth|spread|occupancy|volatility)\b"
    r"(?! swap| notes?| debt)",
    re.I,
)
_EXCLUDES = re.compile(r"\b(?:ex|excl|excluding|without|before)\b", re.I)


@dataclass(frozen=True, slots=True)
class Candidates:
    """The lines that a slot may mean, with a row of features for each."""

    lines: list[LineItem]
    needs: list[Need]
    rows: Rows
    features: dict[str, Floats]
    is_spending: bool
    """Whether the slot calls its line a cost, whatever the report calls it."""

    def matrix(self, names: Sequence[str]) -> Floats:
        return np.stack([self.features[name] for name in names], axis=1)


class Describer:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog, self.speller, self.traits = catalog, Speller(catalog), Traits(catalog)
        self.needs = Needs(catalog, self.speller)
        lines = catalog.lines
        self._rules = Rules(catalog, self.traits)
        is_generic = [HEADINGS.issuperset(keywords(line.parents)) for line in lines]
        self._under_generic_heading = np.array(is_generic, np.bool_) & ~catalog.is_prose

    def candidates(self, slot: Slot) -> Candidates | None:
        asked = self.needs.of(slot.words) if self.catalog.lines else []
        needs = [need for need in asked if not need.is_loose] or asked
        avoided = self.needs.of(slot.avoid)
        rows = np.flatnonzero(self._rules.possible(slot, needs, avoided) if needs else [])
        if not len(rows):
            return None
        hints, is_company = self.needs.of(slot.hints), self.speller.is_company
        loose = [need for need in asked if need not in needs and not is_company(need.text)]
        unasked = self.unasked([*asked, *hints], rows)
        extra = np.minimum(unasked[:, OWN_PLACES, 0], 4)
        extra[self.catalog.is_prose[rows], 1] = 1.5
        fit = _cover(needs, rows) - extra @ _UNASKED_COSTS + 0.1 * _cover(loose + hints, rows)
        best = np.argsort(-fit, kind="stable")[:MOST_CANDIDATES]
        rows, lines = rows[best], [self.catalog.lines[row] for row in rows[best]]
        columns = (
            self._coverage(needs, rows)
            | _unasked_columns(unasked[best])
            | {
                "fit": fit[best],
                "loose_cover": _cover(loose, rows),
                "names_company": _cover([n for n in asked if is_company(n.text)], rows) > OWN,
                "hint_cover": _cover(hints, rows),
                "hints": len(hints),
                "unhinted_head": self.unasked(asked, rows)[:, Place.HEAD, 0],
                "avoided": _cover(avoided, rows),
            }
        )
        columns |= (
            self._side(slot, rows)
            | self._glossary(slot, needs, lines)
            | self._kind(slot, needs, lines)
        )
        features = {name: np.full(len(rows), each, np.float32) for name, each in columns.items()}
        features |= against_rivals(features, lines, self.traits)
        return Candidates(lines, needs, rows, features, _leaning(slot) < 0)

    def unasked(self, needs: list[Need], rows: Rows) -> Floats:
        """For each line, place and kind of weight, the words that the question does not explain."""
        explained: dict[str, Flags] = defaultdict(lambda: np.zeros(len(rows), np.bool_))
        for need in needs:
            for wording, closeness in need.wordings:
                is_said = closeness[rows] >= NEAR
                for word in wording:
                    explained[word] |= is_said
            for word in need.words:
                explained[word][:] = True
        where = [self.catalog.where(word)[rows] & said[:, None] for word, said in explained.items()]
        weights = np.array([self.catalog.weights(word) for word in explained], np.float32)
        total = self.catalog.text_weights[self.catalog.places[rows]]
        unasked = total - np.stack(where, axis=2).astype(np.float32) @ weights
        unasked[self._under_generic_heading[rows], Place.PARENTS] = 0
        return np.asarray(unasked.round(2), np.float32)

    def _coverage(self, needs: list[Need], rows: Rows) -> Columns:
        catalog = self.catalog
        closeness = np.array([need.closeness[rows] for need in needs])
        weights = np.array([need.weight for need in needs], np.float32)
        shares, missing = weights / weights.sum(), closeness < NEAR
        literal = [np.mean([catalog.closeness(w)[rows] for w in n.words], axis=0) for n in needs]
        is_plain = np.array([need.entry is None for need in needs])
        in_labels = np.array([n.closeness[~catalog.is_prose].max(initial=0) > OWN for n in needs])
        is_breakdown = (
            np.array([not catalog.breakdowns.isdisjoint(n.words) for n in needs]) & is_plain
        )
        is_verb = np.array([need.is_verb for need in needs])
        pairs = set(pairwise(word for need in needs for word in need.words))
        names = (keywords(catalog.lines[row].name) for row in rows)
        return {
            "cover": shares @ closeness,
            "cover_leaf": shares @ (closeness > 0.91),
            "cover_own": shares @ (closeness > OWN),
            "cover_near": shares @ ~missing,
            "cover_literal": shares @ np.array(literal),
            "weakest_need": closeness.min(axis=0),
            "strongest_need": closeness.max(axis=0),
            "last_need": closeness[-1],
            "weakest_qualifier": closeness[is_plain].min(axis=0, initial=1),
            "weakest_item": closeness[~is_plain].min(axis=0, initial=1),
            "weakest_breakdown": closeness[is_breakdown].min(axis=0, initial=1),
            "weakest_name": closeness[[need.is_name for need in needs]].min(axis=0, initial=1),
            "weakest_modifier": closeness[modifiers(needs)].min(axis=0, initial=1),
            "weakest_contrast": closeness[[n.is_contrast for n in needs]].min(axis=0, initial=1),
            "missing": missing.sum(axis=0),
            "missing_weight": weights @ missing,
            "missing_nouns": missing[is_plain & ~is_verb].sum(axis=0),
            "missing_label_words": missing[in_labels].sum(axis=0),
            "missing_absent_words": missing[[n.closeness.max() < NEAR for n in needs]].sum(axis=0),
            "distant_label_words": (closeness <= OWN)[in_labels & is_plain].sum(axis=0),
            "matched_weight": weights @ closeness,
            "matched_qualifiers": (closeness[is_plain] > OWN).sum(axis=0),
            "word_pairs": [len(pairs.intersection(pairwise(n))) / (len(pairs) or 1) for n in names],
            "qualifiers": is_plain.sum(),
            "items": (~is_plain).sum(),
        }

    def _side(self, slot: Slot, rows: Rows) -> Columns:
        """Income and spending often share a label, as "Marketing" does."""
        earns, spends = (
            np.maximum.reduce([self.catalog.closeness(word)[rows] for word in side])
            for side in (_EARNING, _SPENDING)
        )
        return {"right_side": _leaning(slot) * (earns - spends), "near_revenue": earns}

    def _glossary(self, slot: Slot, needs: list[Need], lines: list[LineItem]) -> Columns:
        entries = [need.entry for need in needs if need.entry]
        keys = {entry.key for entry in entries}
        ranks = {name: 1 / n for e in entries for n, name in enumerate(e.concepts, 1)}
        concepts = [(line.first.concept or "").rpartition(":")[2] for line in lines]
        own = [self.catalog.entries[line] for line in lines]
        in_head = [self.traits.items_in(line.leaf) for line in lines]
        above = [self.traits.items_in(last_step(line.parents)) for line in lines]
        homes = {entry.statement for entry in entries if entry.statement}
        homes = {slot.statement} if slot.statement and slot.is_whole else homes
        as_balance = [home == "balance" for home in homes]
        periods = [line.first.period for line in lines]
        return {
            "same_item": [entry in entries for entry in own],
            "other_item": [entry is not None and entry not in entries for entry in own],
            "item_in_head": [bool(keys & items) for items in in_head],
            "other_items_in_head": [len(items - keys) if keys else 0 for items in in_head],
            "under_other_item": [bool(keys and items and not keys & items) for items in above],
            "asks_metric": any(entry.is_metric for entry in entries),
            "concept_match": [ranks.get(concept, 0) for concept in concepts],
            "other_concept": [bool(c and ranks and c not in ranks) for c in concepts],
            "at_home": [self.traits.statement(line) in homes for line in lines],
            "span_for_date": [bool(slot.is_at_date and p and p.start) for p in periods],
            "wrong_tense": [
                bool(p and homes and (p.start is None) not in as_balance) for p in periods
            ],
        }

    def _kind(self, slot: Slot, needs: list[Need], lines: list[LineItem]) -> Columns:
        entries = [need.entry for need in needs if need.entry]
        usual = next((e.unit or ("money" if e.statement else None) for e in entries[::-1]), None)
        usual = "fraction" if RATE.search(slot.words) else usual
        excludes, is_adjusted, is_outlook = (
            bool(cue.search(slot.words)) for cue in (_EXCLUDES, ADJUSTED, OUTLOOK)
        )
        excluding = [_EXCLUDES.search(x.name) and not self.catalog.entries[x] for x in lines]
        traits = [self.traits.of(line) for line in lines]
        columns: Columns = {name: [each[name] for each in traits] for name in traits[0]}
        return columns | {
            "asked_unit": [agreement(slot.unit, line.first.unit) for line in lines],
            "usual_unit": [agreement(usual, line.first.unit) for line in lines],
            "asked_statement": [agreement(slot.statement, self.traits.statement(x)) for x in lines],
            "asks_total": has_any(WHOLE, slot.words),
            "asks_change": slot.is_change,
            "is_whole": slot.is_whole,
            "exclusion_differs": [excludes != bool(each) for each in excluding],
            "basis_differs": [is_adjusted != bool(each["is_adjusted"]) for each in traits],
            "outlook_differs": [is_outlook != bool(each["is_outlook"]) for each in traits],
        }


def _leaning(slot: Slot) -> int:
    """1 where a slot speaks of income, and -1 where of spending."""
    asked = set(keywords(slot.words))
    return (not asked.isdisjoint(_EARNING)) - (not asked.isdisjoint((*_SPENDING, "spend")))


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
    words, contrasts, breakdowns = unasked.transpose(2, 1, 0)
    counted = (*OWN_PLACES, Place.LEAF, Place.CONCEPT, Place.TITLE)
    contrasted = (Place.HEAD, Place.PARENTS, Place.COLUMN, Place.TITLE)
    columns: Columns = {f"unasked_{place.name.lower()}": words[place] for place in counted}
    columns |= {f"contrasts_{place.name.lower()}": contrasts[place] for place in contrasted}
    return columns | {
        "unasked_own": words[OWN_PLACES].sum(axis=0),
        "breakdowns_own": breakdowns[OWN_PLACES].max(axis=0),
        "breakdowns_around": breakdowns[[Place.KIN, Place.TITLE, Place.SECTION]].max(axis=0),
    }
